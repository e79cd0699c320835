package simulation

import (
	"fmt"
	"sync"
	"time"

	"linkledger/domain"
	"linkledger/readmodels/resolution"
)

// A journal is what the clients saw, and what was done to the world. It is read only once the run is over.
type journal struct {
	began time.Time

	mu       sync.Mutex
	commands []sentCommand
	visits   []sentVisit
	stops    []line
	notes    []line
	counts   map[string]int
	// rewind is nil if the log lost nothing.
	rewind *rewind
	// settled is the time from which every request must succeed.
	settled time.Time
}

func newJournal() *journal {
	return &journal{began: time.Now(), counts: map[string]int{}}
}

// A line is one entry of a run's history.
type line struct {
	at   time.Time
	text string
}

// An exchange is a request and its answer.
type exchange struct {
	sent, answered time.Time
	// by has the number 0 if the machine had no process.
	by    program
	epoch domain.Epoch
	code  domain.Code
	// state is the link as the answer showed it.
	state state
	err   error
}

// A state is what a client can tell of a link. The zero state is that of a missing link.
type state struct {
	revision domain.Revision
	status   domain.Status
	url      domain.Destination
}

func stateOf(link domain.Link) state {
	if !link.Exists() {
		return state{}
	}
	return state{revision: link.Revision, status: link.Standing(), url: link.URL}
}

func (s state) exists() bool { return s.status != "" }

func (s state) String() string {
	if !s.exists() {
		return "missing"
	}
	return fmt.Sprintf("revision %d, %s, %s", s.revision, s.status, s.url)
}

type sentCommand struct {
	exchange
	kind commandKind
	// mark is the command's reason, which no other has. Its retries share it.
	mark string
}

type sentVisit struct {
	exchange
	source resolution.Source
	// freshFor is how long the answer may be cached.
	freshFor time.Duration
}

func (e exchange) outcome() string {
	if e.err != nil {
		return e.err.Error()
	}
	return e.state.String()
}

func (c sentCommand) String() string {
	return fmt.Sprintf("%s answers %s %s of /%s, after %s: %s",
		c.by.machine, c.kind, c.mark, c.code, c.answered.Sub(c.sent).Round(time.Millisecond), c.outcome())
}

func (v sentVisit) String() string {
	return fmt.Sprintf("%s answers a visit to /%s from %q, after %s: %s",
		v.by.machine, v.code, v.source, v.answered.Sub(v.sent).Round(time.Millisecond), v.outcome())
}

func (j *journal) write(change func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change()
}

func (j *journal) count(what string) { j.write(func() { j.counts[what]++ }) }

func (j *journal) note(format string, args ...any) {
	j.write(func() { j.notes = append(j.notes, line{at: time.Now(), text: fmt.Sprintf(format, args...)}) })
}

// stopped notes that a guard has stopped its process.
func (j *journal) stopped(machine string, cause error) {
	stop := line{at: time.Now(), text: fmt.Sprintf("%s stops serving: %.160s", machine, cause)}
	j.write(func() { j.stops = append(j.stops, stop) })
}

func (j *journal) settle() { j.write(func() { j.settled = time.Now() }) }
