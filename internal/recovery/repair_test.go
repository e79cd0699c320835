package recovery

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/recovery/reconcile"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
	dashboardsqlite "linkledger/readmodels/dashboard/sqlite"
)

var bolt = domain.ShortDomain{
	Name: "bolt", Hosts: []domain.ShortHost{"bolt.example"}, IgnoreCase: true, Accounts: []domain.OwnerID{"shop"},
}

// behaviourLog gives a log whose later events use a short domain and all that a link can do, the number of events
// before those, and its dashboard.
func behaviourLog(t *testing.T) (testlog.Log, int, *dashboard.Tables) {
	t.Helper()
	log := testlog.New(t)
	ledger, err := commands.StartLog(t.Context(), log)
	check(t, err)
	for _, code := range []domain.Code{"locked", "limited", "routed"} {
		log.Write(code, testlog.Created(code))
	}
	earlier := len(log.All(eventstore.Position{}))

	password := domain.LinkPasswordChanged{HasPassword: true, Hash: "hash"}
	limit := domain.LinkVisitLimitChanged{MaxVisits: new(3)}
	start := domain.LinkStartChanged{StartsAt: new(domain.Instant(time.Now().Add(time.Hour)))}
	fallback := domain.LinkFallbackChanged{URL: "https://fallback.example/"}
	targets := domain.LinkTargetsChanged{Conditions: []domain.Condition{{Country: "DE"}}, URLs: "https://de.example/"}
	log.WriteStream(eventstore.ShortDomainStream, domain.ShortDomainAdded{ShortDomain: bolt})
	log.Write("bolt~sale", testlog.Created("bolt~sale"), password, limit, start, fallback, targets)
	log.Write("locked", password)
	log.Write("limited", limit, start)
	log.Write("routed", targets)

	tables, err := dashboardsqlite.Open(t.Context(), filepath.Join(t.TempDir(), "dashboard.db"), ledger.Epoch, nil)
	check(t, err)
	t.Cleanup(func() { _ = tables.Close() })
	check(t, tables.Apply(t.Context(), eventstore.Bookmark{}, log.All(eventstore.Position{})))
	return log, earlier, tables
}

func TestShortDomainsComeBackBeforeLinksAndNoLinkComesBackOpen(t *testing.T) {
	log, earlier, tables := behaviourLog(t)
	rewound, ctx := rewoundCopy(t, log, earlier), t.Context()
	ledger, err := eventstore.LoadLedger(ctx, rewound)
	check(t, err)
	writer, err := commands.NewRecovery(rewound.Store, ledger)
	check(t, err)
	for range 2 { // An interrupted recovery is run again, and must list the same.
		lost, err := findLostStates(ctx, rewound, readModels{dashboard: tables})
		check(t, err)
		repairs, err := lost.repair(ctx, writer)
		check(t, err)
		var got []string
		for _, r := range repairs {
			got = append(got, fmt.Sprintf("%s%s %v %d", r.ShortDomain, r.Code, r.Remedies, len(r.LostTargets)))
		}
		want := []string{
			"bolt [brought-back] 0", "bolt~sale [brought-back password-lost] 0", "limited [closed-again] 0",
			"locked [password-lost] 0", "routed [destination-differs] 1",
		}
		if !slices.Equal(got, want) {
			t.Errorf("the repairs are %q, want %q", got, want)
		}
	}

	if first := rewound.All(eventstore.Position{})[earlier]; first.Stream != eventstore.ShortDomainStream {
		t.Errorf("the first repair is of %s", first.Stream)
	}
	domains, err := eventstore.Load[domain.ShortDomains](ctx, rewound, eventstore.ShortDomainStream)
	if err != nil || !reflect.DeepEqual(domains.List, []domain.ShortDomain{bolt}) {
		t.Errorf("the short domains are %+v, %v", domains, err)
	}
	for _, code := range []domain.Code{"bolt~sale", "limited", "locked"} {
		was, err := eventstore.LoadLink(ctx, log, code)
		check(t, err)
		is, err := eventstore.LoadLink(ctx, rewound, code)
		if err != nil || !reflect.DeepEqual(is.Behaviour, was.Behaviour) || is.Password != "" {
			t.Errorf("%s is %+v, %v; want %+v with no hash", code, is, err, was.Behaviour)
		}
	}
	if routed, err := eventstore.LoadLink(ctx, rewound, "routed"); err != nil || !routed.Disabled {
		t.Errorf("a link that lost its targets is %+v, %v", routed, err)
	}
}

func TestReconcileRaisesNoAlarmOverPasswordsOrTargets(t *testing.T) {
	log, _, tables := behaviourLog(t)
	result := reconcile.Check(t.Context(), log, "dashboard", reconcile.Dashboard(tables), func(int) {})
	if result.Verdict != reconcile.Agrees || result.Compared != 4 {
		t.Errorf("a dashboard that is right gives %+v", result)
	}
}
