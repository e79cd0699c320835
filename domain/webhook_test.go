package domain_test

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
)

func TestOnlyAnAdminsWebhookMayNameAPrivateAddress(t *testing.T) {
	var policy domain.WebhookPolicy
	for host := range strings.FieldsSeq(`localhost LOCALHOST. a.localhost 127.0.0.1:8080 127.1 2130706433 0x7f.0.0.1
		0.0.0.0 10.1.2.3 192.168.0.1 169.254.169.254 100.100.100.200 192.0.0.192 168.63.129.16 224.0.0.1 [::1] [::]
		[fd00::1] [fe80::1%25eth0] [::ffff:10.0.0.1] [64:ff9b::7f00:1] example.org@10.0.0.1`) {
		url := "http://" + host + "/hook"
		if _, err := policy.ParseURL("shop", url); err == nil {
			t.Errorf("an owner may use %s", url)
		}
		if _, err := policy.ParseURL(domain.WholeService, url); err != nil {
			t.Errorf("an admin may not use %s: %v", url, err)
		}
	}
	policy.PrivateNetworks = []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")}
	for host, allowed := range map[string]bool{
		"example.org": true, "203.0.113.7": true, "10.1.2.3": true, "[::ffff:10.1.2.3]": true, "10.2.0.1": false,
	} {
		if _, err := policy.ParseURL("shop", "https://"+host); (err == nil) != allowed {
			t.Errorf("%s gave %v", host, err)
		}
	}
}

func failedAttempt(event, status int, at time.Time) domain.Delivery {
	id := domain.WebhookEventID(fmt.Sprint("event", event))
	return domain.Delivery{Event: domain.WebhookEvent{ID: id}, At: at, Status: status, Error: "failed"}
}

func TestAWebhooksBackOffDoublesUpToALimitAndAnOutageSetsNothingAside(t *testing.T) {
	at := time.Unix(1e9, 0)
	waits := map[int]time.Duration{
		1: time.Second, 2: 2 * time.Second, 9: 256 * time.Second, 10: 5 * time.Minute, 500: 5 * time.Minute,
	}
	var progress domain.WebhookProgress
	for attempt := 1; attempt <= 500; attempt++ {
		progress = progress.After(failedAttempt(0, []int{0, 429, 503}[attempt%3], at))
		if wait, listed := waits[attempt]; listed && progress.QueueWait(at) != wait {
			t.Errorf("failure %d waits %s, want %s", attempt, progress.QueueWait(at), wait)
		}
	}
	if progress.QueueWait(at.Add(-time.Hour)) != 0 || len(progress.Recent) != 50 {
		t.Errorf("a clock that ran ahead stops it, or it keeps %d attempts", len(progress.Recent))
	}
}

func TestAQueueWaitsWhenNoMoreCanBeSetAside(t *testing.T) {
	var progress domain.WebhookProgress
	for event := range 51 {
		for range 20 {
			progress = progress.After(failedAttempt(event, 500, time.Unix(1e9, 0)))
		}
	}
	failing, _ := progress.Failing()
	if len(progress.InState(domain.EventSetAside)) != 50 || failing.Last.Event.ID != "event50" {
		t.Fatalf("the undelivered events are %v", progress.Undelivered)
	}
	progress, _, _ = progress.Skip("event50")
	if _, isFailing := progress.Failing(); isFailing {
		t.Error("a skip is no way out")
	}
	if _, _, err := progress.Replay(domain.Replay{Event: "event50"}); !errors.Is(err, domain.ErrTooManySetAside) {
		t.Errorf("a replay gave %v", err)
	}
}

func TestAnOwnerHasTenTestsAMinute(t *testing.T) {
	start := time.Unix(1e9, 0)
	var hooks domain.Webhooks
	for i := range 10 {
		events, err := hooks.Test(domain.WebhookTested{}, start.Add(time.Duration(i)*time.Second))
		if err != nil {
			t.Fatal(err)
		}
		hooks = hooks.Evolve(domain.Fact{Event: events[0], At: start.Add(time.Duration(i) * time.Second)})
	}
	_, tooSoon := hooks.Test(domain.WebhookTested{}, start.Add(59*time.Second))
	_, later := hooks.Test(domain.WebhookTested{}, start.Add(time.Minute))
	if tooSoon == nil || later != nil {
		t.Errorf("got %v, and then %v", tooSoon, later)
	}
}

func TestAWebhookIsHeldAsItsSponsorsKeysWouldBe(t *testing.T) {
	now := time.Unix(1e9, 0)
	hook := domain.Webhook{WebhookAdded: domain.WebhookAdded{WebhookID: "shop.1"}}
	hook.SponsorKey = domain.SessionKeyPrefix + "1"
	shop := domain.Account{ID: "shop", Profile: domain.Profile{Roles: []domain.Role{domain.RoleOwner}}}
	admin := domain.Account{ID: "admin", Profile: domain.Profile{Roles: []domain.Role{domain.RoleAdmin}}}
	lapsed, demoted, suspended, deactivated := shop, shop, shop, shop
	lapsed.SignedInAt = now.Add(-2 * time.Hour)
	demoted.Roles = []domain.Role{domain.RoleAnalyst}
	suspended.Suspension = "Spam"
	deactivated.Deactivation = "Left"
	for cause, pair := range map[string][2]domain.Account{
		"":              {shop, shop},
		"not signed in": {lapsed, lapsed},
		"no longer":     {demoted, demoted},
		"suspended":     {admin, suspended},
		"deactivated":   {admin, deactivated},
	} {
		hold := hook.Hold(pair[0], pair[1], now, time.Hour)
		if !strings.Contains(hold, cause) || (cause == "") != (hold == "") {
			t.Errorf("the hold is %q, want %q", hold, cause)
		}
	}
}

func TestAWebhookIsHeldUnlessItsSponsorsKeyIsInForceOrCannotBeRevoked(t *testing.T) {
	now := time.Unix(1e9, 0)
	admin := domain.Account{
		ID: "admin", Profile: domain.Profile{Roles: []domain.Role{domain.RoleAdmin}},
		Keys: []domain.Key{{ID: "working"}, {ID: "revoked", RevokedAt: now}},
		// A lapse does not hold a webhook for every link.
		SignedInAt: now.Add(-2 * time.Hour),
	}
	for key, isHeld := range map[domain.KeyID]bool{
		"working": false, "revoked": true, "forgotten": true,
		domain.ConfiguredKeyID: false, domain.SessionKeyPrefix + "1": false,
	} {
		hook := domain.Webhook{Sponsorship: domain.Sponsorship{Sponsor: admin.ID, SponsorKey: key}}
		if hold := hook.Hold(admin, domain.Account{}, now, time.Hour); (hold != "") != isHeld {
			t.Errorf("with the key %s, the hold is %q", key, hold)
		}
	}
}
