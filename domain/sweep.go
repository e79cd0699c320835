package domain

import (
	"fmt"
	"slices"
	"time"
)

type (
	// A SweepID names a sweep.
	SweepID string
	// A SweepStatus says how far a sweep has come.
	SweepStatus string
)

// The statuses of a sweep.
const (
	SweepRunning  SweepStatus = "running"
	SweepFinished SweepStatus = "finished"
	SweepUndoing  SweepStatus = "undoing"
	SweepUndone   SweepStatus = "undone"
	// SweepPartlyUndone is never recorded. See Sweep.WithStillBlocked.
	SweepPartlyUndone SweepStatus = "partly-undone"
)

// SweepStarted begins to block every link of a target.
type SweepStarted struct {
	SweepID SweepID `json:"sweepId"`
	SweepTarget
	By     AccountID `json:"by"`
	Ground Ground    `json:"ground"`
	Reason Reason    `json:"reason"`
	Note   Note      `json:"-"`
}

// SweepClaimed names links before they are blocked. None can be claimed once an undo has begun,
// so the undo knows every link that a sweeper, however long it was paused, may yet try to block.
type SweepClaimed struct {
	Codes []Code `json:"codes"`
}

// SweepAdvanced records a new status. SweepFinished is recorded twice: links created just before the first may have
// been missed, so the worker makes one more pass, and then records it again with Settled.
type SweepAdvanced struct {
	Status  SweepStatus `json:"status"`
	Settled bool        `json:"settled,omitempty"`
}

// SweepUndoStarted begins to lift the sweep's blocks. A second one lifts those that the first had to leave.
type SweepUndoStarted struct {
	// Spares is the reviewer who asked, whose own links stay blocked. It is empty for an admin.
	Spares AccountID `json:"spares,omitempty"`
	Reason Reason    `json:"reason"`
}

func (SweepStarted) Type() EventType     { return "SweepStarted" }
func (SweepClaimed) Type() EventType     { return "SweepClaimed" }
func (SweepAdvanced) Type() EventType    { return "SweepAdvanced" }
func (SweepUndoStarted) Type() EventType { return "SweepUndoStarted" }

// A Sweep is the state that a sweep's events add up to. The zero Sweep does not exist.
type Sweep struct {
	StreamEnd
	SweepStarted
	StartedAt time.Time   `json:"startedAt"`
	Status    SweepStatus `json:"status"`
	// Settled means that there is nothing left for a worker to do.
	Settled bool             `json:"settled,omitempty"`
	Links   int              `json:"links"`
	Claims  [][]Code         `json:"-"` // stays out of read models
	Undo    SweepUndoStarted `json:"undo,omitzero"`
	// Undos says who asked for each undo, oldest first. It stays out of read models.
	Undos []Act `json:"-"`
	// StillBlocked is set by WithStillBlocked.
	StillBlocked int `json:"-"`
}

// ErrSweepNotFound refuses an ID that names no sweep.
var ErrSweepNotFound = &Refusal{Kind: NotFound, Cause: "sweep-not-found", Message: "there is no such sweep"}

// ParseSweepID reads the ID of a sweep that may exist.
func ParseSweepID(text string) (SweepID, bool) {
	return SweepID(text), randomIDPattern.MatchString(text)
}

// BlockID is the same on every link that the sweep blocks.
func (id SweepID) BlockID() BlockID { return BlockID("sweep-" + id) }

// Start checks the event that begins a sweep.
func (s SweepStarted) Start() ([]Event, error) {
	if s.Reason == "" {
		return nil, required("reason")
	}
	return []Event{s}, s.Check()
}

// Exists reports whether the sweep was ever started.
func (s Sweep) Exists() bool { return s.SweepID != "" }

// Evolve applies a recorded event.
func (s Sweep) Evolve(fact Fact) Sweep {
	switch e := fact.Event.(type) {
	case SweepStarted:
		s = Sweep{SweepStarted: e, StartedAt: fact.At, Status: SweepRunning}
	case SweepClaimed:
		s.Claims = append(slices.Clip(s.Claims), e.Codes)
		s.Links += len(e.Codes)
	case SweepAdvanced:
		s.Status, s.Settled = e.Status, e.Settled
	case SweepUndoStarted:
		s.Status, s.Settled = SweepUndoing, false
		s.Undo = e
		s.Undos = append(slices.Clip(s.Undos), actOf(fact, e.Reason))
	}
	s.StreamEnd = endAfter(fact)
	return s
}

// Blocking reports whether the sweep still takes on links.
func (s Sweep) Blocking() bool {
	return s.Status == SweepRunning || (s.Status == SweepFinished && !s.Settled)
}

// Claim names links that are about to be blocked.
func (s Sweep) Claim(codes []Code) []Event {
	if !s.Blocking() || len(codes) == 0 {
		return nil
	}
	return []Event{SweepClaimed{Codes: codes}}
}

// Advance records that the work of the present status is done.
func (s Sweep) Advance() []Event {
	switch {
	case s.Blocking():
		return []Event{SweepAdvanced{Status: SweepFinished, Settled: s.Status == SweepFinished}}
	case s.Status == SweepUndoing:
		return []Event{SweepAdvanced{Status: SweepUndone, Settled: true}}
	}
	return nil
}

// MayHaveSpared reports whether the sweep's undo has ended, and passed over any links of the reviewer who asked for it.
func (s Sweep) MayHaveSpared() bool { return s.Status == SweepUndone && s.Undo.Spares != "" }

// WithStillBlocked gives a sweep that MayHaveSpared links its true status, from the count of those that still have its
// block. The sweep's own stream cannot say, since each of those blocks can also be lifted alone.
func (s Sweep) WithStillBlocked(links int) Sweep {
	if links > 0 {
		s.Status = SweepPartlyUndone
		s.StillBlocked = links
	}
	return s
}

// UndoableBy reports whether an undo by the caller would do anything.
func (s Sweep) UndoableBy(by Caller) bool {
	return by.MayModerate() == nil && changes(s.StartUndo(by, "any reason"))
}

// StartUndo begins to lift the sweep's blocks, even if it is still running.
// If it is partly undone, anyone but the reviewer whose links were spared can finish that.
func (s Sweep) StartUndo(by Caller, reason Reason) ([]Event, error) {
	undo := SweepUndoStarted{Reason: reason}
	if !by.Has(RoleAdmin) {
		undo.Spares = by.Account
	}
	switch {
	case !s.Exists():
		return nil, ErrSweepNotFound
	case undo.Spares != "" && s.Account == undo.Spares.Owner():
		return nil, ErrOwnLink
	case reason == "":
		return nil, required("reason")
	case len(s.Undos) == 0:
		return []Event{undo}, nil
	case s.Status == SweepPartlyUndone && undo.Spares != s.Undo.Spares:
		return []Event{undo}, nil
	case s.Status == SweepPartlyUndone && reason != s.Undo.Reason:
		return nil, ErrOwnLink
	case s.Status == SweepUndoing:
		return nil, s.Undos[len(s.Undos)-1].repeat("an undo is under way, and was started", reason)
	}
	return nil, s.Undos[len(s.Undos)-1].repeat("the sweep was already undone", reason)
}

// ErrSweepGrown refuses a sweep that would block more links than its caller agreed to.
var ErrSweepGrown = &Refusal{Kind: Conflict, Cause: "sweep-grown", Message: "the sweep has grown since its dry run"}

// CheckSweepSize refuses a sweep whose target has more than maxLinks links.
func CheckSweepSize(links, maxLinks int) error {
	if links <= maxLinks {
		return nil
	}
	refusal := *ErrSweepGrown
	refusal.Message = fmt.Sprintf("the number of links that the sweep would block has grown from %d to %d, "+
		"so it was not started; look at them again", maxLinks, links)
	return &refusal
}

// Block gives what the sweep does to a link that it has claimed: nothing, if it does not match or was dealt with.
func (s Sweep) Block(link Link) []Event {
	if !s.Covers(link) {
		return nil
	}
	return link.Impose(LinkBlocked{
		BlockID:  s.SweepID.BlockID(),
		Source:   SourceSweep,
		By:       s.By,
		Ground:   s.Ground,
		Reason:   s.Reason,
		Note:     s.Note,
		Evidence: Evidence("sweep:" + s.SweepID),
	})
}

// Unblock gives what the undo does to a link that the sweep claimed.
func (s Sweep) Unblock(link Link) []Event {
	if link.IsOwnLinkOf(s.Undo.Spares) {
		return nil
	}
	return link.Overrule(s.Undo.Reason, s.SweepID.BlockID())
}
