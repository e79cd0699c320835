package domain

import (
	"cmp"
	"slices"
	"time"
)

// HoldPlaced is what LinkHeld and AccountHeld say. Its reason is a note, so that the owner cannot read it.
type HoldPlaced struct {
	By   AccountID `json:"by"`
	Note Note      `json:"-"`
}

// HoldsReleased is what LinkReleased and AccountReleased say.
type HoldsReleased struct {
	// PlacedBy names the holds by who placed them.
	PlacedBy []AccountID `json:"placedBy"`
	Note     Note        `json:"-"`
}

type (
	// LinkHeld keeps a link from being purged or erased.
	LinkHeld HoldPlaced
	// LinkReleased ends some of a link's holds.
	LinkReleased HoldsReleased
	// AccountHeld holds every link that is or becomes the account's own.
	AccountHeld HoldPlaced
	// AccountReleased ends some of an account's holds.
	AccountReleased HoldsReleased
)

func (LinkHeld) Type() EventType        { return "LinkHeld" }
func (LinkReleased) Type() EventType    { return "LinkReleased" }
func (AccountHeld) Type() EventType     { return "AccountHeld" }
func (AccountReleased) Type() EventType { return "AccountReleased" }

// ChangesHolds reports whether events of the type place or release a hold.
func (t EventType) ChangesHolds() bool {
	return t == LinkHeld{}.Type() || t == LinkReleased{}.Type() || t == AccountHeld{}.Type() ||
		t == AccountReleased{}.Type()
}

// A Hold is one reviewer's order to keep a link, or an account's links.
type Hold struct {
	By   AccountID `json:"by"`
	At   time.Time `json:"at"`
	Note Note      `json:"-"` // stays out of read models
}

// A ListedHold is a hold with what it is on: a link or an account.
type ListedHold struct {
	Code    Code      `json:"code,omitempty"`
	Account AccountID `json:"account,omitempty"`
	Hold
}

// Holds are those that stand on one link or account. Each reviewer has their own, so that the end of one matter does
// not end another's.
type Holds []Hold

// Refusals to do with holds.
var (
	ErrLinkHeld = &Refusal{
		Kind:    Conflict,
		Cause:   "link-held",
		Message: "the link is on hold, so nothing of it can be purged or erased until that is released",
	}
	ErrHoldAmbiguous = &Refusal{
		Kind:    Conflict,
		Cause:   "hold-ambiguous",
		Field:   "placedBy",
		Message: "there are several holds",
	}
	ErrOthersHold = &Refusal{
		Kind:    Forbidden,
		Cause:   "others-hold",
		Message: "only whoever placed a hold, or an admin, can release it",
	}
)

// ParseHoldReason checks the reason for placing or releasing a hold, which must be given.
func ParseHoldReason(text string) (Note, error) {
	note, err := parseText[Note]("reason", text, maxNoteLength, manyLines)
	if err == nil && note == "" {
		return "", required("reason")
	}
	return note, err
}

// PlacedBy gives an account's hold, if it has one.
func (h Holds) PlacedBy(by AccountID) (Hold, bool) {
	return find(h, func(hold Hold) bool { return hold.By == by })
}

func (h Holds) with(placed HoldPlaced, at time.Time) Holds {
	return append(slices.Clip(h), Hold{By: placed.By, At: at, Note: placed.Note})
}

func (h Holds) without(released HoldsReleased) Holds {
	var left Holds
	for _, hold := range h {
		if !slices.Contains(released.PlacedBy, hold.By) {
			left = append(left, hold)
		}
	}
	return left
}

// place gives the event, unless its reviewer has a hold already.
func (h Holds) place(placed HoldPlaced, event Event) ([]Event, error) {
	standing, found := h.PlacedBy(placed.By)
	if !found {
		return []Event{event}, nil
	}
	if standing.Note == placed.Note {
		return nil, nil
	}
	// The first reason is not quoted, since a refusal is not private.
	first := Act{By: Actor{Kind: ActorAccount, ID: string(standing.By)}, At: standing.At}
	return nil, &RepeatError{First: first, done: "a hold was already placed", refusal: ErrNothingToDo}
}

// toRelease picks the hold that a release ends: that of placedBy if it is given, and otherwise the caller's own, or for
// an admin the only one. It never guesses among several, since they may be for different matters.
func (h Holds) toRelease(by Caller, placedBy AccountID) (ending AccountID, err error) {
	isAdmin := by.Has(RoleAdmin)
	if placedBy == "" && isAdmin && len(h) > 1 {
		return "", h.ambiguous()
	}
	if placedBy == "" && isAdmin && len(h) == 1 {
		return h[0].By, nil
	}
	wanted := cmp.Or(placedBy, by.Account)
	_, found := h.PlacedBy(wanted)
	switch {
	case !found && (placedBy != "" || len(h) == 0):
		return "", nil
	case !found || (wanted != by.Account && !isAdmin):
		return "", ErrOthersHold
	}
	return wanted, nil
}

func (h Holds) ambiguous() *Refusal {
	placers := make([]AccountID, len(h))
	for i, hold := range h {
		placers[i] = hold.By
	}
	refusal := *ErrHoldAmbiguous
	refusal.Message = "there are several holds, so name whose to release: " + joined(placers, " or ")
	return &refusal
}

// lostFrom gives those of a known state's holds that these lack. No read model has their notes.
func (h Holds) lostFrom(known Holds) []HoldPlaced {
	var lost []HoldPlaced
	for _, hold := range known {
		if _, found := h.PlacedBy(hold.By); !found {
			lost = append(lost, HoldPlaced{By: hold.By, Note: Note(reasonLost)})
		}
	}
	return lost
}

// Hold places a hold. A purged link can have one, since the log still has its destinations.
func (l Link) Hold(placed HoldPlaced) ([]Event, error) {
	switch {
	case !l.Exists():
		return nil, ErrLinkNotFound
	case l.IsErased():
		return nil, ErrLinkErased
	}
	return l.Holds.place(placed, LinkHeld(placed))
}

// Release ends a hold on the link.
func (l Link) Release(by Caller, placedBy AccountID, note Note) ([]Event, error) {
	ending, err := l.Holds.toRelease(by, placedBy)
	if ending == "" {
		return nil, err
	}
	return []Event{LinkReleased{PlacedBy: []AccountID{ending}, Note: note}}, nil
}

// Hold places a hold on the account's links.
func (a Account) Hold(placed HoldPlaced) ([]Event, error) {
	if !a.Exists() {
		return nil, ErrAccountNotFound
	}
	return a.Holds.place(placed, AccountHeld(placed))
}

// Release ends a hold on the account.
func (a Account) Release(by Caller, placedBy AccountID, note Note) ([]Event, error) {
	if !a.Exists() {
		return nil, ErrAccountNotFound
	}
	ending, err := a.Holds.toRelease(by, placedBy)
	if ending == "" {
		return nil, err
	}
	return []Event{AccountReleased{PlacedBy: []AccountID{ending}, Note: note}}, nil
}

// OwnAccounts gives every account for which IsOwnLinkOf is true. A hold on any of them holds the link, so that it
// cannot be given away and then purged.
func (l Link) OwnAccounts() []AccountID {
	accounts := slices.Clone(l.Editors)
	for _, owner := range slices.Concat(l.FormerOwners, []OwnerID{l.Owner, l.Creator()}) {
		if account, isAccount := owner.Account(); isAccount {
			accounts = withNew(accounts, account)
		}
	}
	return accounts
}

// SeesHoldsOn reports whether the caller is shown the holds on an account. Only an admin is shown their own.
func (c Caller) SeesHoldsOn(account AccountID) bool {
	return c.MayReview() == nil && (c.Has(RoleAdmin) || c.Account != account)
}
