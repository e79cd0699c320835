package queries

import (
	"context"
	"fmt"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A changeScope says whose links a client follows. The zero changeScope is everyone's.
type changeScope struct {
	// owner is the one that the client named, or else the caller.
	owner domain.OwnerID
	// teams are the caller's, in order, if the client named no owner.
	teams []domain.OwnerID
}

// changeScope refuses an owner whose links the caller cannot see, since an empty answer would pass for "no change".
func (s *Service) changeScope(ctx context.Context, caller domain.Caller, ownerText string) (changeScope, error) {
	if ownerText != "" {
		owner, err := s.FindOwner(ctx, caller, "owner", ownerText)
		if _, visible := visibleOwner(caller, owner); err == nil && !visible {
			err = domain.InvalidValue("owner", "must be you, or a team of yours")
		}
		return changeScope{owner: owner}, err
	}
	if caller.SeesEveryLink() {
		return changeScope{}, nil
	}
	scope := changeScope{owner: caller.Account.Owner()}
	for _, team := range caller.Teams.Teams() {
		scope.teams = append(scope.teams, team.Owner())
	}
	return scope, nil
}

func (c changeScope) isEveryLink() bool { return c.owner == "" }

// owners gives none for the scope of every link.
func (c changeScope) owners() []domain.OwnerID {
	if c.isEveryLink() {
		return nil
	}
	return append([]domain.OwnerID{c.owner}, c.teams...)
}

func (c changeScope) covers(owner domain.OwnerID) bool {
	return c.isEveryLink() || owner == c.owner || slices.Contains(c.teams, owner)
}

// digest is the same for two scopes only if they have the same events up to a position. began has the position of each
// team's first event. So a cursor outlasts joining or leaving a team, unless the team had links before that cursor.
func (c changeScope) digest(began map[domain.OwnerID]eventstore.Position, through eventstore.Position) shortHash {
	hasNotBegun := func(team domain.OwnerID) bool {
		first, found := began[team]
		return !found || through.Before(first)
	}
	teams := slices.DeleteFunc(slices.Clone(c.teams), hasNotBegun)
	return shortHashOf(fmt.Appendf(nil, "%q %q", c.owner, teams))
}

// listingIn is a digest of what decides which links a client can list, other than their events.
func (c changeScope) listingIn(epoch domain.Epoch) shortHash {
	return shortHashOf(fmt.Appendf(nil, "%q %q", epoch, c.teams))
}
