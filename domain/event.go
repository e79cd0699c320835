package domain

import "time"

// An EventType is the permanent name under which an event is stored.
type EventType string

// An Event is something that happened. Titles, and fields tagged `json:"-"`, are private
// values, which the log keeps apart from the rest so that they can be withheld.
type Event interface {
	Type() EventType
}

// A Revision is an event's place in its stream, counted from 0.
type Revision int64

// A Fact is an event as the log recorded it.
type Fact struct {
	Event    Event
	Revision Revision
	At       time.Time
	Actor    Actor
}

// A StreamEnd is where a stream ends. The zero StreamEnd is that of an empty stream.
type StreamEnd struct {
	Events    int       `json:"events"`
	UpdatedAt time.Time `json:"updatedAt"`
}

func endAfter(fact Fact) StreamEnd {
	return StreamEnd{Events: int(fact.Revision) + 1, UpdatedAt: fact.At}
}

// End gives the revision and time of the stream's last event. The revision of an empty stream is -1.
func (t StreamEnd) End() (Revision, time.Time) { return Revision(t.Events - 1), t.UpdatedAt }

// An ActorKind tells people's commands from the program's own.
type ActorKind string

// The kinds of actor.
const (
	ActorAccount ActorKind = "account"
	ActorJob     ActorKind = "job"
)

// An Actor is who caused an event: an account with the key that it used, or a named job.
type Actor struct {
	Kind  ActorKind `json:"kind"`
	ID    string    `json:"id"`
	KeyID KeyID     `json:"keyId,omitempty"`
}

// A Job is work that the program does on its own.
type Job string

// The jobs that record events.
const (
	JobSetup  Job = "setup"
	JobCodes  Job = "codes"
	JobExpiry Job = "expiry"
	JobPurge  Job = "purge"
	JobScan   Job = "scan"
	JobSweep  Job = "sweep"
	// JobErase finishes erasures.
	JobErase Job = "erase"
	// JobVisits takes the visits of links that have a limit.
	JobVisits Job = "visits"
	// JobReports files the reports of people who have no account.
	JobReports Job = "reports"
)

// Jobs gives every job that records events, in order of name.
func Jobs() []Job {
	return []Job{
		JobCodes, JobErase, JobExpiry, JobPurge, JobRecover, JobReports, JobRestore, JobScan, JobSetup, JobSweep,
		JobVisits,
	}
}

// QualifiedName is how to name the job where an account could have the same name.
func (j Job) QualifiedName() string { return string(j) + " (job)" }

// Actor names the job in the log.
func (j Job) Actor() Actor { return Actor{Kind: ActorJob, ID: string(j)} }

// Instant reduces a time to what the log keeps: UTC microseconds.
func Instant(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

// ParseTime reads an RFC 3339 time given in the named field.
func ParseTime(field, text string) (time.Time, error) {
	t, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		return time.Time{}, InvalidValue(field, "must be an RFC 3339 time with a zone, such as 2030-01-31T09:00:00Z")
	}
	t = Instant(t)
	if t.Year() < 1970 || t.Year() > 9999 {
		return time.Time{}, InvalidValue(field, "must be between the years 1970 and 9999")
	}
	return t, nil
}
