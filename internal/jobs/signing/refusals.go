package signing

import (
	"context"
	"encoding/json"
	"time"

	"linkledger/internal/sidetable"
)

const (
	refusalRow = "audit/worker-refusal"
	// refusalLife is how long a stored refusal is shown. A worker that still refuses stores it again at each try.
	refusalLife = 3 * signInterval
)

// Refusals carry a worker's refusal to sign to the status page, which another process may serve.
type Refusals struct {
	Table *sidetable.Table
}

type storedRefusal struct {
	Message string    `json:"message"`
	At      time.Time `json:"at"`
}

// report keeps a message, or clears the last one if it is empty.
func (r Refusals) report(ctx context.Context, message string) error {
	if message == "" {
		return r.Table.Delete(ctx, refusalRow)
	}
	text, err := json.Marshal(storedRefusal{Message: message, At: time.Now()})
	if err != nil {
		return err
	}
	return r.Table.Put(ctx, refusalRow, string(text))
}

// Latest gives why a worker has lately refused to sign, or "".
func (r Refusals) Latest(ctx context.Context) (string, error) {
	text, err := r.Table.Get(ctx, refusalRow)
	if err != nil || text == "" {
		return "", err
	}
	var stored storedRefusal
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return "", err
	}
	if time.Since(stored.At) > refusalLife {
		return "", nil
	}
	return stored.Message, nil
}
