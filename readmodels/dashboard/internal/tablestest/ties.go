package tablestest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
)

const sales domain.TeamID = "team0123456789abcdef"

// tiesAgree gives links random pasts, and compares each query with the domain's own rule.
func tiesAgree(t *testing.T, f *fixture) {
	random := rand.New(rand.NewPCG(1, 18)) //nolint:gosec // A test must be repeatable.
	owners := []domain.OwnerID{"ada", "ben", "cy", sales.Owner()}
	anyOf := func(owners []domain.OwnerID) domain.OwnerID { return owners[random.IntN(len(owners))] }
	var codes []domain.Code
	for i := range 60 {
		created := testlog.Created(domain.Code(fmt.Sprint("link", i)))
		created.Owner = anyOf(owners)
		created.Custom = i%3 == 0
		if created.Owner.IsTeam() {
			created.Author = domain.AccountID(anyOf(owners[:3]))
		}
		f.log.Write(created.Code, created, testlog.Blocked())
		codes = append(codes, created.Code)
	}
	ben := []domain.AccountID{"ben"}
	for i := range 80 {
		code := codes[random.IntN(len(codes))]
		owner := f.load(code).Owner
		f.log.Write(code, pick(random, []domain.Event{
			domain.LinkTransferred{From: owner, To: anyOf(owners), ByAdmin: true},
			domain.LinkTransferred{From: owner, To: anyOf(owners), ByAdmin: true},
			domain.LinkOwnershipRecovered{Owner: owner, Editors: []domain.AccountID{"cy"}},
			domain.LinkOwnershipRecovered{Owner: owner, Editors: ben, Retargeters: ben},
			domain.LinkPurged{},
		}))
		if i%20 == 0 {
			f.catchUp()
		}
	}
	f.catchUp()
	var links []domain.Link
	for _, code := range codes {
		links = append(links, f.load(code))
	}
	for _, owner := range owners {
		f.compareTies(t, owner, links)
	}
}

func (f *fixture) load(code domain.Code) domain.Link {
	f.t.Helper()
	link, err := eventstore.LoadLink(f.t.Context(), f.log, code)
	f.check(err)
	return link
}

func (f *fixture) compareTies(t *testing.T, owner domain.OwnerID, links []domain.Link) {
	queries, account := dashboard.NewQueries(f.tables, f.log), domain.AccountID(owner)
	matching := func(rule func(domain.Link) bool) []domain.Code {
		return codesOf(slices.DeleteFunc(slices.Clone(links), func(link domain.Link) bool { return !rule(link) }))
	}
	expect := func(what string, got []domain.Code, rule func(domain.Link) bool) {
		want := matching(rule)
		if len(want) == 0 || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s of %s: got %v, want %v", what, owner, got, want)
		}
	}
	listed := func(filter dashboard.Filter) []domain.Code { return codesOf(f.page(filter, "", 100).Items) }
	owns := func(link domain.Link) bool { return link.Owner == owner }
	target := domain.SweepTarget{Account: owner}
	expect("the links", listed(dashboard.Filter{Owner: owner}), owns)
	expect("a sweep", listed(dashboard.FilterOf(target)), target.Covers)
	expect("own links", listed(dashboard.Filter{OwnLinksOf: account}), func(link domain.Link) bool {
		return link.IsOwnLinkOf(account)
	})

	moved, err := queries.MovedLinks(t.Context(), owner)
	f.check(err)
	expect("gains", moved.Gained, func(link domain.Link) bool { return owns(link) && len(link.FormerOwners) > 0 })
	expect("losses", moved.Lost, func(link domain.Link) bool { return !owns(link) && link.EverOwnedBy(owner) })

	notices, err := queries.Notices(t.Context(), owner, "", 100)
	f.check(err)
	var told []domain.Code
	for _, notice := range notices.Items {
		told = append(told, notice.Code)
	}
	expect("notices", told, owns)
	expect("the past", f.everOwned(owner), func(link domain.Link) bool { return link.EverOwnedBy(owner) })

	if owner.IsTeam() {
		return
	}
	charged := func(link domain.Link) bool { return link.Creator() == owner && !link.Purged }
	aliases := matching(func(link domain.Link) bool { return charged(link) && link.Custom })
	gotLinks, gotAliases, err := queries.Usage(t.Context(), account)
	if err != nil || gotLinks != len(matching(charged)) || gotAliases != len(aliases) {
		t.Errorf("%s uses %d and %d, %v; want %d and %d",
			owner, gotLinks, gotAliases, err, len(matching(charged)), len(aliases))
	}
}

// everOwned reads the list of an owner's past in short pages.
func (f *fixture) everOwned(owner domain.OwnerID) (codes []domain.Code) {
	queries := dashboard.NewQueries(f.tables, f.log)
	for cursor := ""; ; {
		page, err := queries.LinksOwnedAt(f.t.Context(), owner, time.Now().Add(time.Hour), cursor, 4)
		f.check(err)
		for _, link := range page.Items {
			codes = append(codes, link.Code)
		}
		if cursor = page.Next; cursor == "" {
			return codes
		}
	}
}

func teams(t *testing.T, f *fixture) {
	open := func(id domain.AccountID, name domain.AccountName, events ...domain.Event) {
		created := domain.AccountCreated{AccountID: id, Profile: domain.Profile{Name: name}}
		f.log.WriteStream(eventstore.AccountStream(id), append([]domain.Event{created}, events...)...)
	}
	manages := domain.TeamRoleSet{TeamID: sales, Role: domain.TeamManager}
	f.log.WriteStream(eventstore.TeamStream(sales), domain.TeamCreated{TeamID: sales, Name: "Sales"})
	open("ada", "Åsa", manages)
	open("ben", "Ben", manages, domain.AccountDeactivated{Reason: "left"})
	open("cy", "Cy 100%", manages, domain.TeamLeft{TeamID: sales})
	open("fake", domain.AccountName(`"`+sales+`":"manager"`))
	f.catchUp()
	f.log.WriteStream(eventstore.TeamStream(sales), domain.TeamRenamed{Name: "ÅSA"})
	f.catchUp()

	queries := dashboard.NewQueries(f.tables, f.log)
	members, err := queries.Members(t.Context(), sales, "", 10)
	f.check(err)
	managers, err := queries.Managers(t.Context(), sales)
	f.check(err)
	named, err := queries.OwnersNamed(t.Context(), "åsa")
	f.check(err)
	found, err := queries.Accounts(t.Context(), "%", "", 10)
	f.check(err)
	needed, err := queries.NeedsManager(t.Context(), sales, "ada")
	f.check(err)
	got := fmt.Sprint(len(members.Items), managers, len(named), len(found.Items), needed)
	if got != "2 [ada] 2 1 true" {
		t.Errorf("the members, managers, namesakes, matches and need of a manager are %s", got)
	}
}
