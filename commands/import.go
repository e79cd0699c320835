package commands

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
)

// importConcurrency is high because an import is long, and fewer commits are what makes it faster.
const importConcurrency = 250

// ImportLink is a link as it stood in another shortener.
type ImportLink struct {
	// Code is empty to have one made. Occurrence then tells apart rows with the same URL:
	// it counts those before this one, so that a repeated import finds the same links.
	Code       string
	Occurrence int

	URL, Title           string
	Tags                 []string
	CreatedAt, ExpiresAt time.Time
	Clicks               int64
	// Protected means that it had a password. There are none here, so it arrives disabled.
	Permanent, Disabled, Protected, Deleted, Purged bool
	Blocks                                          []ImportBlock
}

// An ImportBlock is one reason for which a link was banned.
type ImportBlock struct {
	Reason, Ground string
}

// ImportOptions hold for every link of an import.
type ImportOptions struct {
	// Owner is the account that gets the links, if that is not the caller. Only an admin may name another.
	Owner  domain.AccountID
	Reason string
	// DryRun judges each link, except against quotas, and records nothing.
	DryRun bool
}

// An ImportResult is the outcome of one link.
type ImportResult struct {
	Code domain.Code
	// URL is the imported destination, as it would be stored.
	URL domain.Destination
	// Existed means that the link was already there, and was left as it is.
	Existed bool
	Err     error
}

// Import issues each link on its own, with its old code, times and state. It never changes one that exists, and is safe to repeat.
func (s *Service) Import(ctx context.Context, caller domain.Caller, options ImportOptions, inputs []ImportLink) ([]ImportResult, error) {
	if err := caller.MayCreate(); err != nil {
		return nil, err
	}
	run := importRun{Service: s, op: newOperation(caller.Actor()), caller: caller, owner: caller.Account, dryRun: options.DryRun}
	var err error
	if run.reason, err = domain.ParseReason(options.Reason); err != nil {
		return nil, err
	}
	if options.Owner != "" && options.Owner != caller.Account {
		if err := caller.Require(domain.RoleAdmin); err != nil {
			return nil, err
		}
		if account, err := eventstore.LoadAccount(ctx, s.store, options.Owner); err != nil {
			return nil, err
		} else if !account.Exists() {
			return nil, domain.InvalidValue("owner", "names no account")
		}
		run.owner = options.Owner
	}
	results := make([]ImportResult, len(inputs))
	var workers sync.WaitGroup
	for first := range min(importConcurrency, len(inputs)) {
		workers.Go(func() {
			for i := first; i < len(inputs); i += importConcurrency {
				results[i] = run.one(ctx, inputs[i])
			}
		})
	}
	workers.Wait()
	return results, nil
}

type importRun struct {
	*Service
	op     operation
	caller domain.Caller
	owner  domain.AccountID
	reason domain.Reason
	dryRun bool
}

func (r importRun) one(ctx context.Context, input ImportLink) ImportResult {
	wanted, err := r.parse(input)
	if err != nil {
		return ImportResult{Err: err}
	}
	admitted := false
	for probe, tries := 0, 0; tries < 2*codeAttempts; tries++ {
		code, eventID := wanted.Alias, uuid.Nil
		if code == "" {
			code, eventID = r.derive(input, probe)
		}
		result := ImportResult{Code: code, URL: wanted.URL}
		records, err := eventstore.ReadWhole(ctx, r.store, eventstore.LinkStream(code))
		switch {
		case err != nil:
			return ImportResult{Err: err}
		case wanted.Alias == "" && (code.Reserved() || len(records) > 0 && records[0].ID != eventID):
			probe++
			continue
		case len(records) > 0:
			result.Existed, result.Err = true, r.match(wanted, records)
			return result
		case !admitted:
			if result.Err = r.admit(ctx, wanted); result.Err != nil || r.dryRun {
				return result
			}
			admitted = true
		}
		now := r.now(time.Time{})
		_, result.Err = record(ctx, r.Service, r.op, domain.Link{}, write{
			stream: eventstore.LinkStream(code), after: eventstore.NoStream, at: now, firstID: eventID, events: wanted.Import(code, now),
		})
		if !errors.Is(result.Err, eventstore.ErrConflict) {
			return result
		}
	}
	return ImportResult{Err: ErrNoFreeCode}
}

// derive gives a row with no code the same code and event ID on every run, so it needs no record of its own to be
// found again. It is keyed, so the code does not give the destination away. Like the permutation, it must never change.
func (r importRun) derive(input ImportLink, probe int) (domain.Code, uuid.UUID) {
	mac := hmac.New(sha256.New, []byte(r.config.Log.PermutationKey))
	fmt.Fprintf(mac, "import %s %d %d %s", r.owner, input.Occurrence, probe, strings.TrimSpace(input.URL))
	sum := mac.Sum(nil)
	return r.codes.permutation.Code(domain.ID(binary.BigEndian.Uint64(sum)) % domain.IDSpace), uuid.NewSHA1(uuid.Nil, sum[8:])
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

// admit screens only what could redirect without a reviewer's word. Links in print may lead to other shorteners, so an admin's may.
func (r importRun) admit(ctx context.Context, wanted domain.ImportedLink) error {
	if !wanted.Purged && len(wanted.Blocks) == 0 {
		if err := r.screen(ctx, wanted.URL); err != nil && (!errors.Is(err, domain.ErrShortener) || !r.caller.Has(domain.RoleAdmin)) {
			return err
		}
	}
	if r.dryRun {
		return nil
	}
	return r.Service.admit(ctx, r.caller, wanted.NewLink)
}
