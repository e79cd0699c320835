package fakeesdb

import (
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/google/uuid"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// These are the rules that the adapter's tests would not notice the loss of.

func connect(t *testing.T, server *Server) *esdb.Client {
	t.Helper()
	config, err := esdb.ParseConnectionString(server.URL())
	if err != nil {
		t.Fatal(err)
	}
	config.Logger = esdb.NoopLogging()
	client, err := esdb.NewClient(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func TestRepeatedAppends(t *testing.T) {
	const refused = -1
	l := newLog()
	a, b, c := uuid.New(), uuid.New(), uuid.New()
	for _, step := range []struct {
		name     string
		before   func()
		expected int64
		ids      []uuid.UUID
		want     int64
	}{
		{"a stream that must exist", nil, streamExists, []uuid.UUID{a}, refused},
		{"the first write", nil, noStream, []uuid.UUID{a, b}, 1},
		{"a repeat of its start", nil, noStream, []uuid.UUID{a}, 0},
		{"a repeat out of place", nil, noStream, []uuid.UUID{b}, refused},
		{"a recent repeat", nil, anyRevision, []uuid.UUID{a, b}, 1},
		{"a recent repeat with a new end", nil, anyRevision, []uuid.UUID{a, c}, refused},
		{"a new start with an old end", nil, anyRevision, []uuid.UUID{c, a}, 3},
		{"an old ID at the end", nil, 3, []uuid.UUID{b}, 4},
		{"a forgotten repeat", l.forgetRecentIDs, anyRevision, []uuid.UUID{b}, 5},
		{"a repeat at its revision", nil, noStream, []uuid.UUID{a, b}, 1},
		{"a soft-deleted stream", func() { l.write("$$s", truncation(softDeleted)) }, noStream, []uuid.UUID{c}, 6},
		{"a repeat of that", nil, noStream, []uuid.UUID{c}, refused},
	} {
		if step.before != nil {
			step.before()
		}
		var batch []*event
		for _, id := range step.ids {
			batch = append(batch, &event{id: id})
		}
		got := int64(refused)
		if last, err := l.commit("s", step.expected, batch); err == nil {
			got = last.revision
		}
		if got != step.want {
			t.Errorf("%s: revision %d, want %d", step.name, got, step.want)
		}
	}
}

func TestAnAppendOverTheCapIsRefused(t *testing.T) {
	client := connect(t, Start(t))
	_, err := client.AppendToStream(
		t.Context(),
		"s",
		esdb.AppendToStreamOptions{},
		esdb.EventData{EventType: "Big", Data: make([]byte, maxAppendBytes)},
	)
	if status.Code(err) != codes.InvalidArgument {
		t.Errorf("got %v, want InvalidArgument", err)
	}
}

func types(t *testing.T, client *esdb.Client, options esdb.ReadAllOptions, count uint64) []string {
	t.Helper()
	read, err := client.ReadAll(t.Context(), options, count)
	if err != nil {
		t.Fatal(err)
	}
	defer read.Close()
	var found []string
	for {
		e, err := read.Recv()
		if errors.Is(err, io.EOF) {
			return found
		}
		if err != nil {
			t.Fatal(err)
		}
		found = append(found, e.Event.EventType)
	}
}

func TestOnlyAForwardReadIncludesItsPosition(t *testing.T) {
	server := Start(t)
	client := connect(t, server)
	server.Write("s", "Before", `{}`, "")
	written, err := client.AppendToStream(
		t.Context(), "s", esdb.AppendToStreamOptions{}, esdb.EventData{EventType: "At"},
	)
	if err != nil {
		t.Fatal(err)
	}
	server.Write("other", "Filtered", `{}`, "")
	server.Write("s", "After", `{}`, "")
	at := esdb.Position{Commit: written.CommitPosition, Prepare: written.PreparePosition}
	got := slices.Concat(
		types(t, client, esdb.ReadAllOptions{From: at, Direction: esdb.Backwards}, 1),
		types(t, client, esdb.ReadAllOptions{From: at, Direction: esdb.Forwards}, 1),
	)
	filter := &esdb.SubscriptionFilter{Type: esdb.StreamFilterType, Prefixes: []string{"s"}}
	subscription, err := client.SubscribeToAll(t.Context(), esdb.SubscribeToAllOptions{From: at, Filter: filter})
	if err != nil {
		t.Fatal(err)
	}
	if first := subscription.Recv().EventAppeared; first != nil {
		got = append(got, first.Event.EventType)
	}
	if want := []string{"Before", "At", "After"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFollowerServesStaleReadsWithoutTheHeader(t *testing.T) {
	leader := Start(t)
	leader.Write("s", "Old", `{}`, "")
	client := connect(t, leader.StartFollower())
	leader.Write("s", "New", `{}`, "")
	// The client never sends the header, even when told to.
	got := types(t, client, esdb.ReadAllOptions{From: esdb.End{}, Direction: esdb.Backwards, RequiresLeader: true}, 1)
	if !slices.Equal(got, []string{"Old"}) {
		t.Errorf("the newest event is %v", got)
	}
}
