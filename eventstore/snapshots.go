package eventstore

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/maypok86/otter/v2"

	"linkledger/domain"
)

const (
	// snapshotEvery is how many events lie between two snapshots. Most streams are shorter, and get none.
	snapshotEvery = 32
	// snapshotBytes bounds all the snapshots of a process. Those of the least used streams are dropped first.
	snapshotBytes = 16 << 20
	// snapshotOverhead is about what a snapshot takes besides its texts.
	snapshotOverhead = 512
)

// Snapshots holds, in memory, what long streams added up to at some of their revisions. A load starts from one and
// reads the rest from the log, so its answer is never stale. It is safe for concurrent use.
type Snapshots struct {
	// streams has each stream's snapshots, oldest first. A list is never changed once it is in there.
	streams *otter.Cache[Stream, []snapshot]
	// replays lets one long replay of a stream run at a time, so that the others can start from its snapshots.
	replays Locks[Stream]
	// erasures counts the calls of ForgetErased. A replay that began before one may hold what was erased.
	erasures atomic.Int64
}

type snapshot struct {
	state any
	last  Envelope
	bytes int
}

// NewSnapshots makes an empty Snapshots.
func NewSnapshots() *Snapshots {
	return &Snapshots{
		streams: otter.Must(&otter.Options[Stream, []snapshot]{MaximumWeight: snapshotBytes, Weigher: weigh}),
	}
}

func weigh(_ Stream, snapshots []snapshot) uint32 {
	total := 0
	for _, held := range snapshots {
		total += held.bytes
	}
	return uint32(min(total, snapshotBytes))
}

// A snapshotter is a reader that has Snapshots. Every function that loads a state uses them.
type snapshotter interface {
	Snapshots() *Snapshots
}

// WithSnapshots gives a store whose long streams are loaded from snapshots. A wrapper around it hides them again.
func WithSnapshots(store Store, snapshots *Snapshots) Store { return snapshotStore{store, snapshots} }

type snapshotStore struct {
	Store
	snapshots *Snapshots
}

func (s snapshotStore) Snapshots() *Snapshots { return s.snapshots }

// snapshotsOf gives the reader's Snapshots, or nil if it has none or they cannot hold an S. A snapshot is shared,
// so only the states whose Evolve promises to leave its receiver untouched may have one.
func snapshotsOf[S any](reader StreamReader) *Snapshots {
	holder, has := reader.(snapshotter)
	if !has {
		return nil
	}
	switch any((*S)(nil)).(type) {
	case *domain.Link, *domain.Account, *domain.ShortDomains, *domain.Webhooks:
		return holder.Snapshots()
	}
	return nil
}

// newestSnapshot gives the newest snapshot whose last event is wanted, or else the start of the stream.
func newestSnapshot[S State[S]](s *Snapshots, stream Stream, wanted func(Envelope) bool) Loaded[S] {
	if s == nil {
		return startOf[S]()
	}
	snapshots, _ := s.streams.GetIfPresent(stream)
	for _, held := range slices.Backward(snapshots) {
		if state, ok := held.state.(S); ok && wanted(held.last) {
			return Loaded[S]{State: state, Last: held.last}
		}
	}
	return startOf[S]()
}

// snapshotDue reports whether a snapshot is taken just after the event at a revision.
func snapshotDue(revision domain.Revision) bool { return (revision+1)%snapshotEvery == 0 }

// add keeps a snapshot, if it is the stream's newest and nothing was erased since the count of erasures was taken.
func (s *Snapshots) add(state any, last Envelope, erasures int64) {
	added := snapshot{state: state, last: last, bytes: snapshotOverhead + len(fmt.Sprint(state))}
	s.streams.Compute(last.Stream, func(held []snapshot, found bool) ([]snapshot, otter.ComputeOp) {
		isOvertaken := found && held[len(held)-1].last.Revision >= last.Revision
		if isOvertaken || s.erasures.Load() != erasures {
			return held, otter.CancelOp
		}
		tooOld := func(older snapshot) bool { return !worthKeeping(older.last.Revision, last.Revision) }
		return append(slices.DeleteFunc(slices.Clone(held), tooOld), added), otter.WriteOp
	})
}

// worthKeeping thins a stream's snapshots out with age. The one after n events stays while the stream grows by twice
// the largest power of two that divides n. So one is left for each power of two, and the cost of loading an earlier
// state follows from how far back it is.
func worthKeeping(revision, newest domain.Revision) bool {
	events := revision + 1
	largestPowerOfTwo := events & -events
	return newest-revision < 2*largestPowerOfTwo
}

func (s *Snapshots) forget(stream Stream) {
	if s != nil {
		s.streams.Invalidate(stream)
	}
}

// ForgetErased drops the snapshots of a stream. Call it once reads have stopped giving the stream's erased values.
func (s *Snapshots) ForgetErased(stream Stream) {
	s.erasures.Add(1)
	s.forget(stream)
}
