package erasing_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/internal/testing/core"
	"linkledger/queries"
)

var court = commands.Change{Code: "menu", Reason: "the court's order"}

func (f *fixture) holdLink() error {
	_, err := f.Commands.HoldLink(f.t.Context(), f.rita.Caller, court)
	return err
}

func (f *fixture) holdOwner() error {
	_, err := f.Commands.HoldAccount(f.t.Context(), f.rita.APIKey, f.owner.Account, court.Reason)
	return err
}

var holds = map[string]func(*fixture) error{"link": (*fixture).holdLink, "account": (*fixture).holdOwner}

func TestAHoldStopsEveryPurgeAndErasureAndItsOwnerIsNotToldWhy(t *testing.T) {
	for name, hold := range holds {
		t.Run(name, func(t *testing.T) {
			ctx := t.Context()
			f := newFixture(t, func(config *commands.Config) { config.Retention.Deleted = time.Nanosecond })
			team := f.NewTeam("Shelter", &f.owner)
			must(0, hold(f))
			must(f.Commands.Transfer(ctx, f.owner.Caller, menu, string(team)))
			must(f.Commands.Delete(ctx, f.owner.Caller, menu))

			_, byOwner := f.Commands.Purge(ctx, f.owner.Caller, menu)
			_, byAdmin := f.Commands.Purge(ctx, f.Admin.Caller, menu)
			_, ofLink := f.erase(commands.EraseLink{KeepCurrent: true})
			_, ofReport := f.Commands.EraseReport(ctx, f.Admin.Caller, f.report, "asked for")
			_, ofContact := f.Commands.EraseContact(ctx, f.Admin.Caller, f.report, "")
			previewed := must(f.Queries.PreviewErasure(ctx, f.Admin.Caller, "menu", false)).Refusal
			for _, err := range []error{byOwner, byAdmin, ofLink, ofReport, ofContact, previewed} {
				expectRefusal(t, err, domain.ErrLinkHeld)
			}
			if must(f.Commands.ExpireOrPurge(ctx, "menu")).Purged {
				t.Error("retention purged it")
			}
			f.expectSecrets(allSecrets)

			owners := fmt.Sprint(
				must(f.Queries.Link(ctx, f.owner.Caller, "menu")), f.evidence(f.owner.Caller),
				must(f.Queries.Account(ctx, f.owner.Caller, f.owner.Account)))
			if strings.Contains(owners, "court") {
				t.Errorf("the owner is told why: %s", owners)
			}
			listed := must(f.Queries.Holds(ctx, f.al.Caller, queries.Paging{Limit: 10})).Items
			if len(listed) != 1 || listed[0].Note != "the court's order" || listed[0].ByName != "Rita" {
				t.Errorf("the holds are %+v", listed)
			}
		})
	}
}

func TestEachHoldStandsUntilItsOwnReviewerOrAnAdminReleasesIt(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	release := func(by core.Account, placedBy domain.AccountID) (int, error) {
		link, err := f.Commands.ReleaseLink(ctx, by.Caller, court, placedBy)
		return len(link.Holds), err
	}
	must(0, errors.Join(f.holdLink(), f.holdLink()))
	_, err := f.Commands.HoldLink(ctx, f.rita.Caller, menu)
	expectRefusal(t, err, domain.ErrNothingToDo)
	_, err = release(f.ravi, "")
	expectRefusal(t, err, domain.ErrOthersHold)

	must(f.Commands.HoldLink(ctx, f.ravi.Caller, court))
	must(f.Commands.HoldLink(ctx, f.Admin.Caller, court))
	first := must(f.Queries.Holds(ctx, f.al.Caller, queries.Paging{Limit: 2}))
	rest := must(f.Queries.Holds(ctx, f.al.Caller, queries.Paging{Limit: 2, Cursor: first.Next}))
	if len(first.Items) != 2 || len(rest.Items) != 1 {
		t.Errorf("the pages are %+v and %+v", first, rest)
	}
	_, err = release(f.ravi, f.rita.Account)
	expectRefusal(t, err, domain.ErrOthersHold)
	_, err = release(f.Admin, "")
	expectRefusal(t, err, domain.ErrHoldAmbiguous)
	left := []int{
		must(release(f.ravi, "")), must(release(f.Admin, f.Admin.Account)), must(release(f.Admin, "")),
		must(release(f.rita, "")),
	}
	if fmt.Sprint(left) != "[2 1 0 0]" {
		t.Errorf("the releases leave %v", left)
	}
	must(f.erase(commands.EraseLink{}))
	expectRefusal(t, f.holdLink(), domain.ErrLinkErased)
}

func TestAHoldWinsUntilTheErasureIsAppended(t *testing.T) {
	eraseLink := func(f *fixture) error {
		_, err := f.erase(commands.EraseLink{})
		return err
	}
	eraseReport := func(f *fixture) error {
		_, err := f.Commands.EraseReport(f.t.Context(), f.Admin.Caller, f.report, "asked for")
		return err
	}
	for name, c := range map[string]struct {
		hold, erase func(*fixture) error
		before      domain.EventType
	}{
		"account before the link's erasure begins":   {holds["account"], eraseLink, "ErasureBegun"},
		"account once the link's erasure has begun":  {holds["account"], eraseLink, "LinkErased"},
		"account once a report's erasure has begun":  {holds["account"], eraseReport, "ReportErased"},
		"link before a report's erasure begins":      {holds["link"], eraseReport, "ErasureBegun"},
		"link once a report's erasure has begun too": {holds["link"], eraseReport, "ReportErased"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.store.before[c.before] = func() error { return c.hold(f) }
			expectRefusal(t, c.erase(f), domain.ErrLinkHeld)
			f.expectSecrets(allSecrets)
		})
	}
}

func TestOfALinksHoldAndErasureInTwoProcessesExactlyOneSucceeds(t *testing.T) {
	var config commands.Config
	f := newFixture(t, func(c *commands.Config) { config = *c })
	other := must(commands.New(config))
	for i := range 20 {
		change := commands.Change{Code: f.newLink(fmt.Sprint("race", i)), Reason: "racing"}
		var holdErr, eraseErr error
		var racing sync.WaitGroup
		racing.Go(func() {
			_, eraseErr = f.Commands.EraseLink(t.Context(), f.Admin.Caller, change, commands.EraseLink{})
		})
		racing.Go(func() {
			time.Sleep(time.Duration(i*i) * 50 * time.Microsecond)
			_, holdErr = other.HoldLink(t.Context(), f.rita.Caller, change)
		})
		racing.Wait()
		link := must(f.Queries.Link(t.Context(), f.Admin.Caller, change.Code))
		holdWon := holdErr == nil && errors.Is(eraseErr, domain.ErrLinkHeld) && link.URL != ""
		erasureWon := eraseErr == nil && errors.Is(holdErr, domain.ErrLinkErased) && len(link.Holds) == 0
		if !holdWon && !erasureWon {
			t.Errorf("the hold gave %v, and the erasure %v", holdErr, eraseErr)
		}
	}
}

func TestAnAuditorIsNotToldWhyTheirOwnAccountIsHeld(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	must(f.Commands.HoldAccount(ctx, f.rita.APIKey, f.al.Account, "their own"))
	must(0, f.holdOwner())
	all := queries.Paging{Limit: 1000}
	told := fmt.Sprint(must(f.Queries.ExportLog(ctx, f.al.Caller, all)), must(f.Queries.Holds(ctx, f.al.Caller, all)))
	if strings.Contains(told, "their own") || strings.Count(told, "court") != 2 {
		t.Errorf("the auditor is told: %s", told)
	}
}
