//go:build linux

package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// A commandKind is named after the event that it should record.
type commandKind string

const (
	creating    commandKind = "LinkCreated"
	retargeting commandKind = "LinkRetargeted"
	blocking    commandKind = "LinkBlocked"
	unblocking  commandKind = "LinkUnblocked"
)

// An exchange is one request, by the client's clock. Its status is 0 if no answer came.
type exchange struct {
	sent, answered time.Time
	status         int
	retryAfter     bool
}

func exchangeOf(sent time.Time, got answer) exchange {
	return exchange{
		sent:       sent,
		answered:   time.Now(),
		status:     got.StatusCode,
		retryAfter: got.Header.Get("Retry-After") != "",
	}
}

// A sentCommand is one try of a command. Its mark is a destination or a reason that no other command has, so its event
// can be found.
type sentCommand struct {
	exchange
	kind      commandKind
	mark      string
	expiresAt time.Time
	// result is the link in the answer, and refusal is the text of any other answer.
	result  link
	refusal string
}

func (c sentCommand) acknowledged() bool {
	return c.status == http.StatusOK || c.status == http.StatusCreated
}

type sentVisit struct {
	exchange
	node, code, location string
}

// A journal is everything that the clients saw.
type journal struct {
	mu       sync.Mutex
	commands []sentCommand
	visits   []sentVisit
	counts   map[string]int
}

func (j *journal) addCommand(c sentCommand) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.commands = append(j.commands, c)
	if c.acknowledged() {
		j.counts[string(c.kind)]++
	} else {
		j.counts["command "+statusName(c.status)]++
	}
}

func (j *journal) addVisit(v sentVisit) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.visits = append(j.visits, v)
	j.counts["visit "+statusName(v.status)]++
	if v.status == http.StatusFound {
		j.counts["redirected by "+v.node]++
	}
}

func statusName(status int) string {
	if status == 0 {
		return "unanswered"
	}
	return fmt.Sprint(status)
}

func (j *journal) note(what string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.counts[what]++
}

func (j *journal) count(what string) int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.counts[what]
}

// failed counts the commands or the visits that got a 503 or no answer.
func (j *journal) failed(what string) int { return j.count(what+" 503") + j.count(what+" unanswered") }

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	var parts []string
	for _, what := range slices.Sorted(maps.Keys(j.counts)) {
		parts = append(parts, fmt.Sprint(what, ": ", j.counts[what]))
	}
	return strings.Join(parts, ", ")
}
