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
	"linkledger/wire"
)

// importWriters is high because an import is long, and fewer commits are what makes it faster.
const importWriters = 500

// An importRun is one call of Import.
type importRun struct {
	*Service
	op     operation
	ours   addresses
	caller domain.Caller
	owner  domain.OwnerID
	reason domain.Reason
	dryRun bool
	// ownerFaults says why the caller cannot give links to an owner that a link names.
	ownerFaults map[domain.OwnerID]error
}

func (r importRun) ownerOf(input wire.ImportLink) domain.OwnerID {
	return cmp.Or(input.Owner, r.owner)
}

// An importRow is one link on its way in.
type importRow struct {
	*ImportResult
	input  wire.ImportLink
	wanted domain.ImportedLink
	// eventID is set only for a row with no code.
	eventID uuid.UUID
	// admitted means that it has passed the rate limit and the quota.
	admitted bool
	created  bool
}

func (row *importRow) isDone() bool { return row.Err != nil || row.Existed || row.created }

// importAll looks up and writes rows concurrently, but admits them in order. So it is the last rows that a quota or a
// repeated code leaves out. If a row's code is taken between the look-up and the write, it is looked up again.
func (r importRun) importAll(ctx context.Context, inputs []wire.ImportLink) []ImportResult {
	results := make([]ImportResult, len(inputs))
	pending := make([]*importRow, len(inputs))
	for i, input := range inputs {
		pending[i] = &importRow{ImportResult: &results[i], input: input}
	}
	for range codeAttempts {
		runOnRows(ctx, pending, bulkConcurrency, r.lookUp)
		r.screenRows(ctx, pending)
		if r.dryRun {
			return results
		}
		runOnRows(ctx, r.admitInOrder(ctx, pending), importWriters, r.write)
		pending = slices.DeleteFunc(pending, (*importRow).isDone)
	}
	for _, row := range pending {
		row.Err = ErrNoFreeCode
	}
	return results
}

// runOnRows shares the rows among some goroutines, and keeps each one's error in the row.
func runOnRows(ctx context.Context, rows []*importRow, workers int, work func(context.Context, *importRow) error) {
	var running sync.WaitGroup
	for first := range min(workers, len(rows)) {
		running.Go(func() {
			for i := first; i < len(rows); i += workers {
				rows[i].Err = work(ctx, rows[i])
			}
		})
	}
	running.Wait()
}

// lookUp parses a row, finds its code, and finds whether its link is already there.
func (r importRun) lookUp(ctx context.Context, row *importRow) (err error) {
	if row.wanted, err = r.parse(ctx, row.input); err != nil {
		return err
	}
	row.Code = row.wanted.Alias
	row.URL = row.wanted.URL
	row.Notice = ""
	generated := row.wanted.Alias == ""
	for attempt := range codeAttempts {
		if generated {
			row.Code, row.eventID = r.derive(row.input, row.wanted.ShortDomain, attempt)
		}
		first, issued, err := eventstore.ReadFirst(ctx, r.store, eventstore.LinkStream(row.Code))
		takenByAnother := issued && first.ID != row.eventID
		switch {
		case err != nil:
			return err
		case generated && (row.Code.Path().Reserved() || takenByAnother):
			continue
		case issued:
			row.Existed = true
			return r.checkExisting(ctx, row.wanted, first)
		}
		row.Notice = row.wanted.Notice()
		return nil
	}
	return ErrNoFreeCode
}

// derive gives a row with no code the same code and event ID on every run, so it needs no record of its own to be
// found again. It is keyed, so the code does not give the destination away. Like the permutation, it must never change.
func (r importRun) derive(input wire.ImportLink, on domain.ShortDomainName, attempt int) (domain.Code, uuid.UUID) {
	mac := hmac.New(sha256.New, []byte(r.config.Log.PermutationKey))
	fmt.Fprintf(mac, "import %s %d %d %s", r.ownerOf(input), input.Occurrence, attempt, strings.TrimSpace(input.URL))
	if on != domain.DefaultShortDomain {
		fmt.Fprintf(mac, "\n%s", on)
	}
	sum := mac.Sum(nil)
	id := domain.ID(binary.BigEndian.Uint64(sum)) % domain.IDSpace
	return r.codes.permutation.Code(id).On(on), uuid.NewSHA1(uuid.Nil, sum[8:])
}

// checkExisting refuses a row unless the link that already has its code is that row's link.
func (r importRun) checkExisting(ctx context.Context, wanted domain.ImportedLink, created eventstore.Record) error {
	current, err := eventstore.Load[domain.Link](ctx, r.store, created.Stream)
	if err != nil {
		return err
	}
	first := current
	if current.Revision > 0 {
		first, err = linkAsCreated(ctx, r.store, created)
		if err != nil {
			return err
		}
	}
	return wanted.MatchedBy(r.caller, first, current, r.config.Now())
}

// screenRows screens the destinations of the links to be made, except those that arrive purged or were banned. An
// admin may import a link to another shortener, since it may already be in print.
func (r importRun) screenRows(ctx context.Context, rows []*importRow) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row *importRow) bool {
		return row.isDone() || row.wanted.Purged || row.wanted.WasBanned()
	})
	var destinations []domain.Destination
	for _, row := range rows {
		destinations = append(destinations, domain.URLsOf(row.wanted.Leads())...)
	}
	ctx = r.withLookUp(ctx, r.caller.Account, destinations)
	runOnRows(ctx, rows, bulkConcurrency, func(ctx context.Context, row *importRow) error {
		for _, lead := range row.wanted.Leads() {
			err := r.screen(ctx, r.caller.Account, lead.URL)
			isExcused := errors.Is(err, domain.ErrShortener) && r.caller.Has(domain.RoleAdmin)
			if err != nil && !isExcused {
				return domain.InField(lead.Field, err)
			}
		}
		return nil
	})
}

// admitInOrder gives the rows to write now, at most one for each code. Once a row must wait for a rate limit, so must
// the rest, or they would take its place in the quota.
func (r importRun) admitInOrder(ctx context.Context, rows []*importRow) (admitted []*importRow) {
	claimed := make(map[domain.Code]bool, len(rows))
	var limited error
	for _, row := range rows {
		switch {
		case row.isDone() || claimed[row.Code]:
			continue
		case row.admitted:
		case limited != nil:
			row.Err = limited
		default:
			row.Err = r.admit(ctx, r.caller, row.wanted.NewLink)
		}
		if row.Err == nil {
			row.admitted = true
			claimed[row.Code] = true
			admitted = append(admitted, row)
		} else if refusal, ok := errors.AsType[*domain.Refusal](row.Err); ok && refusal.Kind == domain.Limited {
			limited = row.Err
		}
	}
	return admitted
}

// write creates the link. A conflict is no error: the row stays pending, and is looked up again.
func (r importRun) write(ctx context.Context, row *importRow) error {
	now := r.now(time.Time{})
	_, err := record(ctx, r.Service, r.op, domain.Link{}, write{
		stream:  eventstore.LinkStream(row.Code),
		after:   eventstore.NoStream,
		at:      now,
		firstID: row.eventID,
		events:  row.wanted.Import(row.Code, now),
	})
	row.created = err == nil
	if errors.Is(err, eventstore.ErrConflict) {
		return nil
	}
	return err
}
