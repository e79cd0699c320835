package commands

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

const (
	// transferPatience is how long a request helps with its own transfer. A worker does the rest.
	transferPatience = 3 * time.Second
	// transferPasses bounds how often a transfer looks for more links, since the account may still be making them.
	transferPasses      = 3
	transferConcurrency = 16
)

// A HoldingFinder finds an owner's links. It fails if it is behind the log.
type HoldingFinder interface {
	// CodesOf leaves out those that are purged.
	CodesOf(ctx context.Context, owner domain.OwnerID) ([]domain.Code, error)
}

// TransferAccount gives all of an account's links to another owner. The answer says whether any may be left to give.
func (s *Service) TransferAccount(
	ctx context.Context, adminKey domain.APIKey, id domain.AccountID, input wire.Transfer,
) (domain.Account, error) {
	start := func(account domain.Account, reason domain.Reason) ([]domain.Event, error) {
		heir, err := s.parseHeir(ctx, input.To)
		if err != nil {
			return nil, err
		}
		return account.StartTransfer(heir, reason)
	}
	account, err := s.changeAccountAsAdmin(ctx, adminKey, id, input.Reason, start)
	return s.helpTransfer(ctx, account), err
}

func (s *Service) parseHeir(ctx context.Context, text string) (domain.OwnerID, error) {
	heir, err := parseOwnerID("to", text)
	if err != nil {
		return "", err
	}
	return heir, s.checkHeir(ctx, "to", heir)
}

// helpTransfer spares the admin of a small account a wait for the worker. It gives the account as it is afterwards.
func (s *Service) helpTransfer(ctx context.Context, account domain.Account) domain.Account {
	if !account.Transfer.Running() {
		return account
	}
	ctx, cancel := context.WithTimeout(ctx, transferPatience)
	defer cancel()
	if finished, err := s.FinishTransfer(ctx, account.ID); err == nil {
		return finished
	}
	return account
}

// FinishTransfer does what is left of an account's transfer. Any number of processes may, at once or after a crash.
func (s *Service) FinishTransfer(ctx context.Context, id domain.AccountID) (domain.Account, error) {
	ctx = IfShown(withoutRequest(ctx), nothingShown{})
	account, err := eventstore.LoadAccount(ctx, s.store, id)
	if err != nil || !account.Transfer.Running() {
		return account, err
	}
	name := fmt.Appendf(nil, "transfer %s %d", id, account.Transfer.StartedAt.UnixMicro())
	op := operation{id: uuid.NewSHA1(uuid.Nil, name), actor: account.Transfer.By}
	for range transferPasses {
		gaveAny, err := s.handOver(ctx, op, account)
		if err != nil {
			return account, err
		}
		if !gaveAny {
			break
		}
	}
	finish := func(current domain.Account) ([]domain.Event, error) {
		return current.FinishTransfer(account.Transfer), nil
	}
	return s.changeAccount(ctx, op, true, id, finish)
}

// handOver gives away the links that the account has now, and reports whether there were any.
func (s *Service) handOver(ctx context.Context, op operation, account domain.Account) (bool, error) {
	codes, err := s.config.Holdings.CodesOf(ctx, account.ID.Owner())
	if err != nil {
		return false, err
	}
	var gaveAny atomic.Bool
	decide := func(link domain.Link, _ time.Time) []domain.Event {
		events := account.HandOver(link)
		if len(events) > 0 {
			gaveAny.Store(true)
		}
		return events
	}
	giving, whileWell := errgroup.WithContext(ctx)
	giving.SetLimit(transferConcurrency)
	for _, code := range codes {
		if whileWell.Err() != nil {
			break
		}
		giving.Go(func() error {
			_, err := s.changeAsJob(whileWell, op, code, decide)
			return err
		})
	}
	if err := giving.Wait(); err != nil {
		return false, err
	}
	return gaveAny.Load(), ctx.Err()
}
