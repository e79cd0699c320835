package demo

import (
	"context"

	"linkledger/domain"
	"linkledger/wire"
)

const (
	// shopDomain is the second short domain.
	shopDomain = "shop"
	shopHost   = "shop.example"
	// samplePassword is in its link's title, so that anyone can try it.
	samplePassword = "sample"
)

func (s *seeder) addShortDomain(ctx context.Context) error {
	settings := wire.EditShortDomain{
		Hosts:        wire.Set([]string{shopHost}),
		IgnoreCase:   wire.Set(true),
		WideAliases:  wire.Set(true),
		RootRedirect: wire.Set("https://store.example.com/"),
		Reason:       marked("the shop has links of its own"),
	}
	add := wire.AddShortDomain{Name: shopDomain, EditShortDomain: settings}
	return errorOf(s.commands.AddShortDomain(ctx, s.callers[admin], add))
}

// featureLinks are on the second short domain, or do more than redirect everyone to one URL.
func featureLinks() []sampleLink {
	return []sampleLink{
		{name: "shop pricing", alias: "pricing", shortDomain: shopDomain, owner: owner, made: 29.4, visits: 31,
			title: "Shop prices", url: "https://store.example.com/prices", tags: "product"},
		{name: "guides/sizes.pdf", shortDomain: shopDomain, owner: owner, made: 20.3, visits: 14,
			title: "Size guide", url: "https://files.example.org/size-guide.pdf", tags: "docs", externalID: "doc-1042"},
		{name: "sale", shortDomain: shopDomain, owner: owner, made: 5.6, starts: -9,
			title: "Seasonal sale", url: "https://store.example.com/sale", tags: "campaign",
			behaviour: wire.Behaviour{FallbackURL: "https://store.example.com/sale-opens-soon"}},
		{name: "get-app", owner: owner, made: 23.5, visits: 58,
			title: "Get the app", url: "https://www.example.com/app", tags: "product",
			behaviour: wire.Behaviour{ForwardQuery: true, Targets: []wire.Target{
				{When: domain.TraitsText{OS: "ios"}, URL: "https://apps.example.com/ios"},
				{When: domain.TraitsText{OS: "android"}, URL: "https://apps.example.com/android"},
				{When: domain.TraitsText{Country: "DE"}, URL: "https://www.example.com/de/app"},
			}}},
		{name: "board-pack", owner: owner, made: 13.4, visits: 5, password: samplePassword,
			title: "Board papers (password: " + samplePassword + ")", tags: "docs",
			url: "https://files.example.org/board-pack.pdf"},
		// It is too new for clicks, which would have to agree with the visits taken under its limit.
		{name: "beta", owner: owner, made: 0.01,
			title: "Five places in the beta", url: "https://www.example.com/beta/join", tags: "product",
			behaviour: wire.Behaviour{MaxVisits: new(5), FallbackURL: "https://www.example.com/beta/full"}},
	}
}
