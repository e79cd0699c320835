package webhooks_test

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

func TestWantedEventsAreSentInOrderDespiteFailures(t *testing.T) {
	w := newWorld(t)
	w.Log.Write("old", testlog.Created("old"))
	links := w.receiver(w.Admin, wire.AddWebhook{}, func(attempt int, _ post, _ *http.Request) int {
		return []int{200, 500, 307, 200, 204}[min(attempt, 5)-1]
	})
	reports := w.receiver(w.Admin, wire.AddWebhook{Topics: []string{"report"}}, accept)
	w.Log.Write("a", testlog.Created("a"), testlog.Blocked())
	w.Log.Write("b", testlog.Created("b"))
	w.RunWebhooks()
	w.RunWebhooks()
	links.expect("link.created:a", "link.blocked:a", "link.blocked:a", "link.blocked:a", "link.created:b")
	reports.expect()
	for _, got := range links.all() {
		if !got.isSignedWith(links.hook.Secret) || got.isSignedWith(reports.hook.Secret) {
			t.Errorf("%s is signed %s", got.name, got.header.Get("Webhook-Signature"))
		}
	}
	redirected := links.status().Recent[2]
	if redirected.Status != 307 || redirected.Delivered() || redirected.Answer != "an [2J answer" {
		t.Errorf("the redirect is kept as %+v", redirected)
	}
}

func TestABacklogOfManyChunksAndTurnsArrivesOnceAndInOrder(t *testing.T) {
	w := newWorld(t)
	shop := w.NewAccount("Shop", domain.RoleOwner)
	admins, shops := w.receiver(w.Admin, wire.AddWebhook{}, accept), w.receiver(shop, wire.AddWebhook{}, accept)
	w.create(shop, "menu", "")
	names := []string{"link.created:menu"}
	var events []domain.Event
	for range 80 {
		events = append(events, domain.LinkDisabled{}, domain.LinkEnabled{}, domain.LinkDescribed{})
		names = append(names, "link.disabled:menu", "link.enabled:menu", "link.described:menu")
	}
	w.Log.Write("menu", events...)
	w.RunWebhooks()
	admins.expect(names...)
	shops.expect(names...)
}

func TestADeadEndpointHoldsUpOnlyItself(t *testing.T) {
	w := newWorld(t)
	var logged bytes.Buffer
	w.Webhooks.Logger = slog.New(slog.NewTextHandler(&logged, nil))
	live, dead := w.receiver(w.Admin, wire.AddWebhook{}, accept), w.receiver(w.Admin, wire.AddWebhook{}, accept)
	dead.server.Close()
	stop := w.RunWebhooks()
	w.Log.Write("a", testlog.Created("a"), testlog.Blocked())
	dead.awaitFailing("a")
	live.expect("link.created:a", "link.blocked:a")
	if status := dead.status(); status.Behind != 2 || status.Obstacle() != "the endpoint refused the connection" {
		t.Errorf("the status is %+v", status)
	}
	stop()
	for _, secret := range []string{token, string(dead.hook.Secret), "127.0.0.1"} {
		if strings.Contains(logged.String(), secret) {
			t.Errorf("the log has %s", &logged)
		}
	}
}

// hang leaves an attempt unanswered until the sender gives up.
func hang(_ int, _ post, request *http.Request) int {
	<-request.Context().Done()
	return http.StatusOK
}

func TestADeliveryCutShortByShutdownIsSentAgain(t *testing.T) {
	w := newWorld(t)
	r := w.receiver(w.Admin, wire.AddWebhook{}, func(attempt int, got post, request *http.Request) int {
		if attempt == 1 {
			return hang(attempt, got, request)
		}
		return http.StatusOK
	})
	w.Log.Write("a", testlog.Created("a"))
	stop := w.RunWebhooks()
	testlog.Eventually(t, "it arrives", func() bool { return len(r.all()) == 1 })
	stop()
	if status := r.status(); status.Behind != 1 || status.Obstacle() != "" {
		t.Errorf("the status is %+v", status)
	}
	w.RunWebhooks()
	r.expect("link.created:a", "link.created:a")
}

func TestAnEndpointThatSwitchesProtocolsCannotHoldAnAttemptOpen(t *testing.T) {
	w := newWorld(t)
	endpoint := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, _ *http.Request) {
		connection, _, err := http.NewResponseController(writer).Hijack()
		must(0, err)
		defer connection.Close()
		_, _ = io.WriteString(connection, "HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: x\r\n\r\n")
		<-t.Context().Done()
	}))
	t.Cleanup(endpoint.Close)
	hook := must(w.Commands.AddWebhook(t.Context(), w.Admin.Caller, wire.AddWebhook{URL: endpoint.URL}))
	w.Log.Write("a", testlog.Created("a"))
	w.RunWebhooks()
	r := &receiver{world: w, hook: hook}
	if last := r.awaitFailing("a").Last; last.Status != http.StatusSwitchingProtocols {
		t.Errorf("the attempt is %+v", last)
	}
}

func refuseAll(int, post, *http.Request) int { return http.StatusInternalServerError }

func TestWebhooksComeAndGoWhileRunningAndLeaveNothingBehind(t *testing.T) {
	w := newWorld(t)
	w.RunWebhooks()
	shop := w.NewAccount("Shop", domain.RoleOwner)
	removed := []*receiver{
		w.receiver(w.Admin, wire.AddWebhook{}, refuseAll), w.receiver(shop, wire.AddWebhook{}, refuseAll),
	}
	w.create(shop, "a", "")
	for _, r := range removed {
		r.awaitFailing("a")
		must(w.Commands.RemoveWebhook(t.Context(), w.Admin.Caller, r.hook.WebhookID, ""))
	}
	testlog.Eventually(t, "their rows are erased", func() bool {
		left := 0
		err := w.Side.EachRow(t.Context(), func(row sidetable.Row) error {
			if !strings.HasPrefix(row.Key, "webhook/user/") {
				left++
			}
			return nil
		})
		return err == nil && left == 0
	})
	added := w.receiver(w.Admin, wire.AddWebhook{}, accept)
	w.create(shop, "b", "")
	added.expect("link.created:b")
	if sent := removed[0].count("link.created:b") + removed[1].count("link.created:b"); sent > 0 {
		t.Error("a removed webhook was sent an event")
	}
}

// refusing refuses the events of links whose codes begin with "bad", until it is mended.
func refusing(mended *atomic.Bool) answerer {
	return func(_ int, got post, _ *http.Request) int {
		if strings.Contains(got.name, ":bad") && !mended.Load() {
			return http.StatusUnprocessableEntity
		}
		return http.StatusOK
	}
}

func TestARefusedEventIsSetAsideAndStillDeliveredInTheEnd(t *testing.T) {
	w := newWorld(t)
	var mended atomic.Bool
	r := w.receiver(w.Admin, wire.AddWebhook{}, refusing(&mended))
	w.Log.Write("bad", testlog.Created("bad"))
	w.Log.Write("good", testlog.Created("good"))
	w.RunWebhooks()
	w.hurry("the queue goes on", func() bool { return r.count("link.created:good") == 1 && r.status().Behind == 0 })
	status := r.status()
	setAside := status.InState(domain.EventSetAside)
	if len(setAside) != 1 || status.Obstacle() != "" || r.count("link.created:bad") < 20 {
		t.Fatalf("the status is %+v", status)
	}
	mended.Store(true)
	w.pass(6 * time.Hour)
	w.hurry("it is delivered", func() bool { return len(r.status().Undelivered) == 0 })
	if latest := r.status().Recent[0]; latest.Event.Code != "bad" || !latest.Delivered() {
		t.Errorf("the latest delivery is %+v", latest)
	}
}

func TestSkipAndReplayAreSafeToRepeat(t *testing.T) {
	w := newWorld(t)
	ctx, shop := t.Context(), w.NewAccount("Shop", domain.RoleOwner)
	var mended atomic.Bool
	r := w.receiver(shop, wire.AddWebhook{}, refusing(&mended))
	skip := func(id domain.WebhookEventID) error {
		return w.Commands.SkipWebhookEvent(ctx, shop.Caller, r.hook.WebhookID, wire.SkipEvent{EventID: id})
	}
	replay := func(input wire.ReplayEvents) error {
		return w.Commands.ReplayWebhookEvents(ctx, shop.Caller, r.hook.WebhookID, input)
	}
	for _, alias := range []string{"bad1", "bad2", "good"} {
		w.create(shop, alias, "")
	}
	w.RunWebhooks()
	first := r.awaitFailing("bad1").Last.Event.ID
	w.expectRefusal(skip(""), "required")
	must(0, skip(first))
	second := r.awaitFailing("bad2").Last.Event.ID
	must(0, skip(first))
	if failing, _ := r.status().Failing(); failing.Last.Event.ID != second || r.count("link.created:good") > 0 {
		t.Fatalf("a second skip moved the queue on: %+v", r.status())
	}

	mended.Store(true)
	must(0, replay(wire.ReplayEvents{}))
	testlog.Eventually(t, "the queue is empty", func() bool { return r.status().Behind == 0 })
	w.expectRefusal(skip(second), "webhook-event-not-failing")
	skipped := r.status().InState(domain.EventSkipped)
	if len(skipped) != 1 {
		t.Fatalf("the status is %+v", r.status())
	}

	before := r.count("link.created:bad1")
	asShown := wire.ReplayEvents{EventID: first, DeliveryID: skipped[0].Last.ID}
	must(0, replay(asShown))
	testlog.Eventually(t, "it is delivered", func() bool { return len(r.status().Undelivered) == 0 })
	w.expectRefusal(replay(asShown), "webhook-event-sent-since")
	w.expectRefusal(replay(wire.ReplayEvents{EventID: "other"}), "webhook-event-unknown")
	must(0, replay(wire.ReplayEvents{EventID: first}))
	testlog.Eventually(t, "it is delivered again", func() bool { return len(r.status().Undelivered) == 0 })
	posts := r.all()
	if r.count("link.created:bad1") != before+2 || posts[len(posts)-1].header.Get("Webhook-Id") != string(first) {
		t.Errorf("it was sent %d more times", r.count("link.created:bad1")-before)
	}
}

func TestOldSecretsSignBesideTheNewOneForADay(t *testing.T) {
	w := newWorld(t)
	r := w.receiver(w.Admin, wire.AddWebhook{}, accept)
	rotate := func() domain.WebhookSecret {
		return must(w.Commands.RotateWebhookSecret(t.Context(), w.Admin.Caller, r.hook.WebhookID, "")).Secret
	}
	secrets := []domain.WebhookSecret{r.hook.Secret, rotate(), rotate()}
	w.RunWebhooks()
	w.Log.Write("a", testlog.Created("a"))
	testlog.Eventually(t, "it arrives", func() bool { return len(r.all()) == 1 })
	w.pass(domain.SecretOverlap)
	w.Log.Write("b", testlog.Created("b"))
	r.expect("link.created:a", "link.created:b")
	var verified []bool
	for _, got := range r.all() {
		for _, secret := range secrets {
			verified = append(verified, got.isSignedWith(secret))
		}
	}
	if fmt.Sprint(verified) != "[true true true false false true]" {
		t.Errorf("the secrets verify as %v", verified)
	}
}

func TestATestIsSentOnceSignedAndNotWhilePaused(t *testing.T) {
	w := newWorld(t)
	shop := w.NewAccount("Shop", domain.RoleOwner)
	r := w.receiver(shop, wire.AddWebhook{}, refuseAll)
	test := func() (domain.Delivery, error) {
		return w.Commands.TestWebhook(t.Context(), shop.Caller, r.hook.WebhookID, "")
	}
	w.Log.WriteStream(eventstore.DeliveryStream, domain.DeliveriesPaused{})
	_, err := test()
	w.expectRefusal(err, "deliveries-paused")
	must(0, w.Commands.ResumeDeliveries(t.Context(), w.Admin.Caller, ""))
	sent := must(test())
	posts, status := r.all(), r.status()
	if len(posts) != 1 || posts[0].name != "webhook.test:" || !posts[0].isSignedWith(r.hook.Secret) {
		t.Errorf("the posts are %v", posts)
	}
	if sent.Status != 500 || len(status.Recent) != 1 || status.Recent[0].ID != sent.ID || status.Obstacle() != "" {
		t.Errorf("%+v left the status %+v", sent, status)
	}
}
