package domain

import (
	"fmt"
	"time"
)

// An Act is who made a change, when and why. The zero Act is a change that was never made.
type Act struct {
	By     Actor
	At     time.Time
	Reason Reason
}

func actOf(fact Fact, reason Reason) Act { return Act{By: fact.Actor, At: fact.At, Reason: reason} }

// ErrNothingToDo refuses a moderator's action that would change nothing, and so would lose the reason given for it.
var ErrNothingToDo = &Refusal{Kind: Conflict, Cause: "nothing-to-do", Message: "there is nothing to do"}

// repeat judges a request for what this act has already done. It succeeds if no reason is lost: if the request has
// none, or has the one on record. The refusal begins with done, as in "the account was already suspended".
func (a Act) repeat(done string, reason Reason) error {
	if reason == "" || reason == a.Reason {
		return nil
	}
	return &RepeatError{First: a, done: done, refusal: ErrNothingToDo}
}

// A RepeatError refuses an action because it has been done already. It wraps a Refusal that gives the first actor's ID.
// A caller that can look up the account's name should use Naming.
type RepeatError struct {
	First Act
	done  string
	// refusal gives the kind and the cause.
	refusal *Refusal
}

// Naming gives the refusal, with the name of the account that was first. The name may be empty.
func (e *RepeatError) Naming(name AccountName) *Refusal {
	who := e.First.By.ID
	switch {
	case e.First.By.Kind == ActorJob:
		who = "the " + who + " job"
	case name != "" && string(name) != who:
		who = fmt.Sprintf("%s (%s)", name, who)
	}
	refusal := *e.refusal
	refusal.Message = fmt.Sprintf("%s by %s at %s", e.done, who, e.First.At.Format(time.RFC3339))
	if e.First.Reason != "" {
		refusal.Message += fmt.Sprintf(", with the reason “%s”", e.First.Reason)
	}
	refusal.Message += "; nothing was changed, and your reason was not recorded"
	return &refusal
}

func (e *RepeatError) Error() string { return e.Naming("").Message }

func (e *RepeatError) Unwrap() error { return e.Naming("") }
