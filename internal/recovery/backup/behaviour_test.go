package backup

import (
	"reflect"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

func TestARestoreKeepsPasswordsVisitsAndShortDomains(t *testing.T) {
	from, into, ctx := filled(t), empty(t), t.Context()
	const code = "bolt~docs~2Fsetup"
	bolt := domain.ShortDomain{Name: "bolt", Hosts: []domain.ShortHost{"bolt.example"}, IgnoreCase: true}
	from.log.WriteStream(eventstore.ShortDomainStream, domain.ShortDomainAdded{ShortDomain: bolt})
	from.log.Write(code, testlog.Created(code), domain.LinkPasswordChanged{HasPassword: true, Hash: "hash"},
		domain.LinkVisitLimitChanged{MaxVisits: new(5)}, domain.LinkFallbackChanged{URL: "https://fallback.example/"})
	from.log.WriteStream(eventstore.VisitStream(code), domain.VisitsTaken{Code: code, Visits: 3, Total: 3})
	_, err := backUp(t, from).Restore(ctx, into.target(), time.Now(), nil)
	check(t, err)

	link, err := eventstore.LoadLink(ctx, into.log, code)
	if err != nil || link.Password != "hash" || link.MaxVisits != 5 || link.FallbackURL != "https://fallback.example/" {
		t.Errorf("the link is %+v, %v", link, err)
	}
	if visits, err := eventstore.LoadLastVisits(ctx, into.log, code); err != nil || visits.Total != 3 {
		t.Errorf("the visits are %+v, %v", visits, err)
	}
	domains, err := eventstore.Load[domain.ShortDomains](ctx, into.log, eventstore.ShortDomainStream)
	if err != nil || !reflect.DeepEqual(domains.List, []domain.ShortDomain{bolt}) {
		t.Errorf("the short domains are %+v, %v", domains, err)
	}
}
