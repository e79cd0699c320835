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
)

// A failure is the latest of a run of failed attempts. The zero failure means that all is well.
type failure struct {
	Cause string    `json:"cause"`
	At    time.Time `json:"at"`
	Count int       `json:"count"`
}

// backingOff reports whether it is too soon to try again. It looks both ways,
// so that a time from a clock that ran ahead cannot stop deliveries for long.
func (f failure) backingOff(now time.Time) bool {
	wait := firstBackOff
	for i := 1; i < f.Count && wait < longestBackOff; i++ {
		wait *= 2
	}
	return f.Count > 0 && now.Sub(f.At).Abs() < min(wait, longestBackOff)
}

// failures keeps one webhook's failure in the side table, so that all workers back off together and the API can show
// it.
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

func (f failures) note(ctx context.Context, latest failure) error {
	text, err := json.Marshal(latest)
	if err != nil {
		return err
	}
	return f.table.Put(ctx, f.key, string(text))
}

// clear outlives its context: failing here would send a delivered event again.
func (f failures) clear(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	return f.table.Delete(ctx, f.key)
}
