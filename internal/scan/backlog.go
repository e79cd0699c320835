package scan

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/internal/scan/safebrowsing"
	"linkledger/internal/sidetable"
)

// backlogKey holds the queues, as JSON, in the order of their turns. Their pages have keys that begin with it.
const backlogKey = "scan/backlog"

// A backlog is the links that wait for Safe Browsing, in a queue for each account. It holds only their codes, so a
// purge has nothing to erase here. Workers share it: a crash or a race may give a link twice, but loses none.
type backlog struct {
	table *sidetable.Table
}

// A queue is an account's pages of codes, numbered from First up to but not including End. It is kept when it is empty,
// so that no number is used again and a slow worker cannot delete a newer page.
type queue struct {
	Account domain.AccountID `json:"account"`
	First   int              `json:"first"`
	End     int              `json:"end"`
}

func (q queue) pageKey(page int) string { return fmt.Sprintf("%s/%s/%d", backlogKey, q.Account, page) }

// add puts up to safebrowsing.MaxDestinations links at the end of an account's queue.
func (b backlog) add(ctx context.Context, account domain.AccountID, links []domain.Link) error {
	codes := make([]domain.Code, len(links))
	for i, link := range links {
		codes[i] = link.Code
	}
	return b.addPage(ctx, account, codes)
}

func (b backlog) addPage(ctx context.Context, account domain.AccountID, codes []domain.Code) error {
	words := make([]string, len(codes))
	for i, code := range codes {
		words[i] = string(code)
	}
	page := strings.Join(words, " ")
	return b.update(ctx, func(queues []queue) ([]queue, error) {
		queues, i := findOrAddQueue(queues, account)
		for {
			// A page may be there already, from a worker that has not counted it. Then it is counted now.
			key := queues[i].pageKey(queues[i].End)
			queues[i].End++
			if added, err := b.table.Swap(ctx, key, "", page); err != nil || added {
				return queues, err
			}
		}
	})
}

// takeTurn gives check the oldest codes of the account whose turn it is, and removes them if it succeeds. Those that
// it had no room for go to the end of the queue. That account goes last even after a failure, so that a link that
// cannot be checked holds up no other account.
func (b backlog) takeTurn(
	ctx context.Context, check func([]domain.Code) (unchecked []domain.Code, err error),
) (found bool, err error) {
	var turn queue
	err = b.update(ctx, func(queues []queue) ([]queue, error) {
		i := slices.IndexFunc(queues, func(q queue) bool { return q.First < q.End })
		found = i >= 0
		if !found {
			return queues, nil
		}
		turn = queues[i]
		return append(slices.Delete(queues, i, i+1), turn), nil
	})
	if err != nil || !found {
		return false, err
	}
	codes, end, err := b.readBatch(ctx, turn)
	if err != nil {
		return true, err
	}
	unchecked, err := check(codes)
	if err != nil {
		return true, err
	}
	if len(unchecked) > 0 {
		if err := b.addPage(ctx, turn.Account, unchecked); err != nil {
			return true, err
		}
	}
	return true, b.removePages(ctx, turn, end)
}

// readBatch gives the codes of as many of a queue's first pages as can be checked at once, and the next page's number.
func (b backlog) readBatch(ctx context.Context, q queue) (codes []domain.Code, end int, err error) {
	for end = q.First; end < q.End; end++ {
		stored, err := b.table.Get(ctx, q.pageKey(end))
		if err != nil {
			return nil, 0, err
		}
		page := strings.Fields(stored)
		if len(codes)+len(page) > safebrowsing.MaxDestinations {
			break
		}
		for _, code := range page {
			codes = append(codes, domain.Code(code))
		}
	}
	return codes, end, nil
}

// removePages removes a queue's pages before end. If it stops halfway, those that are gone read as empty.
func (b backlog) removePages(ctx context.Context, q queue, end int) error {
	for page := q.First; page < end; page++ {
		if err := b.table.Delete(ctx, q.pageKey(page)); err != nil {
			return err
		}
	}
	return b.update(ctx, func(queues []queue) ([]queue, error) {
		queues, i := findOrAddQueue(queues, q.Account)
		queues[i].First = max(queues[i].First, end)
		return queues, nil
	})
}

// update changes the queues, and begins again if another worker changed them meanwhile.
func (b backlog) update(ctx context.Context, change func([]queue) ([]queue, error)) error {
	for {
		stored, err := b.table.Get(ctx, backlogKey)
		if err != nil {
			return err
		}
		var before []queue
		if stored != "" {
			if err := json.Unmarshal([]byte(stored), &before); err != nil {
				return fmt.Errorf("the side table's %s is damaged: %w", backlogKey, err)
			}
		}
		after, err := change(slices.Clone(before))
		if err != nil || slices.Equal(before, after) {
			return err
		}
		text, err := json.Marshal(after)
		if err != nil {
			return err
		}
		if swapped, err := b.table.Swap(ctx, backlogKey, stored, string(text)); err != nil || swapped {
			return err
		}
	}
}

// findOrAddQueue gives the queues and the index of an account's. A new one has the next turn.
func findOrAddQueue(queues []queue, account domain.AccountID) ([]queue, int) {
	if i := slices.IndexFunc(queues, func(q queue) bool { return q.Account == account }); i >= 0 {
		return queues, i
	}
	return slices.Insert(queues, 0, queue{Account: account}), 0
}
