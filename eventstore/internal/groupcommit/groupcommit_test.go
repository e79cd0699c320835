package groupcommit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"linkledger/eventstore"
	"linkledger/eventstore/storetest"
)

func TestAppendsThatQueueShareACommitAndNoneIsAnsweredBeforeIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		durable := make(chan struct{})
		var sizes []int
		writer := Start(func(_ context.Context, appends []Append) ([]Outcome, error) {
			<-durable
			sizes = append(sizes, len(appends))
			return make([]Outcome, len(appends)), nil
		})
		defer writer.Close()
		answered := make(chan error, 11)
		for i := range 11 {
			stream := eventstore.Stream(fmt.Sprint("link-", i))
			go func() {
				_, err := writer.Append(t.Context(), stream, eventstore.NoStream, storetest.Records(stream, 0, 1)...)
				answered <- err
			}()
			synctest.Wait()
		}
		if len(answered) != 0 {
			t.Fatalf("%d appends were answered before any commit", len(answered))
		}
		close(durable)
		for range 11 {
			if err := <-answered; err != nil {
				t.Error(err)
			}
		}
		if !slices.Equal(sizes, []int{1, 10}) {
			t.Errorf("commits held %v appends, want [1 10]", sizes)
		}
	})
}

func TestARejectedAppendFailsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		writer := Start(func(_ context.Context, appends []Append) ([]Outcome, error) {
			<-gate
			if slices.ContainsFunc(appends, func(a Append) bool { return a.Records[0].Stream == "link-bad" }) {
				return nil, ErrRejected
			}
			return make([]Outcome, len(appends)), nil
		})
		defer writer.Close()
		var appenders sync.WaitGroup
		for _, stream := range []eventstore.Stream{"link-first", "link-good", "link-bad", "link-fine"} {
			appenders.Go(func() {
				_, err := writer.Append(t.Context(), stream, eventstore.NoStream, storetest.Records(stream, 0, 1)...)
				if errors.Is(err, ErrRejected) != (stream == "link-bad") {
					t.Errorf("%s: %v", stream, err)
				}
			})
			synctest.Wait()
		}
		close(gate)
		appenders.Wait()
	})
}
