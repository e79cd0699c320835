package golden

import (
	"testing"
	"time"

	"golang.org/x/crypto/bcrypt"

	"linkledger/domain"
	"linkledger/eventstore"
)

// linkPassword is that of every link in these logs that has one.
const linkPassword = "open sesame"

// behaviourForm gives what a link that is not plain does for two visitors.
func behaviourForm(t *testing.T, log eventstore.Reader, link domain.Link, at time.Time) form {
	t.Helper()
	last, err := eventstore.LoadLastVisits(t.Context(), log, link.Code)
	check(t, err)
	route := link.Route()
	german := domain.Visitor{Traits: domain.Traits{OS: domain.IOS, Country: "DE", Language: "de-AT"}, Query: "src=mail"}
	return form{
		"shortDomain":         link.Code.ShortDomain(),
		"path":                link.Code.Path(),
		"startsAt":            link.StartsAt,
		"maxVisits":           link.MaxVisits,
		"visitsUsed":          link.VisitsUsed(last),
		"passwordOpens":       bcrypt.CompareHashAndPassword([]byte(link.Password), []byte(linkPassword)) == nil,
		"destinations":        link.Destinations(),
		"anyoneGets":          route.Visit(at, domain.Visitor{}).URL,
		"iPhoneInGermanyGets": route.Visit(at, german).URL,
	}
}

func shortDomainsForm(domains domain.ShortDomains) form {
	byName := form{}
	for _, d := range domains.List {
		byName[string(d.Name)] = form{
			"hosts":        d.Hosts,
			"ignoreCase":   d.IgnoreCase,
			"wideAliases":  d.WideAliases,
			"rootRedirect": d.RootRedirect,
			"accounts":     d.Accounts,
		}
	}
	return byName
}
