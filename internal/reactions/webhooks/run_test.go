package webhooks_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/reactions/webhooks"
	"linkledger/internal/sidetable"
	"linkledger/internal/testing/testlog"
)

const (
	token  = "a-token-in-the-address"
	secret = "whsec_c2VjcmV0LXNlY3JldC1zZWNyZXQtc2VjcmV0"
)

type world struct {
	t     *testing.T
	log   testlog.Log
	table *sidetable.Table
}

func newWorld(t *testing.T) world {
	t.Parallel()
	table, err := sidetable.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "side.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = table.Close() })
	return world{t, testlog.New(t), table}
}

// work starts a worker. Stopping it gives its log.
func (w world) work() (stop func() string) {
	ctx, cancel := context.WithCancel(w.t.Context())
	var running sync.WaitGroup
	var output strings.Builder
	running.Go(func() {
		webhooks.Run(ctx, w.log, w.table, "epoch", 10*time.Millisecond, slog.New(slog.NewTextHandler(&output, nil)))
	})
	stop = func() string {
		cancel()
		running.Wait()
		return output.String()
	}
	w.t.Cleanup(func() { stop() })
	return stop
}

// A receiver is a webhook and its endpoint.
type receiver struct {
	world
	server *httptest.Server
	hook   domain.Webhook

	mu       sync.Mutex
	attempts []string
}

// receiver adds a webhook. Its endpoint gives each attempt, counted from 1, the status that answer chooses.
func (w world) receiver(
	id domain.WebhookID, topic domain.WebhookTopic, answer func(attempt int, r *http.Request) int,
) *receiver {
	r := &receiver{world: w}
	r.server = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		var body struct {
			Type string
			Data struct{ Code string }
		}
		text, _ := io.ReadAll(request.Body)
		leaks := strings.Contains(string(text), "example.org") || strings.Contains(string(text), "private note")
		if err := json.Unmarshal(text, &body); err != nil || leaks {
			w.t.Errorf("%s %s has the body %s", request.Method, request.URL, text)
		}
		r.mu.Lock()
		r.attempts = append(r.attempts, body.Type+":"+body.Data.Code)
		attempt := len(r.attempts)
		r.mu.Unlock()
		out.Header().Set("Location", "/elsewhere")
		out.WriteHeader(answer(attempt, request))
	}))
	w.t.Cleanup(r.server.Close)
	w.log.WriteStream(
		eventstore.WebhookStream,
		domain.WebhookAdded{
			WebhookID: id,
			Topics:    []domain.WebhookTopic{topic},
			URL:       domain.WebhookURL(r.server.URL + "/" + token),
			Secret:    secret,
		},
	)
	hooks, err := eventstore.Load[domain.Webhooks](w.t.Context(), w.log, eventstore.WebhookStream)
	if err != nil {
		w.t.Fatal(err)
	}
	r.hook = hooks.List[len(hooks.List)-1]
	return r
}

func accept(int, *http.Request) int { return http.StatusNoContent }

func (r *receiver) awaitStatus(behind int, lastError string) {
	r.t.Helper()
	testlog.Eventually(r.t, "the status is as expected", func() bool {
		gotBehind, gotError, err := webhooks.Status(r.t.Context(), r.log, r.table, "epoch", r.hook)
		return err == nil && gotBehind == behind && gotError == lastError
	})
}

func (r *receiver) expect(attempts ...string) {
	r.t.Helper()
	r.awaitStatus(0, "")
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(r.attempts, attempts) {
		r.t.Errorf("the attempts are %q, want %q", r.attempts, attempts)
	}
}

func TestWantedEventsAreSentInOrderDespiteFailures(t *testing.T) {
	w := newWorld(t)
	w.log.Write("old", testlog.Created("old"))
	links := w.receiver("links", domain.TopicLink, func(attempt int, _ *http.Request) int {
		return []int{200, 500, 307, 200, 204}[min(attempt, 5)-1]
	})
	reports := w.receiver("reports", domain.TopicReport, accept)
	w.log.Write("a", testlog.Created("a"), testlog.Blocked())
	w.log.Write("b", testlog.Created("b"))
	w.work()
	w.work()
	links.expect("link.created:a", "link.blocked:a", "link.blocked:a", "link.blocked:a", "link.created:b")
	reports.expect()
}

func TestADeadEndpointHoldsUpOnlyItself(t *testing.T) {
	w := newWorld(t)
	live, dead := w.receiver("live", domain.TopicLink, accept), w.receiver("dead", domain.TopicLink, accept)
	dead.server.Close()
	stop := w.work()
	w.log.Write("a", testlog.Created("a"), testlog.Blocked())
	dead.awaitStatus(2, "the endpoint refused the connection")
	live.expect("link.created:a", "link.blocked:a")
	if logged := stop(); strings.Contains(logged, token) || strings.Contains(logged, secret) ||
		strings.Contains(logged, "127.0.0.1") {
		t.Errorf("the log has %s", logged)
	}
}

// hangOnce leaves the first attempt unanswered until the sender gives up.
func hangOnce(arrived, abandoned chan struct{}) func(int, *http.Request) int {
	return func(attempt int, request *http.Request) int {
		if attempt == 1 {
			close(arrived)
			<-request.Context().Done()
			close(abandoned)
		}
		return http.StatusOK
	}
}

func TestADeliveryCutShortByShutdownIsSentAgain(t *testing.T) {
	w := newWorld(t)
	arrived := make(chan struct{})
	r := w.receiver("hook", domain.TopicLink, hangOnce(arrived, make(chan struct{})))
	w.log.Write("a", testlog.Created("a"))
	stop := w.work()
	<-arrived
	stop()
	r.awaitStatus(1, "")
	w.work()
	r.expect("link.created:a", "link.created:a")
}

func TestWebhooksComeAndGoWhileRunning(t *testing.T) {
	w := newWorld(t)
	w.work()
	arrived, abandoned := make(chan struct{}), make(chan struct{})
	removed := w.receiver("removed", domain.TopicLink, hangOnce(arrived, abandoned))
	w.log.Write("a", testlog.Created("a"))
	<-arrived
	w.log.WriteStream(eventstore.WebhookStream, domain.WebhookRemoved{WebhookID: "removed"})
	<-abandoned
	added := w.receiver("added", domain.TopicLink, accept)
	w.log.Write("b", testlog.Created("b"))
	added.expect("link.created:b")
	removed.awaitStatus(4, "")
}
