//go:build linux

package main

import (
	"context"
	"fmt"
	"math/bits"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
)

const (
	seedBatch = 25_000
	// codeStep shares no factor with 62^7, so its multiples are scattered and never repeat.
	codeStep = 2_176_477_521_739
	digits   = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
)

func codeNumber(link int) uint64 {
	high, low := bits.Mul64(uint64(link)+1, codeStep)
	return bits.Rem64(high, low, uint64(domain.IDSpace))
}

// codeOf gives the code of a seeded link, counting from 0. load.lua spells codes in the same way.
func codeOf(link int) domain.Code {
	var code [7]byte
	for i, number := 0, codeNumber(link); i < len(code); i, number = i+1, number/62 {
		code[i] = digits[number%62]
	}
	return domain.Code(code[:])
}

func destinationOf(link int) domain.Destination {
	return domain.Destination(
		fmt.Sprintf("https://www.site-%04d.example.com/articles/%07d?utm_source=newsletter", link%3000, link),
	)
}

// seed starts a log and writes links straight into it, encoding one batch while the last is stored.
func seed(ctx context.Context, log eventstore.Store, links int) error {
	if _, err := commands.StartLog(ctx, log); err != nil {
		return err
	}
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(1)
	for first := 0; first < links && ctx.Err() == nil; first += seedBatch {
		records := make([]eventstore.Record, min(seedBatch, links-first))
		var err error
		for i := 0; i < len(records) && err == nil; i++ {
			records[i], err = creationOf(first + i)
		}
		writes.Go(func() error {
			if err != nil {
				return err
			}
			return log.AppendMany(ctx, records)
		})
	}
	// A seeding that was interrupted between batches must not pass for a whole one.
	writes.Go(ctx.Err)
	return writes.Wait()
}

func creationOf(link int) (eventstore.Record, error) {
	id, err := uuid.NewV7()
	if err != nil {
		return eventstore.Record{}, err
	}
	now, code := domain.Instant(time.Now()), codeOf(link)
	return eventstore.Encode(eventstore.Envelope{
		ID: id, Operation: id, Stream: eventstore.LinkStream(code), Time: now,
		Actor: domain.Actor{Kind: domain.ActorAccount, ID: string(domain.AdminAccount)},
	}, domain.LinkCreated{
		Code:      code,
		Owner:     domain.AdminAccount.Owner(),
		URL:       destinationOf(link),
		Title:     domain.Title(fmt.Sprint("Article ", link)),
		CreatedAt: now,
	})
}
