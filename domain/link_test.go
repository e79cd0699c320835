package domain

import (
	"errors"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestStatusIsTheFirstFactThatHolds(t *testing.T) {
	facts := []Event{LinkPurged{}, phishing, LinkDeleted{}, lapsed, LinkDisabled{}}
	statuses := []Status{StatusPurged, StatusBlocked, StatusDeleted, StatusExpired, StatusDisabled}
	for combination := range 1 << len(facts) {
		history, want := []Event{created}, StatusActive
		for i := len(facts) - 1; i >= 0; i-- {
			if combination&(1<<i) != 0 {
				history, want = append(history, facts[i]), statuses[i]
			}
		}
		if got := given[Link](history...).Status(noon); got != want {
			t.Errorf("status after %+v = %s, want %s", history, got, want)
		}
	}
}

func TestALinkExpiresAtItsExpiryExactly(t *testing.T) {
	link := given[Link](created, LinkExpiryChanged{ExpiresAt: &noon})
	before, at := link.Status(noon.Add(-time.Microsecond)), link.Status(noon)
	if before != StatusActive || at != StatusExpired {
		t.Errorf("just before: %s; at the expiry: %s", before, at)
	}
}

func TestEditing(t *testing.T) {
	edit := func(e Edit) func(Link) ([]Event, error) {
		return func(l Link) ([]Event, error) { return l.Edit(e, noon) }
	}
	dinner, never := Destination("https://example.org/dinner"), time.Time{}
	permanent := created
	permanent.Permanent = true
	runSpecs(t, map[string]spec[Link]{
		"every part at once": {
			given: []Event{created},
			when:  edit(Edit{URL: &dinner, ExpiresAt: &later, Tags: &[]Tag{"food"}, Reason: "evening"}),
			then: []Event{
				LinkRetargeted{URL: dinner, Reason: "evening"},
				LinkExpiryChanged{ExpiresAt: &later, Reason: "evening"},
				LinkDescribed{Title: "Lunch", Tags: []Tag{"food"}, Reason: "evening"},
			},
		},
		"the same values record nothing": {
			given: []Event{permanent, lapsed},
			when:  edit(Edit{URL: &created.URL, ExpiresAt: &earlier, Title: &created.Title, Tags: &[]Tag{}}),
		},
		"clearing a recorded expiry": {
			given: []Event{created, lapsed, LinkExpired{ExpiresAt: earlier}}, when: edit(Edit{ExpiresAt: &never}),
			then: []Event{LinkExpiryChanged{}},
		},
		"moving an unrecorded expiry records it first": {
			given: []Event{created, lapsed}, when: edit(Edit{ExpiresAt: &later}),
			then: []Event{LinkExpired{ExpiresAt: earlier}, LinkExpiryChanged{ExpiresAt: &later}},
		},
		"a past expiry refuses the whole edit": {
			given:   []Event{created},
			when:    edit(Edit{URL: &dinner, ExpiresAt: &noon}),
			refused: ErrExpiryPast,
		},
		"permanent": {
			given:   []Event{permanent},
			when:    edit(Edit{URL: &dinner}),
			refused: ErrLinkPermanent,
		},
		"blocked": {
			given:   []Event{created, phishing},
			when:    edit(Edit{URL: &dinner}),
			refused: ErrLinkBlocked,
		},
		"deleted": {
			given:   []Event{created, LinkDeleted{}},
			when:    edit(Edit{URL: &dinner}),
			refused: ErrLinkDeleted,
		},
		"purged": {
			given:   []Event{created, LinkPurged{}},
			when:    edit(Edit{URL: &dinner}),
			refused: ErrLinkPurged,
		},
		"never issued": {when: edit(Edit{URL: &dinner}), refused: ErrLinkNotFound},
	})
}

func TestLifecycle(t *testing.T) {
	do := func(command func(Link, Reason) ([]Event, error)) func(Link) ([]Event, error) {
		return func(l Link) ([]Event, error) { return command(l, "why") }
	}
	purge := func(by Caller) func(Link) ([]Event, error) {
		return func(l Link) ([]Event, error) { return l.Purge(by, "why") }
	}
	runSpecs(t, map[string]spec[Link]{
		"disable": {
			given: []Event{created},
			when:  do(Link.Disable),
			then:  []Event{LinkDisabled{Reason: "why"}},
		},
		"disable twice": {given: []Event{created, LinkDisabled{}}, when: do(Link.Disable)},
		"enable": {
			given: []Event{created, LinkDisabled{}},
			when:  do(Link.Enable),
			then:  []Event{LinkEnabled{"why"}},
		},
		"enable an enabled link": {given: []Event{created}, when: do(Link.Enable)},
		"delete": {
			given: []Event{created},
			when:  do(Link.Delete),
			then:  []Event{LinkDeleted{"why"}},
		},
		"delete twice": {given: []Event{created, LinkDeleted{}}, when: do(Link.Delete)},
		"restore": {
			given: []Event{created, LinkDeleted{}},
			when:  do(Link.Restore),
			then:  []Event{LinkRestored{"why"}},
		},
		"restore a live link": {given: []Event{created}, when: do(Link.Restore)},
		"restore a purged link": {
			given:   []Event{created, LinkDeleted{}, LinkPurged{}},
			when:    do(Link.Restore),
			refused: ErrLinkPurged,
		},
		"purge": {
			given: []Event{created, LinkDeleted{}},
			when:  purge(owner),
			then:  []Event{LinkPurged{"why"}},
		},
		"purge twice": {given: []Event{created, LinkPurged{}}, when: purge(owner)},
		"owner purges when blocked": {
			given:   []Event{created, phishing},
			when:    purge(owner),
			refused: ErrPurgeBlocked,
		},
		"admin purges when blocked": {
			given: []Event{created, phishing},
			when:  purge(admin),
			then:  []Event{LinkPurged{"why"}},
		},
		"disable what was never issued": {when: do(Link.Disable), refused: ErrLinkNotFound},
	})
}

func TestUpkeep(t *testing.T) {
	expire := func(l Link) ([]Event, error) { return l.RecordExpiry(noon), nil }
	sweep := func(keep Retention) func(Link) ([]Event, error) {
		return func(l Link) ([]Event, error) { return l.PurgeIfDue(keep, noon), nil }
	}
	anHour, longer := time.Hour, 2*time.Hour
	runSpecs(t, map[string]spec[Link]{
		"an expiry is recorded": {
			given: []Event{created, lapsed},
			when:  expire,
			then:  []Event{LinkExpired{earlier}},
		},
		"only once": {given: []Event{created, lapsed, LinkExpired{earlier}}, when: expire},
		"and again for a new expiry": {
			given: []Event{created, lapsed, LinkExpired{earlier}, LinkExpiryChanged{ExpiresAt: &noon}},
			when:  expire,
			then:  []Event{LinkExpired{noon}},
		},
		"even while blocked": {
			given: []Event{created, lapsed, phishing},
			when:  expire,
			then:  []Event{LinkExpired{earlier}},
		},
		"but not early": {given: []Event{created, LinkExpiryChanged{ExpiresAt: &later}}, when: expire},

		"deleted long enough": {
			given: []Event{created, LinkDeleted{}},
			when:  sweep(Retention{Deleted: anHour}),
			then:  []Event{LinkPurged{"deleted, and not restored in time"}},
		},
		"deleted lately": {given: []Event{created, LinkDeleted{}}, when: sweep(Retention{Deleted: longer})},
		"deleted but blocked": {
			given: []Event{created, LinkDeleted{}, phishing},
			when:  sweep(Retention{Deleted: anHour}),
		},
		"expired long enough": {
			given: []Event{created, lapsed},
			when:  sweep(Retention{Expired: anHour}),
			then:  []Event{LinkPurged{"expired, and not renewed in time"}},
		},
		"expired, kept for ever": {given: []Event{created, lapsed}, when: sweep(Retention{Deleted: anHour})},
		"expired and deleted lately": {
			given: []Event{created, lapsed, LinkDeleted{}},
			when:  sweep(Retention{Deleted: longer, Expired: anHour}),
		},
	})
}

func TestBlocking(t *testing.T) {
	block := func(b LinkBlocked) func(Link) ([]Event, error) {
		return func(l Link) ([]Event, error) { return l.Block(b) }
	}
	unblockAll := func(ids ...BlockID) func(Link) ([]Event, error) {
		return func(l Link) ([]Event, error) { return l.Unblock(reviewer, BlockChoice{IDs: ids, All: true}, "why") }
	}
	unblock := func(by Caller, ids ...BlockID) func(Link) ([]Event, error) {
		return func(l Link) ([]Event, error) { return l.Unblock(by, BlockChoice{IDs: ids}, "why") }
	}
	lift := func(ids ...BlockID) Event { return LinkUnblocked{BlockIDs: ids, Reason: "why"} }
	retried, annotated := phishing, phishing
	retried.BlockID = "b3"
	annotated.BlockID, annotated.Note = "b3", "seen again"
	owningReviewer := Caller{Account: owner.Account, Roles: []Role{RoleOwner, RoleReviewer}}
	owningAdmin := Caller{Account: owner.Account, Roles: []Role{RoleAdmin}}
	runSpecs(t, map[string]spec[Link]{
		"blocks stack":     {given: []Event{created, phishing}, when: block(court), then: []Event{court}},
		"a retry does not": {given: []Event{created, phishing}, when: block(retried)},
		"a new note is not a retry": {
			given: []Event{created, phishing},
			when:  block(annotated),
			then:  []Event{annotated},
		},
		"a lifted ID never applies": {given: []Event{created, phishing, lift("b1")}, when: block(phishing)},
		"a new ID does": {
			given: []Event{created, phishing, lift("b1")},
			when:  block(retried),
			then:  []Event{retried},
		},
		"a block needs a reason": {
			given:   []Event{created},
			when:    block(LinkBlocked{BlockID: "b1"}),
			refused: required("reason"),
		},
		"unblock lifts all": {
			given: []Event{created, phishing, court},
			when:  unblockAll(),
			then:  []Event{lift("b1", "b2")},
		},
		"but only when asked to": {
			given:   []Event{created, phishing, court},
			when:    unblock(reviewer),
			refused: ErrBlockAmbiguous,
		},
		"and not beside an ID": {
			given:   []Event{created, phishing},
			when:    unblockAll("b1"),
			refused: InvalidValue("all", ""),
		},
		"or the one named": {
			given: []Event{created, phishing, court},
			when:  unblock(reviewer, "b2"),
			then:  []Event{lift("b2")},
		},
		"a lifted one is left alone": {
			given: []Event{created, phishing, court, lift("b1")},
			when:  unblock(reviewer, "b1"),
		},
		"an unknown one is refused": {
			given:   []Event{created, phishing},
			when:    unblock(reviewer, "b9"),
			refused: ErrBlockNotFound,
		},
		"one lifted for another reason is no success": {
			given:   []Event{created, phishing, court, LinkUnblocked{BlockIDs: []BlockID{"b1"}, Reason: "another"}},
			when:    unblock(reviewer, "b1"),
			refused: ErrNothingToDo,
		},
		"nothing to lift": {given: []Event{created}, when: unblock(reviewer)},
		"a reviewer on their own link": {
			given:   []Event{created, phishing},
			when:    unblock(owningReviewer),
			refused: ErrOwnLink,
		},
		"an admin on their own link": {
			given: []Event{created, phishing},
			when:  unblock(owningAdmin),
			then:  []Event{lift("b1")},
		},
		"a purged link cannot be freed": {
			given:   []Event{created, phishing, LinkPurged{}},
			when:    unblock(admin),
			refused: ErrLinkPurged,
		},
	})
}

func TestEvolveLeavesEarlierStatesAlone(t *testing.T) {
	before := given[Link](created, phishing, court)
	after := before.Evolve(Fact{Event: LinkUnblocked{BlockIDs: []BlockID{"b1"}}})
	if len(before.Blocks) != 2 || before.Blocks[0].ID != "b1" || len(after.Blocks) != 1 || after.Blocks[0].ID != "b2" {
		t.Errorf("before %+v, after %+v", before.Blocks, after.Blocks)
	}
}

func TestNoSequenceOfAnOwnersCommandsLiftsABlock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// The owner may hold any other role short of admin.
		extra := rapid.SliceOf(rapid.SampledFrom([]Role{RoleReviewer, RoleAuditor, RoleAnalyst})).Draw(t, "roles")
		caller := Caller{Account: owner.Account, Roles: append(extra, RoleOwner)}
		link, now := given[Link](created, phishing), noon
		keep := Retention{Deleted: time.Minute, Expired: time.Minute}
		commands := []func() ([]Event, error){
			func() ([]Event, error) { return link.Disable("") },
			func() ([]Event, error) { return link.Enable("") },
			func() ([]Event, error) { return link.Delete("") },
			func() ([]Event, error) { return link.Restore("") },
			func() ([]Event, error) { return link.Purge(caller, "") },
			func() ([]Event, error) { return link.Unblock(caller, BlockChoice{All: true}, "mine") },
			func() ([]Event, error) {
				return link.Unblock(caller, BlockChoice{IDs: []BlockID{phishing.BlockID}}, "mine")
			},
			func() ([]Event, error) { return link.Edit(Edit{URL: new(Destination("https://example.net/"))}, now) },
			func() ([]Event, error) { return link.Edit(Edit{ExpiresAt: new(now.Add(time.Second))}, now) },
			func() ([]Event, error) { return slices.Concat(link.RecordExpiry(now), link.PurgeIfDue(keep, now)), nil },
		}
		for _, choice := range rapid.SliceOf(rapid.IntRange(0, len(commands)-1)).Draw(t, "commands") {
			now = now.Add(time.Duration(rapid.IntRange(0, 120).Draw(t, "seconds")) * time.Second)
			events, _ := commands[choice]()
			for _, event := range events {
				link = link.Evolve(Fact{Event: event, At: now})
			}
			if link.Status(now) != StatusBlocked || link.URL != created.URL {
				t.Fatalf("the link is %s, leading to %q", link.Status(now), link.URL)
			}
		}
	})
}

func TestNewLink(t *testing.T) {
	wanted := NewLink{Owner: owner.Account.Owner(), ShortDomain: DefaultShortDomain, URL: created.URL}
	if err := (NewLink{ExpiresAt: noon}).Check(noon); !errors.Is(err, ErrExpiryPast) {
		t.Errorf("an expiry of now: %v", err)
	}
	if !wanted.SatisfiedBy(given[Link](created), noon) {
		t.Error("an identical link is not reused")
	}
	for name, change := range map[string]Event{
		"disabled": LinkDisabled{}, "blocked": phishing, "expiring": LinkExpiryChanged{ExpiresAt: &later},
		"protected":      LinkPasswordChanged{HasPassword: true},
		"forwarding":     LinkForwardingChanged{ForwardQuery: true},
		"on bolt":        LinkCreated{Code: "bolt~menu", Owner: created.Owner, URL: created.URL},
		"retargeted":     LinkRetargeted{URL: "https://example.net/"},
		"someone else's": LinkCreated{Code: "menu", Owner: "other", URL: created.URL},
		"permanent":      LinkCreated{Code: "menu", Owner: owner.Account.Owner(), URL: created.URL, Permanent: true},
	} {
		if wanted.SatisfiedBy(given[Link](created, change), noon) {
			t.Errorf("a link that is %s is reused", name)
		}
	}
}
