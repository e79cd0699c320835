package queries_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"linkledger/wire"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/core"
	"linkledger/queries"
)

var firstPage = queries.Paging{Limit: 1000}

// A world is a service with something of every kind in it.
type world struct {
	*queries.Service
	callers map[string]domain.Caller
	// markers are the values that an answer may have to withhold, by name. Each is found nowhere else.
	markers map[string]string

	ownersAccount    domain.Account
	reportOnOwn      domain.ReportID
	sweep            domain.SweepID
	webhook          domain.WebhookID
	team             domain.TeamID
	beforePurge, end time.Time
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newWorld(t *testing.T) *world {
	t.Helper()
	c, ctx := core.New(t), t.Context()
	admin := c.Admin.Caller
	olive := c.NewAccount("Olive", domain.RoleOwner)
	team := c.NewTeam("Growers", &olive)
	owner := olive.Caller
	insider := c.NewAccount("Ines", domain.RoleOwner, domain.RoleReviewer, domain.RoleAuditor).Caller
	w := &world{Service: c.Queries, team: team, callers: map[string]domain.Caller{
		"admin":    admin,
		"owner":    owner,
		"insider":  insider,
		"stranger": c.NewAccount("Sam", domain.RoleOwner).Caller,
		"reviewer": c.NewAccount("Rita", domain.RoleReviewer).Caller,
		"auditor":  c.NewAccount("Audrey", domain.RoleAuditor).Caller,
		"analyst":  c.NewAccount("Anna", domain.RoleAnalyst).Caller,
	}}

	must(c.Commands.Create(ctx, owner, wire.CreateLink{
		Alias:    "gone",
		URL:      "https://example.org/purged-url",
		Password: "open sesame",
		// Whoever may not see the URL must not see these either, so they hold its marker.
		Behaviour: wire.Behaviour{
			FallbackURL: "https://example.org/purged-url/fallback",
			Targets:     []wire.Target{{When: domain.TraitsText{OS: "ios"}, URL: "https://example.org/purged-url/ios"}},
		},
	}))
	listed := wire.EditShortDomain{Hosts: wire.Set([]string{"bolt.example"})}
	listed.Accounts = wire.Set([]string{string(team)})
	must(c.Commands.AddShortDomain(ctx, admin, wire.AddShortDomain{Name: "bolt", EditShortDomain: listed}))
	w.beforePurge = must(eventstore.LoadLink(ctx, c.Log, "gone")).UpdatedAt
	must(c.Commands.Delete(ctx, owner, commands.Change{Code: "gone"}))
	must(c.Commands.Purge(ctx, owner, commands.Change{Code: "gone"}))
	disputeLink(t, c, owner, "plain")
	w.reportOnOwn = disputeLink(t, c, insider, "own")

	click := clicks.Click{ID: uuid.Must(uuid.NewV7()), Code: "plain", Owner: owner.Account.Owner(), Time: time.Now()}
	click.ReferrerHost = "referrer.example"
	must(c.Clicks.Add(ctx, []clicks.Click{click}))
	key := must(c.Commands.AddKey(ctx, c.Admin.APIKey, owner.Account, wire.AddKey{Label: "the key's label"}))
	must(c.Commands.EditAccount(ctx, c.Admin.APIKey, owner.Account, wire.EditAccount{Email: wire.Set(ownersEmail)}))
	w.ownersAccount = must(eventstore.LoadAccount(ctx, c.Log, owner.Account))
	hook := must(c.Commands.AddWebhook(ctx, admin, wire.AddWebhook{URL: "https://hooks.example/webhook-token"}))
	must(c.Commands.RotateWebhookSecret(ctx, admin, hook.WebhookID, ""))
	w.webhook = must(c.Commands.AddWebhook(ctx, owner, wire.AddWebhook{URL: "https://hooks.example/owners"})).WebhookID
	target := domain.SweepTarget{Domain: "swept.example"}
	w.sweep = must(c.Commands.StartSweep(ctx, admin, target, "Spam", commands.BlockLink{Note: "of the sweep"})).SweepID
	must(c.Commands.AddRule(ctx, admin, "listed.example", "", "Spam"))
	must(c.Signer.ChangeKey(ctx, c.Admin.APIKey, "", "why the key changed"))
	w.end = time.Now().Add(time.Hour)

	w.markers = map[string]string{
		"plain URL":       "example.org/plain",
		"own URL":         "example.org/own",
		"purged URL":      "example.org/purged-url",
		"note":            "the private note",
		"report":          "the reporter's statement",
		"report ID":       string(w.reportOnOwn),
		"contact":         "reporter@example.net",
		"email":           ownersEmail,
		"appeal":          "the owner's statement",
		"referrer":        "referrer.example",
		"click total":     "map[plain:1]",
		"visit count":     "map[plain:7]",
		"password hash":   "$2a$",
		"listed team":     "Accounts:[" + string(team),
		"key label":       "the key's label",
		"key hash":        string(key.Key.Hash()),
		"webhook URL":     "webhook-token",
		"webhook secret":  "whsec_",
		"owner's webhook": "hooks.example/owners",
		"team's name":     "Growers",
		"sweep note":      "of the sweep",
		"key change":      "why the key changed",
	}
	return w
}

// disputeLink makes a link that has been blocked, reported and appealed for.
func disputeLink(t *testing.T, c *core.Core, owner domain.Caller, code domain.Code) domain.ReportID {
	t.Helper()
	ctx := t.Context()
	link := wire.CreateLink{Alias: string(code), URL: "https://example.org/" + string(code)}
	must(c.Commands.Create(ctx, owner, link))
	change := commands.Change{Code: code, Reason: "Phishing"}
	must(c.Commands.Block(ctx, c.Admin.Caller, change, commands.BlockLink{Note: "the private note"}))
	report := must(c.Commands.FileReport(ctx, code, commands.FileReport{
		Reason: "the reporter's statement", Contact: "reporter@example.net",
	}))
	must(c.Commands.FileAppeal(ctx, owner, code, "", "the owner's statement"))
	return report.ID
}

func (w *world) idOf(name string) string { return string(w.callers[name].Account) }

// spellOut gives an answer in two forms, since JSON leaves private fields out and %+v shows raw JSON as numbers.
func spellOut(t *testing.T, answer any) string {
	t.Helper()
	encoded, err := json.Marshal(answer)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%+v %s", answer, encoded)
}

// readSingles reads all that a query of single clicks found.
func readSingles(ctx context.Context, found queries.SingleClicks, err error) ([]clicks.Click, error) {
	if err != nil {
		return nil, err
	}
	var all []clicks.Click
	err = found.Read(ctx, func(page []clicks.Click) error {
		all = append(all, page...)
		return nil
	})
	return all, err
}
