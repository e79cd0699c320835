package domain

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// A RefusalKind groups refusals that a caller handles in the same way.
type RefusalKind int

// The kinds of refusal.
const (
	Invalid         RefusalKind = iota + 1 // a value breaks a rule
	Unauthenticated                        // the caller is not known
	Forbidden                              // the caller lacks the role
	NotFound                               // there is no such thing, as far as the caller may know
	Conflict                               // the name is taken, or the state does not allow it
	Limited                                // the caller must wait
	Outdated                               // the caller saw an earlier revision
)

// A Cause is the permanent name of one reason for refusing, for programs to match.
type Cause string

// A Refusal says why a command or query was turned down. Its message is safe to show to the caller.
type Refusal struct {
	Kind    RefusalKind
	Cause   Cause
	Field   string // the input at fault, if there is one
	Message string
	// Suggestions are free names, offered in place of a taken alias.
	Suggestions []Path
	// Limit is set for a refusal of the kind Limited.
	Limit Limit
}

// A Limit is a rate that a caller has reached.
type Limit struct {
	// Name says what is limited, in one lower-case word.
	Name   string
	Quota  int
	Window time.Duration
	// RetryAfter is how long until the caller may go on.
	RetryAfter time.Duration
}

// Refusal tells the caller to wait.
func (l Limit) Refusal() *Refusal {
	message := fmt.Sprintf(
		"the limit of %d %s in %s is reached; try again in %s",
		l.Quota, l.Name, l.Window, l.RetryAfter.Truncate(time.Second)+time.Second,
	)
	return &Refusal{Kind: Limited, Cause: "rate-limited", Message: message, Limit: l}
}

func (r *Refusal) Error() string { return r.Message }

// Is matches refusals by cause, so a detailed one still equals its sentinel.
func (r *Refusal) Is(target error) bool {
	other, ok := target.(*Refusal)
	return ok && other.Cause == r.Cause
}

// InvalidValue refuses the value of a field. The message is the field's name followed by the complaint.
func InvalidValue(field, complaint string) *Refusal {
	return invalid("invalid-value", field, "%s", complaint)
}

// InField gives a refusal of one field as that of another, such as the refusal of a url as that of a fallbackUrl.
// Any other error is given as it is.
func InField(field string, err error) error {
	refusal, isRefusal := errors.AsType[*Refusal](err)
	if !isRefusal || refusal.Field == "" {
		return err
	}
	moved := *refusal
	moved.Field = field
	moved.Message = field + strings.TrimPrefix(refusal.Message, refusal.Field)
	return &moved
}

func invalid(cause Cause, field, format string, args ...any) *Refusal {
	return &Refusal{Kind: Invalid, Cause: cause, Field: field, Message: field + " " + fmt.Sprintf(format, args...)}
}
