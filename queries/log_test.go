package queries_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"linkledger/audit"
	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/core"
	"linkledger/queries"
	"linkledger/wire"
)

func TestASearchTakesEveryNameThatTheLogShows(t *testing.T) {
	c := core.New(t)
	olive := c.NewAccount("Olive Ö", domain.RoleOwner).Caller
	sam := c.NewAccount("Sam", domain.RoleOwner).Caller
	otherSam := c.NewAccount("Sam", domain.RoleOwner).Caller
	smallSam := c.NewAccount("sam", domain.RoleOwner).Caller
	namesake := c.NewAccount("codes", domain.RoleOwner).Caller
	for _, owner := range []domain.Caller{olive, sam, otherSam, smallSam, namesake} {
		must(c.Commands.Create(t.Context(), owner, wire.CreateLink{URL: "https://example.org/"}))
	}
	search := func(filter queries.LogFilter) (queries.Page[audit.Entry], error) {
		return c.Queries.SearchLog(t.Context(), c.Admin.Caller, filter, firstPage)
	}
	samInFull := "Sam (" + string(sam.Account) + ")"

	for text, want := range map[string]domain.AccountID{
		string(olive.Account): olive.Account, "Olive Ö": olive.Account, " olive ö ": olive.Account,
		samInFull: sam.Account,
		"setup":   "setup", "setup job": "setup", "the setup job": "setup", "codes (job)": "codes",
	} {
		found, err := search(queries.LogFilter{Actor: text})
		byAnother := func(entry audit.Entry) bool { return entry.Actor.ID != string(want) }
		if err != nil || len(found.Items) == 0 || slices.ContainsFunc(found.Items, byAnother) {
			t.Errorf("the actor %q gives %+v, %v; want the events of %s", text, found.Items, err, want)
		}
	}

	for _, refused := range []struct {
		filter queries.LogFilter
		field  string
		says   []string
	}{
		{queries.LogFilter{Actor: "Sam"}, "actor", []string{samInFull, string(otherSam.Account)}},
		{queries.LogFilter{Account: "sam"}, "account", []string{samInFull, string(smallSam.Account)}},
		{queries.LogFilter{Actor: "codes"}, "actor", []string{"codes (job)", string(namesake.Account)}},
		{queries.LogFilter{Actor: "nobody"}, "actor", []string{"any account", "sweep"}},
		{queries.LogFilter{Actor: "Sam (0123)"}, "actor", []string{"any account"}},
		{queries.LogFilter{Account: "setup"}, "account", []string{"any account"}},
		{queries.LogFilter{Link: "none"}, "link", []string{"never issued"}},
		{queries.LogFilter{Type: "LinkLost"}, "type", []string{"name of an event"}},
	} {
		_, err := search(refused.filter)
		refusal, isRefusal := errors.AsType[*domain.Refusal](err)
		isUnsaid := func(text string) bool { return !strings.Contains(refusal.Message, text) }
		if !isRefusal || refusal.Field != refused.field || slices.ContainsFunc(refused.says, isUnsaid) {
			t.Errorf("%+v gives %v; want a refusal of %s with %q", refused.filter, err, refused.field, refused.says)
		}
	}
}

func TestAnAuditorIsToldWhatIsWithheldOnTheirOwnLinksAndShownTheRest(t *testing.T) {
	for name, roles := range map[string][]domain.Role{
		"an owner":       {domain.RoleOwner, domain.RoleAuditor},
		"a former owner": {domain.RoleAuditor},
	} {
		t.Run(name, func(t *testing.T) {
			c, ctx := core.New(t), t.Context()
			auditor := c.NewAccount("Ines", domain.RoleOwner).Caller
			owner := c.NewAccount("Olive", domain.RoleOwner).Caller
			for code, linkOwner := range map[domain.Code]domain.Caller{"own": auditor, "plain": owner} {
				report := disputeLink(t, c, linkOwner, code)
				decided := domain.ReportDecided{Code: code, Outcome: domain.ReportDismissed, Note: "a note"}
				c.Log.WriteStream(eventstore.CaseStream(code), domain.CaseDecided{Code: code, Note: "a note"})
				c.Log.WriteStream(eventstore.ReportStream(report), decided)
			}
			for _, swept := range []domain.Caller{auditor, owner} {
				target := domain.SweepTarget{Account: swept.Account.Owner()}
				must(c.Commands.StartSweep(ctx, c.Admin.Caller, target, "Spam", commands.BlockLink{Note: "a note"}))
			}
			auditor.Roles = roles
			search := func(filter queries.LogFilter) []audit.Entry {
				return must(c.Queries.SearchLog(ctx, auditor, filter, firstPage)).Items
			}

			expectWithheld(t, search(queries.LogFilter{Link: "own"}),
				"ReportFiled statement", "LinkBlocked note", "CaseDecided note", "ReportDecided note")
			expectWithheld(t, must(c.Queries.History(ctx, auditor, "own", firstPage)).Items, "LinkBlocked note")
			expectWithheld(t, search(queries.LogFilter{Account: "Ines"}), "SweepStarted note")
			expectWithheld(t, search(queries.LogFilter{Link: "plain"}))
			expectWithheld(t, search(queries.LogFilter{Account: "Olive"}))
			expectWithheld(t, must(c.Queries.History(ctx, owner, "plain", firstPage)).Items)

			export := spellOut(t, must(c.Queries.ExportLog(ctx, auditor, firstPage)).Items)
			whole := spellOut(t, must(c.Queries.ExportLog(ctx, c.Admin.Caller, firstPage)).Items)
			for _, value := range []string{"the reporter's statement", "the private note", "a note"} {
				if got, all := strings.Count(export, value), strings.Count(whole, value); got == 0 || got*2 != all {
					t.Errorf("the export has %q %d times, want half of %d", value, got, all)
				}
			}
		})
	}
}

func TestASweepsNoteIsWithheldOnEveryLinkFromThoseWhoseLinkItCovers(t *testing.T) {
	c, ctx := core.New(t), t.Context()
	swept := c.NewAccount("Ines", domain.RoleOwner, domain.RoleAuditor).Caller
	bystander := c.NewAccount("Bo", domain.RoleOwner, domain.RoleAuditor).Caller
	owner := c.NewAccount("Olive", domain.RoleOwner).Caller
	must(c.Commands.Create(ctx, swept, wire.CreateLink{URL: "https://www.example.org/"}))
	must(c.Commands.Create(ctx, bystander, wire.CreateLink{URL: "https://example.net/"}))
	link := must(c.Commands.Create(ctx, owner, wire.CreateLink{URL: "https://example.org/"})).Link
	target := domain.SweepTarget{Domain: "example.org"}
	sweep := must(c.Commands.StartSweep(ctx, c.Admin.Caller, target, "Spam", commands.BlockLink{Note: "the note"}))
	c.Log.Write(link.Code, sweep.Block(link)...)
	c.CatchUp()

	for want, caller := range map[bool]domain.Caller{false: swept, true: bystander} {
		for read, shown := range map[string]string{
			"link":    string(must(c.Queries.Link(ctx, caller, link.Code)).Blocks[0].Note),
			"history": spellOut(t, must(c.Queries.History(ctx, caller, link.Code, firstPage)).Items),
			"search":  spellOut(t, must(c.Queries.SearchLog(ctx, caller, queries.LogFilter{}, firstPage)).Items),
			"export":  spellOut(t, must(c.Queries.ExportLog(ctx, caller, firstPage)).Items),
		} {
			if got := strings.Contains(shown, "the note"); got != want {
				t.Errorf("the %s shows the note: %t, want %t", read, got, want)
			}
		}
	}
}

// expectWithheld checks that what is marked is left out, and that the marks include those wanted. If none is wanted,
// there must be none.
func expectWithheld(t *testing.T, entries []audit.Entry, want ...string) {
	t.Helper()
	var got []string
	for _, entry := range entries {
		for _, name := range entry.Withheld {
			if value, shown := entry.Data[name]; shown {
				t.Errorf("the %s of %s is marked as withheld, but is %s", name, entry.Type, value)
			}
			got = append(got, string(entry.Type)+" "+name)
		}
	}
	isMissing := func(mark string) bool { return !slices.Contains(got, mark) }
	if len(entries) == 0 || slices.ContainsFunc(want, isMissing) || (len(want) == 0 && len(got) > 0) {
		t.Errorf("%d events withhold %q, want %q", len(entries), got, want)
	}
}

func TestEverLedToTakesAHostHoweverItIsWritten(t *testing.T) {
	c := core.New(t)
	must(c.Commands.Create(t.Context(), c.Admin.Caller, wire.CreateLink{URL: "https://example.org/offer"}))
	search := func(text string) (queries.LinkList, error) {
		return c.Queries.Links(t.Context(), c.Admin.Caller, queries.LinkFilter{EverLedTo: text}, firstPage)
	}
	for text, want := range map[string]int{
		"example.org": 1, "example.org/": 1, "example.org:443": 1, "https://example.org": 1, "example.org/offer": 1,
		"https://example.org/": 0, "example.org/other": 0, "example.org?offer": 0,
	} {
		if found, err := search(text); err != nil || len(found.Items) != want {
			t.Errorf("%q finds %d links, %v; want %d", text, len(found.Items), err, want)
		}
	}
	if _, err := search(" "); err == nil {
		t.Error("a blank was accepted")
	}
}
