package domain

// A SessionID names one browser's sign-in to the console. It is not secret: a cookie also needs its sealed key.
type SessionID string

// SessionEnded records a sign-out, after which no copy of the session's cookie is accepted. Signing in records nothing.
type SessionEnded struct{}

func (SessionEnded) Type() EventType { return "SessionEnded" }

// ErrSessionEnded refuses a session that was signed out.
var ErrSessionEnded = &Refusal{Kind: Unauthenticated, Cause: "session-ended", Message: "the session was signed out"}

// A Session is the state that a session's events add up to. The zero Session has not ended.
type Session struct {
	Ended bool
}

// Evolve applies a recorded event.
func (s Session) Evolve(fact Fact) Session {
	if _, ended := fact.Event.(SessionEnded); ended {
		s.Ended = true
	}
	return s
}

// End ends the session, once.
func (s Session) End() []Event {
	if s.Ended {
		return nil
	}
	return []Event{SessionEnded{}}
}
