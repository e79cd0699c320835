package demo

import (
	"context"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/wire"
)

// changes are what became of the sample owner's links, apart from moderation.
func (s *seeder) changes() []step {
	return []step{
		{27.1, s.retarget("launch", "the waiting list is open", "https://www.example.com/waiting-list")},
		{12.1, s.retarget("launch", "launch day", "https://www.example.com/launch?utm_campaign=launch")},
		{11.9, s.edit("launch", "it is no longer a teaser", wire.LinkChanges{
			Title: wire.Set(marked("Launch announcement")),
			Tags:  wire.Set([]string{"sample", "campaign", "product"}),
		})},
		{18.8, s.retarget("pricing", "the page has moved", "https://www.example.com/plans")},
		{8.3, func(ctx context.Context) error { return errorOf(s.commands.ExpireOrPurge(ctx, s.codes["early-bird"])) }},
		{6.8, s.asOwner(s.commands.Delete, "old-brochure", "replaced by the handbook")},
		{4.9, s.asOwner(s.commands.Disable, "survey", "we have enough answers")},
	}
}

func (s *seeder) change(name linkName, reason string) commands.Change {
	return commands.Change{Code: s.codes[name], Reason: marked(reason)}
}

func (s *seeder) edit(name linkName, reason string, edit wire.LinkChanges) action {
	return func(ctx context.Context) error {
		return errorOf(s.commands.Edit(ctx, s.callers[owner], s.change(name, reason), edit))
	}
}

func (s *seeder) retarget(name linkName, reason, url string) action {
	return s.edit(name, reason, wire.LinkChanges{URL: wire.Set(url)})
}

func (s *seeder) asOwner(
	command func(context.Context, domain.Caller, commands.Change) (domain.Link, error), name linkName, reason string,
) action {
	return func(ctx context.Context) error {
		return errorOf(command(ctx, s.callers[owner], s.change(name, reason)))
	}
}
