package redis

import (
	"cmp"
	"context"
	"time"

	"linkledger/eventstore"
)

// A View is a model as one projections.Runner follows it. Each of the runner's steps begins with Progress, and uses
// only the shards that answered that. So a shard that is down does not stop the others.
type View struct {
	// shards are those that answered.
	shards
	all shards
	// failure is the error of one that did not.
	failure error
	// start chooses where in the log the step begins.
	start func([]eventstore.Progress) eventstore.Progress
}

// FromSlowest gives the view that brings every shard to the head of the log.
func (m *Model) FromSlowest() *View { return &View{shards: m.shards, all: m.shards, start: slowest} }

// FromFastest gives the view that keeps the foremost shards at the head of the log, and leaves the others behind.
func (m *Model) FromFastest() *View { return &View{shards: m.shards, all: m.shards, start: fastest} }

// fastest gives the latest bookmark. It leaves out any halt, which is for the follower of all shards to clear.
func fastest(each []eventstore.Progress) (whole eventstore.Progress) {
	for _, one := range each {
		if whole.Bookmark.Position.Before(one.Bookmark.Position) {
			whole.Bookmark = one.Bookmark
		}
	}
	return whole
}

// Progress fails only if no shard answers.
func (v *View) Progress(ctx context.Context) (eventstore.Progress, error) {
	ctx, cancel := v.all.leavingTime(ctx)
	defer cancel()
	each, errs := v.all.progressOfEach(ctx)
	v.failure = cmp.Or(errs...)
	var answering shards
	var answers []eventstore.Progress
	for i, s := range v.all {
		if errs[i] == nil {
			answering = append(answering, s)
			answers = append(answers, each[i])
		}
	}
	if len(answers) == 0 {
		return eventstore.Progress{}, v.failure
	}
	v.shards = answering
	return v.start(answers), nil
}

// MarkCurrent ends a step. It fails if a shard was left out, so that the runner reports the outage and its lag grows.
func (v *View) MarkCurrent(ctx context.Context, at eventstore.Bookmark, asOf time.Time) error {
	return cmp.Or(v.shards.MarkCurrent(ctx, at, asOf), v.failure)
}
