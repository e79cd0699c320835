package webhooks_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/internal/testing/core"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

const token = "a-token-in-the-address"

// A world is a service whose owners' webhooks may reach loopback, on a clock that a test can put forward.
type world struct {
	*core.Core
	t     *testing.T
	ahead *atomic.Int64
}

func newWorld(t *testing.T) world {
	t.Parallel()
	w := world{t: t, ahead: new(atomic.Int64)}
	w.Core = core.New(t, func(config *commands.Config) {
		config.WebhookPolicy.PrivateNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
		config.Now = func() time.Time { return time.Now().Add(time.Duration(w.ahead.Load())) }
	})
	return w
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w world) pass(d time.Duration) { w.ahead.Add(int64(d)) }

// hurry waits for a condition, while back-offs go by.
func (w world) hurry(what string, holds func() bool) {
	w.t.Helper()
	testlog.Eventually(w.t, what, func() bool {
		if holds() {
			return true
		}
		w.pass(time.Minute)
		return false
	})
}

func (w world) create(by core.Account, alias string, owner domain.OwnerID) {
	link := wire.CreateLink{Alias: alias, URL: "https://example.org/hidden", Owner: string(owner)}
	must(w.Commands.Create(w.t.Context(), by.Caller, link))
}

func (w world) revoke(account core.Account) {
	must(w.Commands.RevokeKey(w.t.Context(), w.Admin.APIKey, account.Account, account.Key, ""))
}

func (w world) expectRefusal(err error, cause domain.Cause) {
	w.t.Helper()
	if refusal, refused := errors.AsType[*domain.Refusal](err); !refused || refusal.Cause != cause {
		w.t.Fatalf("got %v, want the refusal %s", err, cause)
	}
}

// A post is what a receiver got. Its name is the event's type and code.
type post struct {
	name   string
	header http.Header
	body   []byte
}

func (p post) isSignedWith(secret domain.WebhookSecret) bool {
	return must(standard.NewWebhook(string(secret))).Verify(p.body, p.header) == nil
}

// An answerer gives the status for a receiver's attempt, counted from 1.
type answerer func(attempt int, got post, request *http.Request) int

func accept(int, post, *http.Request) int { return http.StatusNoContent }

// A receiver is a webhook and its endpoint.
type receiver struct {
	world
	hook   domain.Webhook
	server *httptest.Server

	mu    sync.Mutex
	posts []post
}

func (w world) receiver(by core.Account, input wire.AddWebhook, answer answerer) *receiver {
	r := &receiver{world: w}
	r.server = httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		var event struct {
			Type string
			Data struct{ Code string }
		}
		_ = json.Unmarshal(body, &event)
		got := post{name: event.Type + ":" + event.Data.Code, header: request.Header, body: body}
		r.mu.Lock()
		r.posts = append(r.posts, got)
		attempt := len(r.posts)
		r.mu.Unlock()
		writer.Header().Set("Location", "/elsewhere")
		writer.WriteHeader(answer(attempt, got, request))
		_, _ = io.WriteString(writer, "an\x1b[2J\r\nanswer")
	}))
	w.t.Cleanup(r.server.Close)
	input.URL = r.server.URL + "/" + token
	r.hook = must(w.Commands.AddWebhook(w.t.Context(), by.Caller, input))
	return r
}

func (r *receiver) all() []post {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.posts)
}

func (r *receiver) status() domain.WebhookStatus {
	return *must(r.Queries.Webhook(r.t.Context(), r.Admin.Caller, r.hook.WebhookID)).Status
}

// expect waits until that many posts have come and the queue is empty, and checks that they are the ones named.
func (r *receiver) expect(names ...string) {
	r.t.Helper()
	r.hurry("the events are delivered", func() bool { return len(r.all()) >= len(names) && r.status().Behind == 0 })
	var got []string
	for _, one := range r.all() {
		got = append(got, one.name)
	}
	if !slices.Equal(got, names) {
		r.t.Fatalf("the posts are %q, want %q", got, names)
	}
}

// awaitFailing gives the event that holds up the queue.
func (r *receiver) awaitFailing(code domain.Code) (failing domain.Undelivered) {
	r.t.Helper()
	testlog.Eventually(r.t, "an event is failing", func() bool {
		failing, _ = r.status().Failing()
		return failing.Last.Event.Code == code
	})
	return failing
}

func (r *receiver) count(name string) int {
	return len(slices.DeleteFunc(r.all(), func(p post) bool { return p.name != name }))
}
