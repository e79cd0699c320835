package extremes

import (
	"context"
	"math"
	"slices"
	"testing"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/internal/testing/core"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

// A driver runs the commands with every field at its limit. They must all be accepted, or they would prove nothing.
type driver struct {
	values
	*core.Core
	t     *testing.T
	owner core.Account
}

func (d driver) accepted(_ any, err error) {
	d.t.Helper()
	d.check(err)
}

func (d driver) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatalf("round %d: %v", d.round, err)
	}
}

func (d driver) reason() string { return d.lines(1000) }

func (d driver) change(code domain.Code) commands.Change {
	return commands.Change{Code: code, Reason: d.reason()}
}

func (d driver) block() commands.BlockLink {
	return commands.BlockLink{Ground: inTurn(d.values, "law", "policy"), Note: d.lines(4000)}
}

func (d driver) destination() string { return d.url(d.host(domain.MaxHostBytes)) }

func (d driver) runEveryCommand() {
	d.owner = d.NewAccount(d.text(100), domain.RoleOwner)
	code := d.create()
	d.moderate(code)
	d.manage(code)
	d.moderate(d.storeLongHost())
	d.importLinks()
	d.administer()
}

func (d driver) create() domain.Code {
	input := wire.CreateLink{
		URL: d.destination(), Title: d.text(512), Tags: d.tags(), ExpiresAt: d.future(), Reason: d.reason(),
		ReuseExisting: true, IdempotencyKey: d.from(alphanumerics, 255),
	}
	d.accepted(d.Commands.Create(d.t.Context(), d.owner.Caller, input))
	// This one is short enough for its words to be indexed.
	short := wire.CreateLink{URL: "https://example.org/%00%FF", Title: d.text(150), Tags: []string{d.text(64)}}
	d.accepted(d.Commands.Create(d.t.Context(), d.owner.Caller, short))
	input.Alias, input.IdempotencyKey = d.from(alphanumerics, 64), ""
	created, err := d.Commands.Create(d.t.Context(), d.owner.Caller, input)
	d.check(err)
	return created.Link.Code
}

// storeLongHost writes a link that an earlier release accepted.
func (d driver) storeLongHost() domain.Code {
	created := testlog.Created(domain.Code(d.from(alphanumerics, 20)))
	created.Owner = d.owner.Account.Owner()
	created.URL = domain.Destination(d.url(d.host(inTurn(d.values, 3000, 8000))))
	d.Log.Write(created.Code, created)
	return created.Code
}

func (d driver) manage(code domain.Code) {
	ctx, s := d.t.Context(), d.Commands
	d.accepted(s.Edit(ctx, d.owner.Caller, d.change(code), wire.LinkChanges{
		URL: wire.Set(d.destination()), ExpiresAt: wire.Set(d.future().AddDate(0, 0, -1)),
		Title: wire.Set(d.text(512)), Tags: wire.Set(d.tags()),
	}))
	d.accepted(s.Disable(ctx, d.owner.Caller, d.change(code)))
	d.accepted(s.Enable(ctx, d.owner.Caller, d.change(code)))
	d.accepted(s.Delete(ctx, d.owner.Caller, d.change(code)))
	d.accepted(s.Restore(ctx, d.owner.Caller, d.change(code)))
	d.accepted(s.Delete(ctx, d.owner.Caller, d.change(code)))
	d.accepted(s.Purge(ctx, d.owner.Caller, d.change(code)))
}

func (d driver) moderate(code domain.Code) {
	ctx, s, admin := d.t.Context(), d.Commands, d.Admin.Caller
	report, err := s.FileReport(ctx, code, commands.FileReport{Reason: d.lines(4000), Contact: d.text(512)})
	d.check(err)
	decision := commands.DecideReport{Outcome: string(domain.ReportBlocked), Reason: d.reason(), BlockLink: d.block()}
	d.accepted(s.DecideReport(ctx, admin, report.ID, decision))
	d.accepted(s.EraseContact(ctx, admin, report.ID, d.reason()))
	appealed, err := s.FileAppeal(ctx, d.owner.Caller, code, "", d.lines(4000))
	d.check(err)
	d.accepted(s.DecideAppeal(ctx, admin, appealed.Appeal.ID, wire.DecideAppeal{Outcome: "upheld", Reason: d.reason()}))
	link, err := s.Block(ctx, admin, d.change(code), d.block())
	d.check(err)
	finding := domain.Finding{
		Evidence: domain.HashedEvidence("feed", string(link.URL)), Reason: domain.Reason(d.reason()),
		Source: domain.SourceScanner, Blocks: true,
	}
	d.check(s.Flag(ctx, code, link.URL, finding))
	d.accepted(s.Unblock(ctx, admin, d.change(code), domain.BlockChoice{All: true}))
}

func (d driver) importLinks() {
	old := wire.ImportLink{
		Code: d.from(alphanumerics, 100), URL: d.destination(), Title: d.text(512), Tags: d.tags(),
		CreatedAt: d.past(), ExpiresAt: d.past(), Clicks: d.count(),
	}
	closed := wire.ImportLink{
		Occurrence: math.MaxInt, URL: d.destination(), CreatedAt: d.past(), ExpiresAt: d.future(),
		Permanent: true, Protected: true, Deleted: true, Restrictions: []string{"visit-limit"},
		Blocks: slices.Repeat([]wire.ImportBlock{{Reason: d.reason(), Ground: "law"}}, 32),
	}
	purged := wire.ImportLink{Code: d.from(alphanumerics, 100), Purged: true, ExpiresAt: d.past()}
	options := wire.ImportOptions{Reason: d.reason()}
	results, err := d.Commands.Import(d.t.Context(), d.Admin.Caller, options, []wire.ImportLink{old, closed, purged})
	d.check(err)
	for _, result := range results {
		d.check(result.Err)
		d.accepted(d.Commands.ExpireOrPurge(d.t.Context(), result.Code))
	}
}

func (d driver) administer() {
	ctx, s, admin, key, id := d.t.Context(), d.Commands, d.Admin.Caller, d.Admin.APIKey, d.owner.Account
	request := commands.Request{Account: admin.Account, Key: d.from(alphanumerics, 255), Payload: []byte(d.reason())}
	d.accepted(s.Once(ctx, request, func(ctx context.Context) error {
		_, err := s.EditAccount(ctx, key, id, wire.EditAccount{
			Name: wire.Set(d.text(100)), Tier: wire.Set(d.from(alphanumerics, 32)), Reason: d.reason(),
		})
		return err
	}))
	added, err := s.AddKey(ctx, key, id, wire.AddKey{Label: d.text(100), Reason: d.reason()})
	d.check(err)
	d.accepted(s.RevokeKey(ctx, key, id, added.ID, d.reason()))
	d.accepted(s.Suspend(ctx, key, id, d.reason()))
	d.accepted(s.Reinstate(ctx, key, id, d.reason()))

	d.accepted(s.AddRule(ctx, admin, d.host(domain.MaxHostBytes), "", d.reason()))
	rule, err := s.AddRule(ctx, admin, "", d.destination(), d.reason())
	d.check(err)
	d.accepted(s.RemoveRule(ctx, admin, rule.RuleID, d.reason()))
	hook, err := s.AddWebhook(ctx, admin, wire.AddWebhook{URL: d.url(d.host(3000)), Reason: d.reason()})
	d.check(err)
	d.accepted(s.RotateWebhookSecret(ctx, admin, hook.WebhookID, d.reason()))
	d.accepted(s.RemoveWebhook(ctx, admin, hook.WebhookID, d.reason()))
	d.check(s.AcknowledgeBreak(ctx, key, d.lines(4000), d.reason()))

	target := domain.SweepTarget{Domain: domain.Domain(d.host(domain.MaxHostBytes))}
	sweep, err := s.StartSweep(ctx, admin, target, d.reason(), d.block())
	d.check(err)
	d.accepted(s.UndoSweep(ctx, admin, sweep.SweepID, d.reason()))
}
