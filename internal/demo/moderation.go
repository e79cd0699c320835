package demo

import (
	"context"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
)

// moderation leaves something in each of a reviewer's queues, and a block that the sample owner can still appeal
// against.
func (s *seeder) moderation() []step {
	return []step{
		{19.3, s.block("launch", "reported as phishing", "the form asks for an email address")},
		{19.1, s.unblock("launch", "blocked by mistake; the form is the owner's own waiting list")},

		{13.4, s.sweep("prize-draw.example", "a fake prize draw", "prize", "voucher")},

		{3.6, s.block("installer", "the download was reported as malware", "one virus scanner of many flags the file")},
		{2.4, s.appeal("installer",
			"this is our own signed installer. The warning was a false alarm, which its vendor has withdrawn.")},
		{1.3, s.block("giveaway",
			"a competition with no published terms", "it can be lifted once the terms are on the page")},

		{1.8, s.listDomain("bad-downloads.example", "the site spreads malware", "free-player")},

		{2.9, s.report("parcel-fee", domain.CategoryPhishing,
			"a text message sent me here to pay for a parcel that I never ordered.", "sample-reporter@example.org")},
		{0.7, s.report("parcel-fee", domain.CategoryPhishing,
			"the page imitates a courier and asks for card details.", "")},
		{0.1, s.report("discounts", domain.CategorySpam, "this link is posted as spam all over our forum.", "")},
	}
}

func (s *seeder) block(name linkName, reason, note string) action {
	return func(ctx context.Context) error {
		block := commands.BlockLink{Note: marked(note)}
		return errorOf(s.commands.Block(ctx, s.callers[reviewer], s.change(name, reason), block))
	}
}

func (s *seeder) unblock(name linkName, reason string) action {
	return func(ctx context.Context) error {
		return errorOf(s.commands.Unblock(ctx, s.callers[reviewer], s.change(name, reason), domain.BlockChoice{}))
	}
}

func (s *seeder) appeal(name linkName, statement string) action {
	return func(ctx context.Context) error {
		return errorOf(s.commands.FileAppeal(ctx, s.callers[owner], s.codes[name], "", marked(statement)))
	}
}

func (s *seeder) report(name linkName, category domain.ReportCategory, statement, contact string) action {
	report := commands.FileReport{Reason: marked(statement), Category: string(category), Contact: contact}
	return func(ctx context.Context) error {
		return errorOf(s.commands.FileReport(ctx, s.codes[name], report))
	}
}

// listDomain adds a rule, and flags a link to that domain as the scanner's next pass would.
func (s *seeder) listDomain(host, reason string, name linkName) action {
	return func(ctx context.Context) error {
		rule, err := s.commands.AddRule(ctx, s.callers[reviewer], host, "", marked(reason))
		if err != nil {
			return err
		}
		link, err := eventstore.LoadLink(ctx, s.log, s.codes[name])
		for _, finding := range (domain.Rules{List: []domain.Rule{rule}}).Match(link.URL) {
			err = s.commands.Flag(ctx, link.Code, link.URL, finding)
		}
		return err
	}
}

// sweep also does the worker's part, which would otherwise be dated today.
func (s *seeder) sweep(host domain.Domain, reason string, names ...linkName) action {
	return func(ctx context.Context) error {
		var codes []domain.Code
		for _, name := range names {
			codes = append(codes, s.codes[name])
		}
		target := domain.SweepTarget{Domain: host}
		sweep, err := s.commands.StartSweep(ctx, s.callers[reviewer], target, marked(reason), commands.BlockLink{})
		if err != nil {
			return err
		}
		if sweep, err = s.commands.ClaimForSweep(ctx, sweep, codes); err != nil {
			return err
		}
		err = s.commands.SweepLinks(ctx, sweep, codes)
		for err == nil && !sweep.Settled {
			sweep, err = s.commands.AdvanceSweep(ctx, sweep)
		}
		return err
	}
}
