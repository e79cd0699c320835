package commands

import (
	"context"
	"crypto/rand"
	"encoding/hex"

	"github.com/google/uuid"
)

// newUUID is ordered by time, which keeps the stores' indexes compact.
func newUUID() uuid.UUID { return uuid.Must(uuid.NewV7()) }

func randomHex(bytes int) string {
	raw := make([]byte, bytes)
	rand.Read(raw)
	return hex.EncodeToString(raw)
}

// newID makes the ID of a new thing, of which a request makes at most one for each name.
// It is random, unless the request has an idempotency key: then every repeat gets the same ID.
func newID(ctx context.Context, name string, bytes int) string {
	request := requestOf(ctx)
	if request == nil {
		return randomHex(bytes)
	}
	return request.derive("id "+name, bytes)
}
