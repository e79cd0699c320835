package audit

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"linkledger/eventstore"
)

// A rootBuilder works out a tree's root from its leaves, in order, in memory that grows only with the tree's height.
type rootBuilder struct {
	size int64
	// peaks are the roots of the complete subtrees, largest first.
	peaks []tlog.Hash
}

// add merges the leaf with each peak of its own height, as adding one to a binary number carries.
func (r *rootBuilder) add(leaf tlog.Hash) {
	for n := r.size; n%2 == 1; n /= 2 {
		last := len(r.peaks) - 1
		leaf = tlog.NodeHash(r.peaks[last], leaf)
		r.peaks = r.peaks[:last]
	}
	r.peaks = append(r.peaks, leaf)
	r.size++
}

func (r *rootBuilder) tree() tlog.Tree {
	tree := tlog.Tree{N: r.size}
	for i, peak := range slices.Backward(r.peaks) {
		if i < len(r.peaks)-1 {
			peak = tlog.NodeHash(peak, tree.Hash)
		}
		tree.Hash = peak
	}
	return tree
}

// Rehash gives the tree of the log's first events, up to size of them, from the log alone.
func Rehash(ctx context.Context, log eventstore.Reader, size int64) (tlog.Tree, error) {
	var root rootBuilder
	for after := (eventstore.Position{}); root.size < size; {
		reading, cancel := context.WithTimeout(ctx, time.Minute)
		records, err := log.ReadAll(reading, after, int(min(scanBatch, size-root.size)))
		cancel()
		if err != nil || len(records) == 0 {
			return root.tree(), err
		}
		for _, record := range records {
			// No hash covers the stream that a store files an event under, so changing that would hide the event
			// from its link unnoticed. Decoding the envelope checks that the two agree.
			_, misfiled := eventstore.DecodeEnvelope(record)
			leaf, err := leafOf(record)
			if err = errors.Join(misfiled, err); err != nil {
				return tlog.Tree{}, err
			}
			root.add(leaf)
			after = record.Position
		}
	}
	return root.tree(), nil
}
