package queries_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/internal/testing/core"
	"linkledger/wire"
)

// teamRows are about the team Growers, of which "owner" is the only member.
func (w *world) teamRows() []access {
	const insiders, outsiders = auditors + " owner", "analyst reviewer stranger"
	name := map[string]string{"team's name": insiders}
	// Not finding a name is an answer too, and must not tell whether it exists.
	found := func(id domain.OwnerID, err error) (any, error) {
		if refusal, refused := errors.AsType[*domain.Refusal](err); refused && refusal.Kind == domain.Invalid {
			return nil, domain.ErrTeamNotFound
		}
		return id, err
	}
	return []access{
		{
			name:    "Teams",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Teams(ctx, c, firstPage) },
			allowed: everyone, shown: name,
		},
		{
			name:    "Team",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Team(ctx, c, w.team) },
			allowed: insiders, hidden: outsiders, shown: name,
		},
		{
			name: "Members",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Members(ctx, c, w.team, firstPage)
			},
			allowed: insiders, hidden: outsiders,
		},
		{
			name: "OwnTeams",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.OwnTeams(ctx, c, domain.TeamViewer)
			},
			allowed: everyone, shown: map[string]string{"team's name": "owner"},
		},
		{
			name: "TeamsOf",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.TeamsOf(ctx, c, w.ownersAccount)
			},
			allowed: insiders, shown: name,
		},
		{
			name: "OwnerName",
			read: func(ctx context.Context, _ domain.Caller) (any, error) {
				return w.OwnerName(ctx, w.team.Owner())
			},
			allowed: everyone, shown: map[string]string{"team's name": everyone},
		},
		{
			name: "FindOwner",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return found(w.FindOwner(ctx, c, "to", "growers"))
			},
			allowed: reviewers + " analyst owner", hidden: "stranger",
		},
		{
			name: "FindHeir",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				heir, err := w.FindHeir(ctx, c, "to", string(w.team))
				return found(heir.ID, err)
			},
			allowed: reviewers + " analyst owner", hidden: "stranger",
		},
		{
			name: "FindTeam",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				id, err := w.FindTeam(ctx, c, "team", string(w.team))
				return found(id.Owner(), err)
			},
			allowed: reviewers + " analyst owner", hidden: "stranger",
		},
		{
			name: "FindAccount",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.FindAccount(ctx, c, "account", string(w.ownersAccount.Name))
			},
			allowed: everyone,
		},
	}
}

func TestATeamNamedLikeAnAccountIsNeverTakenForIt(t *testing.T) {
	c := core.New(t)
	olive := c.NewAccount("Olive", domain.RoleOwner)
	rival := c.NewAccount("Rival", domain.RoleOwner)
	c.NewTeam("OLIVE", &rival)
	c.NewTeam(string(olive.Account), &rival)
	if id, err := c.Queries.FindOwner(t.Context(), c.Admin.Caller, "to", "Olive"); err == nil {
		t.Errorf("a shared name gave %s", id)
	}
	for _, text := range []string{string(olive.Account), "Olive (" + string(olive.Account) + ")"} {
		if id := must(c.Queries.FindOwner(t.Context(), c.Admin.Caller, "to", text)); id != olive.Account.Owner() {
			t.Errorf("%s gave %s", text, id)
		}
	}
}

func TestNoNameCapturesWhatIsMeantForAnother(t *testing.T) {
	c, ctx := core.New(t), t.Context()
	admin := c.Admin.Caller
	squatter := c.NewAccount("Squatter", domain.RoleOwner)
	team := c.NewTeam("Finance", &squatter)
	must(c.Commands.SetMember(ctx, squatter.APIKey, team, admin.Account, wire.SetMember{Role: "editor"}))
	heir, err := c.Queries.FindHeir(ctx, must(c.Commands.Authenticate(ctx, c.Admin.APIKey)), "to", "finance")
	if err == nil || !strings.Contains(err.Error(), "managed by Squatter") {
		t.Errorf("the bare name gives %v", err)
	}
	if confirmed := must(c.Queries.FindHeir(ctx, admin, "to", heir.String())); confirmed.ID != team.Owner() {
		t.Errorf("%s gives %s", heir, confirmed.ID)
	}

	for _, name := range []string{heir.String(), "Finance\u200b", "\u202eecnaniF"} {
		if _, err := c.Commands.CreateTeam(ctx, squatter.APIKey, wire.NameTeam{Name: name}); err == nil {
			t.Errorf("a team was named %q", name)
		}
	}
	c.NewAccount("Sam (admin)", domain.RoleOwner)
	if id, err := c.Queries.FindAccount(ctx, admin, "account", "Sam (admin)"); err == nil {
		t.Errorf("a name that ends in another's ID gave %s", id)
	}
}
