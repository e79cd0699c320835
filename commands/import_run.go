package commands

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
)

// importWriters is high because an import is long, and fewer commits are what makes it faster.
const importWriters = 500

type importRun struct {
	*Service
	op     operation
	caller domain.Caller
	owner  domain.AccountID
	reason domain.Reason
	dryRun bool
	// ownerFaults says why the caller cannot give links to an owner that a link names.
	ownerFaults map[domain.AccountID]error
}

func (r importRun) ownerOf(input ImportLink) domain.AccountID { return cmp.Or(input.Owner, r.owner) }

// An arrival is one link on its way in.
type arrival struct {
	*ImportResult
	input    ImportLink
	wanted   domain.ImportedLink
	eventID  uuid.UUID
	admitted bool
	created  bool
}

func (a *arrival) settled() bool { return a.Err != nil || a.Existed || a.created }

// all reads and writes side by side, but admits in order, so that it is the last links that a quota or a
// repeated code leaves out. A link whose code was taken in the meantime goes round again, and meets what took it.
func (r importRun) all(ctx context.Context, inputs []ImportLink) []ImportResult {
	results, pending := make([]ImportResult, len(inputs)), make([]*arrival, len(inputs))
	for i, input := range inputs {
		pending[i] = &arrival{ImportResult: &results[i], input: input}
	}
	for range codeAttempts {
		sideBySide(pending, bulkConcurrency, func(a *arrival) { a.Err = r.place(ctx, a) })
		if r.dryRun {
			return results
		}
		sideBySide(r.admitInOrder(ctx, pending), importWriters, func(a *arrival) { a.Err = r.write(ctx, a) })
		pending = slices.DeleteFunc(pending, (*arrival).settled)
	}
	for _, a := range pending {
		a.Err = ErrNoFreeCode
	}
	return results
}

func sideBySide(arrivals []*arrival, workers int, work func(*arrival)) {
	var running sync.WaitGroup
	for first := range min(workers, len(arrivals)) {
		running.Go(func() {
			for i := first; i < len(arrivals); i += workers {
				work(arrivals[i])
			}
		})
	}
	running.Wait()
}

// place finds the link's code, and whether it is already there.
func (r importRun) place(ctx context.Context, a *arrival) (err error) {
	if a.wanted, err = r.parse(a.input); err != nil {
		return err
	}
	a.Code, a.URL = a.wanted.Alias, a.wanted.URL
	generated := a.wanted.Alias == ""
	for probe := range codeAttempts {
		if generated {
			a.Code, a.eventID = r.derive(a.input, probe)
		}
		records, err := eventstore.ReadWhole(ctx, r.store, eventstore.LinkStream(a.Code))
		switch {
		case err != nil:
			return err
		case generated && (a.Code.Reserved() || len(records) > 0 && records[0].ID != a.eventID):
			continue
		case len(records) > 0:
			a.Existed = true
			return r.match(a.wanted, records)
		}
		return r.screenOpen(ctx, a.wanted)
	}
	return ErrNoFreeCode
}

// derive gives a row with no code the same code and event ID on every run, so it needs no record of its own to be
// found again. It is keyed, so the code does not give the destination away. Like the permutation, it must never change.
func (r importRun) derive(input ImportLink, probe int) (domain.Code, uuid.UUID) {
	mac := hmac.New(sha256.New, []byte(r.config.Log.PermutationKey))
	fmt.Fprintf(mac, "import %s %d %d %s", r.ownerOf(input), input.Occurrence, probe, strings.TrimSpace(input.URL))
	sum := mac.Sum(nil)
	return r.codes.permutation.Code(
			domain.ID(binary.BigEndian.Uint64(sum)) % domain.IDSpace,
		), uuid.NewSHA1(
			uuid.Nil, sum[8:],
		)
}

// match judges the link that already has the code.
func (r importRun) match(wanted domain.ImportedLink, records []eventstore.Record) error {
	var first, current domain.Link
	for _, record := range records {
		event, err := eventstore.Decode(record)
		if err != nil {
			return err
		}
		if current = current.Evolve(event.Fact()); !first.Exists() || event.Time.Equal(first.UpdatedAt) {
			first = current
		}
	}
	return wanted.MatchedBy(r.caller, first, current, r.config.Now())
}

// screenOpen screens only what could redirect without a reviewer's word. Links in print may lead to other shorteners,
// so an admin's may.
func (r importRun) screenOpen(ctx context.Context, wanted domain.ImportedLink) error {
	if wanted.Purged || len(wanted.Blocks) > 0 {
		return nil
	}
	err := r.screen(ctx, wanted.URL)
	if errors.Is(err, domain.ErrShortener) && r.caller.Has(domain.RoleAdmin) {
		return nil
	}
	return err
}

// admitInOrder gives the links to write now. Once one must wait for a rate limit so must the rest, or they would take
// its place in the quota.
func (r importRun) admitInOrder(ctx context.Context, arrivals []*arrival) (admitted []*arrival) {
	claimed := make(map[domain.Code]bool, len(arrivals))
	var limited error
	for _, a := range arrivals {
		if a.settled() || claimed[a.Code] {
			continue
		}
		if !a.admitted {
			if a.Err = limited; a.Err == nil {
				a.Err = r.admit(ctx, r.caller, a.wanted.NewLink)
			}
		}
		if a.Err == nil {
			a.admitted, claimed[a.Code], admitted = true, true, append(admitted, a)
		} else if refusal, ok := errors.AsType[*domain.Refusal](a.Err); ok && refusal.Kind == domain.Limited {
			limited = a.Err
		}
	}
	return admitted
}

func (r importRun) write(ctx context.Context, a *arrival) error {
	now := r.now(time.Time{})
	_, err := record(ctx, r.Service, r.op, domain.Link{}, write{
		stream: eventstore.LinkStream(
			a.Code,
		),
		after:   eventstore.NoStream,
		at:      now,
		firstID: a.eventID,
		events:  a.wanted.Import(a.Code, now),
	})
	if a.created = err == nil; errors.Is(err, eventstore.ErrConflict) {
		return nil
	}
	return err
}
