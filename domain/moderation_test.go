package domain

import (
	"reflect"
	"testing"
)

var (
	appealed   = AppealFiled{AppealID: "menu.1", BlockIDs: []BlockID{"b1"}, Statement: "it is my shop"}
	turnedDown = AppealDecided{AppealID: "menu.1", Outcome: AppealRejected, Reason: "no"}
)

func TestAppeals(t *testing.T) {
	file := func(only BlockID) func(Link) ([]Event, error) {
		return func(l Link) ([]Event, error) { return l.FileAppeal(only, appealed.Statement) }
	}
	decide := func(by Caller, decision AppealDecided, independent bool) func(Link) ([]Event, error) {
		return func(l Link) ([]Event, error) {
			return l.DecideAppeal(by, decision, AppealTerms{Independent: independent})
		}
	}
	unblock := func(ids ...BlockID) func(Link) ([]Event, error) {
		return func(l Link) ([]Event, error) { return l.Unblock(reviewer, BlockChoice{IDs: ids}, "why") }
	}
	lift := func(ids ...BlockID) Event { return LinkUnblocked{BlockIDs: ids, Reason: "why"} }
	upheld := AppealDecided{AppealID: "menu.1", Outcome: AppealUpheld, Reason: "why"}
	closed := AppealDecided{AppealID: "menu.1", Outcome: AppealClosed, Reason: "why"}
	both := AppealFiled{AppealID: "menu.1", BlockIDs: []BlockID{"b1", "b2"}, Statement: appealed.Statement}
	open := []Event{created, phishing, appealed}
	runSpecs(t, map[string]spec[Link]{
		"against every block": {
			given: []Event{created, phishing, court},
			when:  file(""),
			then:  []Event{both},
		},
		"against one": {
			given: []Event{created, phishing, court},
			when:  file("b1"),
			then:  []Event{appealed},
		},
		"against nothing": {given: []Event{created}, when: file(""), refused: ErrNotBlocked},
		"once for each block": {
			given:   append(open, turnedDown),
			when:    file(""),
			refused: ErrAppealedBefore,
		},
		"again for a new block": {
			given: append(open, court),
			when:  file(""),
			then:  []Event{AppealFiled{"menu.2", []BlockID{"b2"}, appealed.Statement}},
		},
		"upheld lifts only those": {
			given: append(open, court),
			when:  decide(reviewer, upheld, false),
			then:  []Event{upheld, lift("b1")},
		},
		"rejected": {
			given: open,
			when:  decide(reviewer, turnedDown, false),
			then:  []Event{turnedDown},
		},
		"rejected with no reason": {
			given:   open,
			when:    decide(reviewer, AppealDecided{AppealID: "menu.1", Outcome: AppealRejected, Reason: ""}, false),
			refused: required("reason"),
		},
		"decided twice": {
			given:   append(open, turnedDown),
			when:    decide(admin, upheld, false),
			refused: ErrAppealEnded,
		},
		"by its owner, an admin": {
			given:   open,
			when:    decide(Caller{Account: owner.Account, Roles: admin.Roles}, upheld, false),
			refused: ErrOwnAppeal,
		},
		"by whoever blocked it": {given: open, when: decide(reviewer, upheld, true), refused: ErrOwnBlock},
		"by someone independent": {
			given: open,
			when:  decide(admin, upheld, true),
			then:  []Event{upheld, lift("b1")},
		},
		"unblocked after a rejection": {
			given: append(open, turnedDown),
			when:  unblock(),
			then:  []Event{lift("b1")},
		},
		"unblocking closes it": {given: open, when: unblock(), then: []Event{lift("b1"), closed}},
		"but not while a block of it stands": {
			given: []Event{created, phishing, court, both},
			when:  unblock("b1"),
			then:  []Event{lift("b1")},
		},
		"an open one prevents a purge": {
			given:   open,
			when:    func(l Link) ([]Event, error) { return l.Purge(admin, "") },
			refused: ErrAppealOpen,
		},
	})
}

func TestOverruledEvidenceNeverBlocksAgainButOtherEvidenceDoes(t *testing.T) {
	rule, feed := Finding{Evidence: "rule:1", Blocks: true}, Finding{Evidence: "feed:1", Blocks: true}
	report := given[Report](rule.Report("menu"))
	if events := given[Link](created).Enforce(report.AsCase()); events != nil {
		t.Errorf("an open report gave %+v", events)
	}
	// The reviewer gets there before the scanner has made its block.
	report = report.Evolve(Fact{Event: ReportDecided{Outcome: ReportDismissed}})
	link := given[Link](created, given[Link](created).Enforce(report.AsCase())[0])
	again, other := link.Impose(rule.Block("menu")), link.Impose(feed.Block("menu"))
	if again != nil || len(other) != 1 {
		t.Errorf("the same evidence gave %+v, and other evidence %+v", again, other)
	}
}

func TestAPausedSweeperCanDoNothingAfterAnUndo(t *testing.T) {
	history := []Event{
		SweepStarted{SweepID: "s", SweepTarget: SweepTarget{Domain: "example.org"}, Reason: "why"},
		SweepClaimed{Codes: []Code{"menu"}},
	}
	paused, undoing := given[Sweep](history...), given[Sweep](append(history, SweepUndoStarted{Reason: "oops"})...)
	if len(paused.Block(given[Link](created))) != 1 || undoing.Claim([]Code{"other"}) != nil {
		t.Error("the sweep blocks nothing, or claims more while it is being undone")
	}
	for _, before := range [][]Event{{created, court}, {created, court, paused.Block(given[Link](created))[0]}} {
		link := given[Link](append(before, undoing.Unblock(given[Link](before...))...)...)
		if events := paused.Block(link); events != nil || len(link.Blocks) != 1 || link.Blocks[0].ID != court.BlockID {
			t.Errorf("after the undo the link has %+v, and the sweeper adds %+v", link.Blocks, events)
		}
	}
	undoing.Undo.Spares = owner.Account
	if events := undoing.Unblock(given[Link](created)); events != nil {
		t.Errorf("a reviewer's undo freed their own link: %+v", events)
	}
}

func TestRulesMatchWhereABrowserWouldGo(t *testing.T) {
	var events []Event
	for _, pattern := range [][2]string{
		{"*.Bad.Example.", ""}, {"bücher.example", ""}, {"", "https://big.example/users/eve"},
	} {
		rule, err := ParseRule(pattern[0], pattern[1], "why")
		if err != nil {
			t.Fatal(err)
		}
		events = append(events, rule)
	}
	rules := given[Rules](events...)
	for destination, want := range map[Destination]int{
		"https://bad.example": 1, "http://A.B.BAD.example.:8080/x": 1, "https://xn--bcher-kva.example/": 1,
		"http://big.example/users/eve/x": 1, "https://big.example/a/../users//%65ve?%": 1,
		"https://notbad.example/": 0, "https://bad.example.org/": 0, "https://example.org/bad.example": 0,
		"https://big.example/users/": 0, "https://big.example/?/users/eve": 0,
	} {
		if got := len(rules.Match(destination)); got != want {
			t.Errorf("%s matches %d rules", destination, got)
		}
	}
}

func TestASuspendedAccountIsAtMostAnOwnerWhoCanAppeal(t *testing.T) {
	staff := AccountCreated{AccountID: owner.Account, Profile: Profile{Roles: []Role{RoleOwner, RoleReviewer}}}
	if _, err := given[Account](staff).Suspend(reviewer, "why"); err == nil {
		t.Error("a reviewer suspended another")
	}
	caller, link := given[Account](staff, AccountSuspended{Reason: "why"}).Caller("k"), given[Link](created)
	got := []error{
		caller.MayCreate(),
		caller.MayManage(link),
		caller.MayReview(),
		caller.MayAppeal(link),
		caller.MayRead(link),
	}
	if want := []error{ErrSuspended, ErrSuspended, ErrSuspended, nil, nil}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
