package demo

import (
	"cmp"
	"context"
	"strings"

	"linkledger/wire"
)

// A linkName is a link's alias or, if it has another or a generated code, only how the steps refer to it.
type linkName string

type sampleLink struct {
	name       linkName
	generated  bool
	owner      accountName
	made       daysAgo
	title, url string
	// tags are joined by spaces.
	tags string
	// expires is 0 for never.
	expires   daysAgo
	permanent bool
	// visits is how many it has on an ordinary weekday, and spike is when it was suddenly popular, if ever.
	visits float64
	spike  daysAgo

	alias, shortDomain, password, externalID string
	// starts is 0 for at once.
	starts    daysAgo
	behaviour wire.Behaviour
}

func sampleLinks() []sampleLink {
	plain := []sampleLink{
		{name: "handbook", owner: owner, made: 35.2, visits: 70, permanent: true,
			title: "Product handbook", url: "https://docs.example.org/handbook/", tags: "docs"},
		{name: "launch", owner: owner, made: 34.1, visits: 150, spike: 11.6,
			title: "Launch teaser", url: "https://www.example.com/coming-soon", tags: "campaign"},
		{name: "pricing", owner: owner, made: 33.8, visits: 95,
			title: "Plans and pricing", url: "https://www.example.com/pricing", tags: "product"},
		{name: "careers", owner: owner, made: 32.9, visits: 34,
			title: "Open positions", url: "https://jobs.example.com/openings?team=all", tags: "hiring"},
		{name: "early-bird", owner: owner, made: 31.7, visits: 55, expires: 8.3,
			title: "Early-bird tickets", tags: "events campaign",
			url: "https://tickets.example.net/conference/early-bird"},
		{name: "old-brochure", owner: owner, made: 31.1, visits: 12,
			title: "Last year's brochure", url: "https://files.example.org/brochure-v1.pdf", tags: "docs"},
		{name: "newsletter", generated: true, owner: owner, made: 28.9, visits: 48, spike: 22.2,
			title: "Monthly newsletter", tags: "newsletter",
			url: "https://news.example.org/issues/42?utm_source=email&utm_medium=newsletter"},
		{name: "survey", owner: owner, made: 26.2, visits: 28,
			title: "Customer survey", url: "https://forms.example.net/customer-survey", tags: "research"},
		{name: "installer", owner: owner, made: 24.8, visits: 44,
			title: "Desktop installer", url: "https://downloads.example.com/desktop/latest", tags: "product"},
		{name: "slides", generated: true, owner: owner, made: 21.1, visits: 16,
			title: "Meet-up slides", url: "https://files.example.org/talks/event-sourcing.pdf", tags: "events docs"},
		{name: "giveaway", owner: owner, made: 17.9, visits: 42,
			title: "Book giveaway", url: "https://www.example.com/giveaway", tags: "campaign social"},
		{name: "podcast", owner: owner, made: 15.2, visits: 38,
			title: "Podcast, episode 12", url: "https://audio.example.net/episodes/12", tags: "social"},
		{name: "referral", owner: owner, made: 14.6,
			title: "Referral letter", url: "https://files.example.org/referrals/a-persons-name.pdf", tags: "docs"},
		{name: "webinar", owner: owner, made: 9.9, visits: 60, expires: -12,
			title: "Webinar registration", url: "https://events.example.com/webinar/register", tags: "events"},
		{name: "case study", generated: true, owner: owner, made: 6.1, visits: 36,
			title: "Case study of a public library", tags: "product newsletter",
			url: "https://blog.example.com/case-studies/public-library"},
		{name: "changelog", owner: owner, made: 3.2, visits: 52,
			title: "Release notes", url: "https://docs.example.org/releases/", tags: "docs product"},
		{name: "press kit", generated: true, owner: owner, made: 0.2, visits: 20,
			title: "Press kit", url: "https://www.example.com/press/kit.zip", tags: "campaign"},

		{name: "recipes", owner: secondOwner, made: 30.6, visits: 26,
			title: "Recipes of the week", url: "https://kitchen.example/recipes", tags: "food"},
		{name: "prize", generated: true, owner: secondOwner, made: 16.6, visits: 30,
			title: "Claim a prize", url: "https://prize-draw.example/claim", tags: "offers"},
		{name: "voucher", generated: true, owner: secondOwner, made: 16.5, visits: 22,
			title: "Claim a voucher", url: "https://win.prize-draw.example/voucher", tags: "offers"},
		{name: "free-player", owner: secondOwner, made: 7.4, visits: 18,
			title: "Free video player", url: "https://bad-downloads.example/player.exe", tags: "offers"},
		{name: "parcel-fee", owner: secondOwner, made: 4.5, visits: 40,
			title: "Pay a delivery fee", url: "https://parcel-fees.example/pay", tags: "offers"},
		{name: "discounts", owner: secondOwner, made: 2.7, visits: 24,
			title: "Discount codes", url: "https://deals.example/codes", tags: "offers"},
	}
	return append(plain, featureLinks()...)
}

func (s *seeder) creations() []step {
	var steps []step
	for _, link := range sampleLinks() {
		steps = append(steps, step{link.made, func(ctx context.Context) error { return s.create(ctx, link) }})
	}
	return steps
}

func (s *seeder) create(ctx context.Context, link sampleLink) error {
	input := wire.CreateLink{
		URL:         link.url,
		Title:       marked(link.title),
		Tags:        strings.Fields("sample " + link.tags),
		Permanent:   link.permanent,
		ShortDomain: link.shortDomain,
		Password:    link.password,
		ExternalID:  link.externalID,
		Behaviour:   link.behaviour,
	}
	if !link.generated {
		input.Alias = cmp.Or(link.alias, string(link.name))
	}
	if link.starts != 0 {
		input.StartsAt = s.at(link.starts)
	}
	if link.expires != 0 {
		input.ExpiresAt = s.at(link.expires)
	}
	created, err := s.commands.Create(ctx, s.callers[link.owner], input)
	s.codes[link.name] = created.Link.Code
	return err
}

// marked makes a text say that it is not real.
func marked(text string) string { return "Sample: " + text }
