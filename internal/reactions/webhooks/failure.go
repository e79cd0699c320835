package webhooks

import (
	"context"
	"encoding/json"
	"time"

	"linkledger/internal/sidetable"
)

const (
	firstBackOff   = time.Second
	longestBackOff = 5 * time.Minute
	// maxDoublings is more than enough to reach longestBackOff, and too few to overflow.
	maxDoublings = 20
)

// A failure is the latest of a run of failed attempts. The zero failure means that all is well.
type failure struct {
	Cause string    `json:"cause"`
	At    time.Time `json:"at"`
	Count int       `json:"count"`
}

// backingOff reports whether it is too soon to try again. The wait doubles with each failure.
func (f failure) backingOff(now time.Time) bool {
	if f.Count <= 0 {
		return false
	}
	wait := min(firstBackOff<<min(f.Count-1, maxDoublings), longestBackOff)
	// f.At may come from a clock that ran ahead. Taking the distance either way keeps that from stopping deliveries.
	return now.Sub(f.At).Abs() < wait
}

// failures keeps one webhook's latest failure in the side table, so that all workers back off together, and so that
// the API can show it.
type failures struct {
	table *sidetable.Table
	key   string
}

func (f failures) last(ctx context.Context) (failure, error) {
	var last failure
	text, err := f.table.Get(ctx, f.key)
	if err == nil && text != "" {
		err = json.Unmarshal([]byte(text), &last)
	}
	return last, err
}

func (f failures) save(ctx context.Context, latest failure) error {
	text, err := json.Marshal(latest)
	if err != nil {
		return err
	}
	return f.table.Put(ctx, f.key, string(text))
}

// clear ignores a cancelled context, since failing here would send a delivered event again.
func (f failures) clear(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	return f.table.Delete(ctx, f.key)
}
