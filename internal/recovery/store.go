// Package recovery checks that a process's stores belong together, and repairs a log that has gone back in time.
//
// Every store beside the log carries a Label, which names the log that it serves, and most have a mark: the last event
// that they saw. A store with another log's label is never used. A mark that the log does not hold is a rewind.
package recovery

import (
	"context"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/eventstore"
)

// A Kind says what a store is for. A process has at most one store of each kind.
type Kind string

// The kinds, as messages name them.
const (
	Dashboard   Kind = "the dashboard"
	AuditTree   Kind = "the audit tree"
	SideTable   Kind = "the side table"
	Resolution  Kind = "Redis"
	ClickStream Kind = "the click stream"
	ClickStore  Kind = "the click store"
	DataFolder  Kind = "the data folder"
	Process     Kind = "this process"
)

// AllKinds lists the kinds of store that an installation can have.
func AllKinds() []Kind {
	return []Kind{Dashboard, AuditTree, SideTable, Resolution, ClickStream, ClickStore, DataFolder}
}

// A Label is a store's record of the log that it serves. It is stored as JSON.
type Label struct {
	Log domain.LogID `json:"log"`
	// Epoch is the latest in which the store was used, and Began is when that epoch began.
	Epoch domain.Epoch `json:"epoch"`
	Began time.Time    `json:"began"`
}

// labelOf gives the label of the stores that serve a log today.
func labelOf(ledger domain.Ledger) Label {
	return Label{Log: ledger.ID, Epoch: ledger.Epoch, Began: ledger.UpdatedAt}
}

func (l Label) isCurrent(ledger domain.Ledger) bool {
	return l.Log == ledger.ID && l.Epoch == ledger.Epoch
}

// Contents are what a store says of the log that it serves. The zero Contents are those of an empty store.
type Contents struct {
	Label Label
	Marks []eventstore.Mark
	// Clicked is a sample from a click store that has no label.
	Clicked []clicks.ClickedLink
	// HasAdminKey is set for a data folder in which a first start has saved its key.
	HasAdminKey bool
	// Restoring is the backup of an unfinished restore, in a side table of format version 1.
	Restoring eventstore.BackupDigest
}

func (c Contents) isEmpty() bool {
	return c.Label.Log == "" && len(c.Marks) == 0 && len(c.Clicked) == 0 && !c.HasAdminKey
}

// A Store is anything beside the log that serves one log.
type Store struct {
	Kind Kind
	// Place is its file or its flag. It is never a URL, which may hold a password.
	Place string
	// Shared means that other processes may change it, so it is checked again and again.
	Shared bool

	// inspect reads the store's contents, and changes nothing.
	// The epochs are those to look for, in a store that cannot list its own.
	inspect func(ctx context.Context, epochs []domain.Epoch) (Contents, error)
	// label writes the store's label.
	label func(ctx context.Context, label Label) error
	// saveMark is set for a store that follows no log by itself, and so has to be told its mark.
	saveMark func(label Label, at eventstore.Bookmark) error
}

func (s Store) String() string {
	if s.Place == "" {
		return string(s.Kind)
	}
	return string(s.Kind) + " (" + s.Place + ")"
}
