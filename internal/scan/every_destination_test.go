package scan

import (
	"fmt"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/scan/safebrowsing"
	"linkledger/internal/testing/testlog"
)

// writeBranching writes links with 20 costly targets each, which are set after the link is made.
func (w world) writeBranching(count int) {
	for i := range count {
		code := domain.Code(fmt.Sprint("link", i))
		var urls []string
		var conditions []domain.Condition
		for n := range 20 {
			urls = append(urls, fmt.Sprintf("https://a.b.c.d.s%d-%d.example/1/2/3/4?5", i, n))
			conditions = append(conditions, domain.Condition{Country: "DE"})
		}
		targets := domain.LinkTargetsChanged{Conditions: conditions, URLs: domain.TargetURLs(strings.Join(urls, "\n"))}
		w.log.Write(code, testlog.Created(code), targets)
	}
	w.log.Write("late", testlog.Created("late"), domain.LinkFallbackChanged{URL: "https://fallback.example/"})
	w.log.Write("phone", testlog.Created("phone"), domain.LinkFallbackChanged{URL: "tel:+15550100"})
}

func TestSafeBrowsingIsAskedAboutEveryDestinationWithinASmallQuota(t *testing.T) {
	for name, scan := range map[string]func(w world){
		"new links and the backlog": func(w world) {
			if err := w.askAboutAll(w.start()); err != nil {
				w.t.Fatal(err)
			}
			for range 4 { // Each new process has full shares.
				if err := w.start().drainBacklog(w.t.Context()); err != nil {
					w.t.Fatal(err)
				}
			}
		},
		"the rescan": func(w world) {
			for range 4 {
				_ = w.start().rescanSafeBrowsingIfDue(w.t.Context()) // It stops when its share is used.
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.quota = smallQuota
			w.writeBranching(30)
			for _, host := range []string{"s0-19", "s17-3", "s29-19", "fallback"} {
				w.google.List(host + ".example/")
			}
			scan(w)
			w.expectReported("late", "link0", "link17", "link29")
		})
	}
}

func TestRulesBlockALinkForATargetOrAFallback(t *testing.T) {
	w := newWorld(t)
	w.writeBranching(2)
	rules := domain.Rules{List: make([]domain.Rule, 2)}
	for i, name := range []domain.Domain{"s1-7.example", "fallback.example"} {
		rules.List[i].RuleID = domain.RuleID(fmt.Sprint("r", i))
		rules.List[i].Domain = name
	}
	if err := w.start().checkLists(t.Context(), rules, newDestinations(w.log.All(eventstore.Position{}))); err != nil {
		t.Fatal(err)
	}
	w.expectReported("late", "link1")
	if link := must(eventstore.LoadLink(t.Context(), w.log, "link1")); link.Standing() != domain.StatusBlocked {
		t.Errorf("the link is %s", link.Standing())
	}
}

func TestADestinationWithNoHostPassesAndIsSentNowhere(t *testing.T) {
	w := newWorld(t)
	screen := w.start().Screen
	hostless := []domain.Destination{"tel:+15550100", "mailto:help@example.org"}
	check := screen.LookUp(t.Context(), "shop", hostless)
	for _, destination := range hostless {
		if err := check(t.Context(), destination); err != nil {
			t.Errorf("%s: %v", destination, err)
		}
	}
	findings := must(screen.SafeBrowsing.Check(t.Context(), safebrowsing.Rescan, hostless))
	if len(findings) != len(hostless) || w.google.Requests() != 0 {
		t.Errorf("found %v in %d requests", findings, w.google.Requests())
	}
}
