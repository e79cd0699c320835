package commands

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

var menu = domain.LinkSeen{Code: "menu", Owner: "shop"}

// countedTries refuses nothing, and counts the tries that were not given back.
type countedTries struct{ wrong atomic.Int64 }

func (*countedTries) Check(netip.Addr, domain.LinkSeen) error { return nil }

func (c *countedTries) Take(context.Context, netip.Addr, domain.LinkSeen) error {
	c.wrong.Add(1)
	return nil
}

func (c *countedTries) GiveBack(context.Context, netip.Addr, domain.LinkSeen) { c.wrong.Add(-1) }

func newVisits(t *testing.T, store eventstore.Store) *Visits {
	t.Helper()
	return must(NewVisits(VisitsConfig{Store: store, Log: must(StartLog(t.Context(), store)), Tries: &countedTries{}}))
}

func writeLimited(log testlog.Log, limit int) {
	log.Write("menu", testlog.Created("menu"), domain.LinkVisitLimitChanged{MaxVisits: &limit})
}

func TestACrowdInSeveralProcessesTakesExactlyTheLimit(t *testing.T) {
	const limit, processes, visitors = 150, 3, 100
	log := testlog.New(t)
	writeLimited(log, limit)
	var taken atomic.Int64
	var visiting sync.WaitGroup
	for range processes {
		visits := newVisits(t, log)
		for range visitors {
			visiting.Go(func() {
				link, ok, err := visits.Take(t.Context(), menu)
				if err != nil || (!ok && link.Standing() != domain.StatusExhausted) {
					t.Errorf("a visit gave a link that is %s, %t, %v", link.Standing(), ok, err)
				}
				if ok {
					taken.Add(1)
				}
			})
		}
	}
	visiting.Wait()
	if taken.Load() != limit || count(log, "LinkExhausted") != 1 {
		t.Errorf("%d got through, and the end was recorded %d times", taken.Load(), count(log, "LinkExhausted"))
	}
	if appends := count(log, "VisitsTaken"); appends >= limit {
		t.Errorf("%d visits took %d appends", limit, appends)
	}
}

func TestAVisitThatIsNotRecordedDoesNotGetThrough(t *testing.T) {
	log := testlog.New(t)
	writeLimited(log, 1)
	refuses := func(prefix string) faultyStore {
		return faultyStore{log, func(stream eventstore.Stream, write func() error) error {
			if strings.HasPrefix(string(stream), prefix) {
				return eventstore.ErrUnavailable
			}
			return write()
		}}
	}
	if _, taken, err := newVisits(t, refuses("ledger-visits-")).Take(t.Context(), menu); taken || err == nil {
		t.Errorf("with its visits out of reach: %t, %v", taken, err)
	}
	// The last visit counts even if the link's own stream does not hear of it, and the next visitor mends that.
	if _, taken, err := newVisits(t, refuses("link-")).Take(t.Context(), menu); !taken || err != nil {
		t.Errorf("the last visit: %t, %v", taken, err)
	}
	_, taken, err := newVisits(t, log).Take(t.Context(), menu)
	if taken || err != nil || count(log, "LinkExhausted") != 1 {
		t.Errorf("the next one: %t, %v, with %d LinkExhausted", taken, err, count(log, "LinkExhausted"))
	}
}

func TestAnAppendWhoseAnswerIsLostTakesItsVisitsOnce(t *testing.T) {
	log := testlog.New(t)
	writeLimited(log, 2)
	var lost sync.Once
	visits := newVisits(t, faultyStore{log, func(stream eventstore.Stream, write func() error) error {
		err := write()
		if stream == eventstore.VisitStream("menu") {
			lost.Do(func() { err = eventstore.ErrUnavailable })
		}
		return err
	}})
	for i, want := range []bool{true, true, false} {
		if _, taken, err := visits.Take(t.Context(), menu); taken != want || err != nil {
			t.Errorf("visit %d: %t, %v", i+1, taken, err)
		}
	}
}

func TestABlockedLinkGivesNoVisit(t *testing.T) {
	log := testlog.New(t)
	writeLimited(log, 5)
	log.Write("menu", testlog.Blocked())
	link, taken, err := newVisits(t, log).Take(t.Context(), menu)
	if taken || err != nil || link.Standing() != domain.StatusBlocked || count(log, "VisitsTaken") != 0 {
		t.Errorf("got a link that is %s, %t, %v", link.Standing(), taken, err)
	}
}

func TestARecoveryUsesUpAnExhaustedLinksVisitsAgain(t *testing.T) {
	log := testlog.New(t)
	must(StartLog(t.Context(), log))
	writeLimited(log, 2)
	known := must(eventstore.LoadLink(t.Context(), log, "menu"))
	known.Exhausted = true
	recovery := must(NewRecovery(log, must(eventstore.LoadLedger(t.Context(), log))))
	for range 2 {
		must(recovery.MendLink(t.Context(), known))
		if last := must(eventstore.LoadLastVisits(t.Context(), log, "menu")); last.Total != 2 {
			t.Errorf("%d visits are taken, want 2", last.Total)
		}
	}
}

func TestOnlyThePasswordUnlocksALink(t *testing.T) {
	log := testlog.New(t)
	service := newService(t, log)
	password := "café" + strings.Repeat("x", 67)
	admin := must(service.Authenticate(t.Context(), adminKey))
	input := wire.CreateLink{URL: "https://example.org/", Alias: "menu", Password: password}
	must(service.Create(t.Context(), admin, input))
	log.Write("lost", testlog.Created("lost"), domain.LinkPasswordChanged{HasPassword: true})

	visits := newVisits(t, log)
	decomposed := strings.Replace(password, "é", "e\u0301", 1)
	if link, err := visits.Unlock(t.Context(), menu, netip.Addr{}, decomposed); err != nil || link.URL == "" {
		t.Errorf("the right password: %v", err)
	}
	wrong := [][2]string{{"menu", ""}, {"menu", password + "y"}, {"menu", "café"}, {"lost", ""}, {"lost", password}}
	for _, try := range wrong {
		link, err := visits.Unlock(t.Context(), domain.LinkSeen{Code: domain.Code(try[0])}, netip.Addr{}, try[1])
		if !errors.Is(err, domain.ErrWrongPassword) || link.URL != "" {
			t.Errorf("%q gave %q, %v", try, link.URL, err)
		}
	}
	if tries, _ := visits.tries.(*countedTries); tries.wrong.Load() != int64(len(wrong)) {
		t.Errorf("%d tries were counted, want %d", tries.wrong.Load(), len(wrong))
	}
}

// heldTries says whose link each try is for, and holds the try until it is told to go on.
type heldTries struct {
	countedTries
	arrived chan domain.OwnerID
	proceed chan struct{}
}

func (h *heldTries) Take(_ context.Context, _ netip.Addr, link domain.LinkSeen) error {
	h.arrived <- link.Owner
	<-h.proceed
	return domain.ErrWrongPassword
}

func TestAllTheLinksOfAnOwnerHaveOneTurnAtTheCPU(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const floods = 50
		tries := &heldTries{arrived: make(chan domain.OwnerID, floods+1), proceed: make(chan struct{})}
		visits := &Visits{tries: tries}
		try := func(n int, owner domain.OwnerID) {
			link := domain.LinkSeen{Code: domain.Code(fmt.Sprint("link", n)), Owner: owner}
			_, _ = visits.Unlock(t.Context(), link, netip.AddrFrom4([4]byte{192, 0, 2, byte(n)}), "x")
		}
		for n := range floods {
			go try(n, "flooder")
		}
		synctest.Wait()
		go try(floods, "bystander")
		synctest.Wait()
		if len(tries.arrived) != 2 || <-tries.arrived != "flooder" || <-tries.arrived != "bystander" {
			t.Error("the bystander's try is not next after one of the flood's")
		}
		close(tries.proceed)
		synctest.Wait()
	})
}
