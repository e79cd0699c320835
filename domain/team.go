package domain

import (
	"regexp"
	"strings"
	"time"
	"unicode"
)

type (
	// A TeamID names a team for good.
	TeamID string
	// A TeamName is what people call a team. It need not be unique.
	TeamName string
)

// teamIDPrefix cannot begin an account's ID, which is hexadecimal.
const teamIDPrefix = "team"

// NewTeamID makes a team's ID from 16 random hexadecimal digits.
func NewTeamID(random string) TeamID { return TeamID(teamIDPrefix + random) }

// ParseTeamID reads the ID of a team that may exist.
func ParseTeamID(text string) (TeamID, bool) { return OwnerID(text).Team() }

// endsLikeTeamID matches a name that could pass for the way in which another team is told from its namesakes.
var endsLikeTeamID = regexp.MustCompile(`(?i)\(team[0-9a-f]{8,}\)$`)

// ParseTeamName checks a team's name. Any owner can choose one, so it must not hide how it differs from another.
func ParseTeamName(text string) (TeamName, error) {
	name, err := ParseAccountName(text)
	if strings.ContainsFunc(string(name), hidesInName) || endsLikeTeamID.MatchString(string(name)) {
		return "", InvalidValue("name", "must not hold invisible characters, or end in a team's ID")
	}
	return TeamName(name), err
}

// hidesInName reports whether a character is invisible and is none of those that some scripts and emoji need.
func hidesInName(r rune) bool {
	return isInvisible(r) && !unicode.In(r, unicode.Join_Control, unicode.Variation_Selector)
}

// TeamCreated makes a team. Who belongs to it is in each member's own stream.
type TeamCreated struct {
	TeamID TeamID   `json:"teamId"`
	Name   TeamName `json:"name"`
	Reason Reason   `json:"reason,omitempty"`
}

// TeamRenamed replaces a team's name.
type TeamRenamed struct {
	Name   TeamName `json:"name"`
	Reason Reason   `json:"reason,omitempty"`
}

func (TeamCreated) Type() EventType { return "TeamCreated" }
func (TeamRenamed) Type() EventType { return "TeamRenamed" }

// A Team is the state that a team's events add up to. The zero Team does not exist.
type Team struct {
	ID        TeamID    `json:"id"`
	Name      TeamName  `json:"name"`
	CreatedAt time.Time `json:"createdAt"`
	Revision  Revision  `json:"revision"`
	UpdatedAt time.Time `json:"updatedAt"`
}

// ErrTeamNotFound refuses a team that does not exist, or that the caller cannot see.
var ErrTeamNotFound = &Refusal{Kind: NotFound, Cause: "team-not-found", Message: "there is no such team"}

// Exists reports whether the team was ever created.
func (t Team) Exists() bool { return t.ID != "" }

// Evolve applies a recorded event.
func (t Team) Evolve(fact Fact) Team {
	switch e := fact.Event.(type) {
	case TeamCreated:
		t = Team{ID: e.TeamID, Name: e.Name, CreatedAt: fact.At}
	case TeamRenamed:
		t.Name = e.Name
	}
	t.Revision, t.UpdatedAt = fact.Revision, fact.At
	return t
}

// Rename replaces the name.
func (t Team) Rename(name TeamName, reason Reason) ([]Event, error) {
	switch {
	case !t.Exists():
		return nil, ErrTeamNotFound
	case name == t.Name:
		return nil, nil
	}
	return []Event{TeamRenamed{Name: name, Reason: reason}}, nil
}

// Recover repairs the team from a state that a read model knows and the log has lost. It is safe to repeat.
func (t Team) Recover(known Team) Repair {
	var repair Repair
	if !t.Exists() {
		repair.add(RemedyBroughtBack, []Event{TeamCreated{TeamID: known.ID, Name: known.Name, Reason: reasonLost}})
	}
	repair.note(t.Exists() && t.Name != known.Name, RemedyChangesLost)
	return repair
}
