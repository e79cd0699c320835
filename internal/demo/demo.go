// Package demo fills empty stores with sample data: five weeks of history, made by the real commands, and a month of
// clicks. Every text says that it is a sample, and every host is one reserved for examples.
package demo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/app"
)

const day = 24 * time.Hour

// daysAgo is a time before the demo started. A negative one is after it.
type daysAgo float64

type action func(context.Context) error

// A step is one thing that happened.
type step struct {
	when daysAgo
	do   action
}

// A seeder acts out the history, with a clock that it sets for each step.
type seeder struct {
	log      eventstore.Store
	commands *commands.Service
	// now is when the demo started, and clock is the time of the step under way.
	now, clock time.Time

	callers map[accountName]domain.Caller
	secrets map[accountName]domain.APIKey
	keys    []Key
	codes   map[linkName]domain.Code
}

// Seed fills the stores with a history that ends at now, and gives a key for each role.
func Seed(ctx context.Context, stores app.Stores, now time.Time) ([]Key, error) {
	ledger, err := commands.StartLog(ctx, stores.Log)
	if err != nil {
		return nil, err
	}
	s := &seeder{log: stores.Log, now: now, callers: map[accountName]domain.Caller{}, codes: map[linkName]domain.Code{}}
	s.secrets = map[accountName]domain.APIKey{}
	s.commands, err = commands.New(commands.Config{
		Store:      stores.Log,
		Log:        ledger,
		AllReports: loggedReports{log: stores.Log},
		Contacts:   stores.Side,
		Emails:     stores.Side,
		Now:        func() time.Time { return s.clock },
	})
	if err != nil {
		return nil, err
	}
	// In order of time, so that the log reads as one that grew by itself.
	setUp := []step{{36, s.openAccounts}, {35.8, s.addShortDomain}}
	steps := slices.Concat(setUp, s.creations(), s.changes(), s.teamwork(), s.moderation(), s.holdAndErasure())
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(b.when, a.when) })
	for _, step := range steps {
		s.clock = s.at(step.when)
		if err := step.do(ctx); err != nil {
			return nil, fmt.Errorf("the step of %v days ago: %w", step.when, err)
		}
	}
	return s.keys, s.addClicks(ctx, stores.Clicks)
}

func (s *seeder) at(when daysAgo) time.Time {
	return s.now.Add(-time.Duration(float64(when) * float64(day)))
}

// errorOf drops a command's result.
func errorOf[T any](_ T, err error) error { return err }
