// Package reconcile checks read models against the log, while both are being written.
// It holds one batch of links at a time, and the differences that it has found.
package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/projections"
)

const (
	batchSize    = 500
	batchTimeout = time.Minute
	streamReads  = 8
	// headTimeout is how long a model has to reach the head.
	headTimeout = 10 * time.Second
)

// A Verdict says how a model stands. Only Agrees and Differs mean that all of it was compared.
type Verdict string

// The verdicts.
const (
	Agrees      Verdict = "agrees"
	Differs     Verdict = "differs"
	Behind      Verdict = "behind"
	Halted      Verdict = "halted"
	Unavailable Verdict = "unavailable"
)

// A Result is what was found in one model.
type Result struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"state"`
	// Problem says why the model could not be compared.
	Problem     string       `json:"problem,omitempty"`
	Compared    int          `json:"compared"`
	Differences []Difference `json:"differences"`
}

// Failed is the result for a model that could not be opened.
func Failed(name string, err error) Result {
	return Result{Name: name, Verdict: Unavailable, Problem: err.Error(), Differences: []Difference{}}
}

var errBehind = fmt.Errorf("it did not reach the head of the log in %s; is a worker running?", headTimeout)

type haltedError string

func (e haltedError) Error() string { return string(e) }

// Check compares a model with the log, and calls progress with the number of links in each batch that it has read.
func Check(ctx context.Context, log eventstore.Reader, name string, model Model, progress func(links int)) Result {
	c := &check{log: log, model: model, progress: progress, differences: []Difference{}}
	err := c.run(ctx)
	slices.SortStableFunc(c.differences, func(a, b Difference) int { return cmp.Compare(a.Code, b.Code) })
	// A scan of a model may give a link twice.
	differences := slices.CompactFunc(c.differences, func(a, b Difference) bool { return a.Code == b.Code })
	result := Result{Name: name, Verdict: verdictOf(differences, err), Compared: c.compared, Differences: differences}
	if err != nil {
		result.Problem = err.Error()
	}
	return result
}

func verdictOf(differences []Difference, err error) Verdict {
	switch {
	case errors.Is(err, errBehind):
		return Behind
	case errors.As(err, new(haltedError)):
		return Halted
	case err != nil:
		return Unavailable
	case len(differences) > 0:
		return Differs
	}
	return Agrees
}

type check struct {
	log      eventstore.Reader
	model    Model
	progress func(links int)

	head        eventstore.Position
	compared    int
	differences []Difference
}

func (c *check) run(ctx context.Context) error {
	status, err := c.status(ctx)
	if err != nil {
		return err
	}
	c.head = status.Head
	if err := c.awaitHead(ctx); err != nil {
		return err
	}
	for cursor := ""; ; {
		if cursor, err = c.comparePage(ctx, cursor); err != nil {
			return err
		}
		if cursor == "" {
			break
		}
	}
	for at := (eventstore.Position{}); c.model.missing != nil && at.Before(c.head); {
		if at, err = c.findMissing(ctx, at); err != nil {
			return err
		}
	}
	// A model that halted or was emptied meanwhile must not pass for one that agrees.
	return c.awaitHead(ctx)
}

func (c *check) status(ctx context.Context) (projections.Status, error) {
	status, err := projections.StatusOf(ctx, c.log, c.model.projection)
	if err == nil && status.Halted != "" {
		err = haltedError(status.Halted)
	}
	return status, err
}

func (c *check) awaitHead(ctx context.Context) error {
	for deadline := time.Now().Add(headTimeout); ; {
		status, err := c.status(ctx)
		if err != nil || !status.Bookmark.Position.Before(c.head) {
			return err
		}
		if time.Now().After(deadline) {
			return errBehind
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// comparePage reads the model before the log, so that the log has every event that an entry can hold.
func (c *check) comparePage(ctx context.Context, cursor string) (next string, err error) {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	entries, next, err := c.model.page(ctx, cursor)
	if err != nil {
		return "", err
	}
	found := make([]Difference, len(entries))
	reading, ctx := errgroup.WithContext(ctx)
	reading.SetLimit(streamReads)
	for i, held := range entries {
		reading.Go(func() error {
			stream, err := eventstore.ReadWhole(ctx, c.log, eventstore.LinkStream(held.code))
			if err == nil {
				found[i], err = compare(held, stream, c.head)
			}
			return err
		})
	}
	if err := reading.Wait(); err != nil {
		return "", err
	}
	c.differences = append(c.differences, slices.DeleteFunc(found, func(d Difference) bool { return d.Kind == "" })...)
	c.compared += len(entries)
	c.progress(len(entries))
	return next, nil
}

// findMissing looks for the links created in the batch of the log after a position, and gives where that batch ends.
func (c *check) findMissing(ctx context.Context, after eventstore.Position) (eventstore.Position, error) {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	records, err := c.log.ReadAll(ctx, after, batchSize)
	if err != nil || len(records) == 0 {
		return c.head, err
	}
	var codes []domain.Code
	for _, record := range records {
		code, issues := record.IssuedLink()
		if issues && !c.head.Before(record.Position) {
			codes = append(codes, code)
		}
	}
	if len(codes) > 0 {
		missing, err := c.model.missing(ctx, codes)
		if err != nil {
			return after, err
		}
		for _, code := range missing {
			c.differences = append(c.differences, Difference{Code: code, Kind: Missing})
		}
	}
	c.progress(len(codes))
	return records[len(records)-1].Position, nil
}
