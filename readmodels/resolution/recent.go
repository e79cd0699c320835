package resolution

import (
	"linkledger/domain"
	"linkledger/eventstore"
)

// generationSize is how many changed links a generation holds. When one is full, the one before it is forgotten.
const generationSize = 50_000

// recentChanges remembers the latest revision of each link that changed lately. It tells whether a
// state read a moment ago, or read by another process, has missed an event that the follower is already past.
type recentChanges struct {
	current, previous generation
}

// A generation holds the changes that came after a position.
type generation struct {
	after     eventstore.Position
	revisions map[domain.Code]domain.Revision
}

func newRecentChanges(head eventstore.Position) *recentChanges {
	return &recentChanges{
		current:  generation{after: head, revisions: map[domain.Code]domain.Revision{}},
		previous: generation{after: head},
	}
}

// note records a change, made after the position seen.
func (r *recentChanges) note(code domain.Code, revision domain.Revision, seen eventstore.Position) {
	if len(r.current.revisions) >= generationSize {
		r.previous = r.current
		r.current = generation{after: seen, revisions: map[domain.Code]domain.Revision{}}
	}
	r.current.revisions[code] = max(revision, r.latest(code))
}

// latest gives a link's newest remembered revision, or eventstore.NoStream.
func (r *recentChanges) latest(code domain.Code) domain.Revision {
	if revision, ok := r.current.revisions[code]; ok {
		return revision
	}
	if revision, ok := r.previous.revisions[code]; ok {
		return revision
	}
	return eventstore.NoStream
}

// covers reports whether every change that the follower has seen after a position is still remembered.
func (r *recentChanges) covers(position eventstore.Position) bool {
	return !position.Before(r.previous.after)
}
