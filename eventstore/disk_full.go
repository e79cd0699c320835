package eventstore

import (
	"context"
	"errors"
)

// ErrDiskFull means that a write was refused because the disk has no room for it. Nothing of it was written.
var ErrDiskFull = errors.New("the data disk is full")

type takedownKey struct{}

// ForTakedown marks the appends made with the context as part of a takedown, for which a store may keep room in
// reserve.
func ForTakedown(ctx context.Context) context.Context {
	return context.WithValue(ctx, takedownKey{}, true)
}

// IsForTakedown reports whether the context was marked by ForTakedown.
func IsForTakedown(ctx context.Context) bool { return ctx.Value(takedownKey{}) != nil }
