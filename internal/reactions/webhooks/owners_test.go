package webhooks_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/core"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

func TestAnOwnerHearsOfALinkOnlyWhileItIsTheirsAndOnlyWhatTheyMaySee(t *testing.T) {
	w := newWorld(t)
	ctx := t.Context()
	shop, other := w.NewAccount("Shop", domain.RoleOwner), w.NewAccount("Other", domain.RoleOwner)
	team := w.NewTeam("Sales", &other).Owner()
	w.create(shop, "menu", "")
	shops := w.receiver(shop, wire.AddWebhook{}, accept)
	teams := w.receiver(other, wire.AddWebhook{Owner: new(string(team))}, accept)
	menu := commands.Change{Code: "menu", Reason: "Phishing"}

	w.create(other, "private", "")
	must(w.Commands.FileReport(ctx, "menu", commands.FileReport{Reason: "hidden", Contact: "hidden@example.net"}))
	must(w.Commands.Block(ctx, w.Admin.Caller, menu, commands.BlockLink{Note: "hidden"}))
	must(w.Commands.FileAppeal(ctx, shop.Caller, "menu", "", "hidden"))
	must(w.Commands.Transfer(ctx, w.Admin.Caller, commands.Change{Code: "menu", Reason: "Sold"}, string(team)))
	w.Log.Write("menu", domain.LinkDisabled{}, domain.LinkPurged{})
	w.create(shop, "last", "")
	w.RunWebhooks()

	shops.expect("link.blocked:menu", "appeal.filed:menu", "link.transferred:menu", "link.created:last")
	teams.expect("link.transferred:menu", "link.disabled:menu", "link.purged:menu")
	for _, got := range append(shops.all(), teams.all()...) {
		if strings.Contains(string(got.body), "hidden") {
			t.Errorf("a private value is in %s", got.body)
		}
	}
	farewell, welcome := string(shops.all()[2].body), string(teams.all()[0].body)
	for _, detail := range []string{"Sold", string(team), "actor"} {
		if strings.Contains(farewell, detail) || !strings.Contains(welcome, detail) {
			t.Errorf("the old owner got %s, and the new one %s", farewell, welcome)
		}
	}
}

func TestEventsWaitWhileTheSponsorLacksAccess(t *testing.T) {
	type people struct {
		world
		team    domain.TeamID
		sponsor core.Account
		hook    domain.WebhookID
	}
	for hold, takeAway := range map[string]func(p people){
		"may no longer manage it (left)": func(p people) {
			must(p.Commands.RemoveMember(p.t.Context(), p.Admin.APIKey, p.team, p.sponsor.Account, ""))
		},
		"may no longer manage it (suspended)": func(p people) {
			must(p.Commands.Suspend(p.t.Context(), p.Admin.APIKey, p.sponsor.Account, "Spam"))
		},
		"has been deactivated (even if reactivated)": func(p people) {
			p.pass(time.Second)
			why := wire.Deactivate{Reason: "Left"}
			must(p.Commands.Deactivate(p.t.Context(), p.Admin.APIKey, p.sponsor.Account, why))
			must(p.Commands.Reactivate(p.t.Context(), p.Admin.APIKey, p.sponsor.Account, "Back"))
		},
		"key was revoked": func(p people) { p.revoke(p.sponsor) },
		"may no longer manage it (left, after someone else rotated the secret)": func(p people) {
			must(p.Commands.RotateWebhookSecret(p.t.Context(), p.Admin.Caller, p.hook, ""))
			must(p.Commands.RemoveMember(p.t.Context(), p.Admin.APIKey, p.team, p.sponsor.Account, ""))
		},
		"has expired (the key)": func(p people) { p.pass(1000 * time.Hour) },
	} {
		t.Run(hold, func(t *testing.T) {
			p := people{world: newWorld(t)}
			p.sponsor = p.NewAccount("Sponsor", domain.RoleOwner)
			p.team = p.NewTeam("Sales", &p.sponsor)
			p.sponsor.Limits.ExpiresAt = time.Now().Add(1000 * time.Hour)
			r := p.receiver(p.sponsor, wire.AddWebhook{Owner: new(string(p.team))}, accept)
			witness := p.receiver(p.Admin, wire.AddWebhook{Owner: new(string(p.team))}, accept)
			p.hook = r.hook.WebhookID
			takeAway(p)
			p.create(p.Admin, "a", p.team.Owner())
			p.RunWebhooks()
			witness.expect("link.created:a")
			cause, _, _ := strings.Cut(hold, " (")
			if status := r.status(); !strings.Contains(status.Hold, cause) || status.Behind != 1 || len(r.all()) > 0 {
				t.Fatalf("after %d posts, the status is %+v", len(r.all()), status)
			}
			_, err := p.Commands.TestWebhook(t.Context(), p.Admin.Caller, r.hook.WebhookID, "")
			p.expectRefusal(err, "webhook-held")

			must(p.Commands.RotateWebhookSecret(t.Context(), p.Admin.Caller, r.hook.WebhookID, ""))
			r.expect("link.created:a")
		})
	}
}

func TestAWebhookForEveryLinkIsHeldWhenItsKeyIsRevokedUnlessItHasNoSponsor(t *testing.T) {
	w := newWorld(t)
	admin := w.NewAccount("Second admin", domain.RoleAdmin)
	tap := w.receiver(admin, wire.AddWebhook{}, accept)
	unsponsored := w.receiver(w.Admin, wire.AddWebhook{}, accept)
	must(w.Commands.RemoveWebhook(t.Context(), w.Admin.Caller, unsponsored.hook.WebhookID, ""))
	asStoredEarlier := unsponsored.hook.WebhookAdded
	asStoredEarlier.WebhookID = "earlier"
	asStoredEarlier.Sponsored = false
	w.Log.WriteStream(eventstore.WebhookStream, asStoredEarlier)
	unsponsored.hook.WebhookID = "earlier"

	w.revoke(admin)
	w.create(w.Admin, "a", "")
	w.RunWebhooks()
	unsponsored.expect("link.created:a")
	if status := tap.status(); !strings.Contains(status.Hold, "revoked") || len(tap.all()) > 0 {
		t.Fatalf("after %d posts, the status is %+v", len(tap.all()), status)
	}
	must(w.Commands.RotateWebhookSecret(t.Context(), w.Admin.Caller, tap.hook.WebhookID, ""))
	tap.expect("link.created:a")
}

func TestASponsorMovesAWebhookToANewKeyByRotating(t *testing.T) {
	w := newWorld(t)
	ctx, shop := t.Context(), w.NewAccount("Shop", domain.RoleOwner)
	r := w.receiver(shop, wire.AddWebhook{}, accept)
	added := must(w.Commands.AddKey(ctx, shop.APIKey, shop.Account, wire.AddKey{}))
	renewed := must(w.Commands.Authenticate(ctx, added.Key))
	must(w.Commands.RotateWebhookSecret(ctx, renewed, r.hook.WebhookID, ""))
	w.revoke(shop)
	if hold := r.status().Hold; hold != "" {
		t.Errorf("it is held, since %s", hold)
	}
}

func TestManyAccountsEndpointsThatBeginToHangTogetherGiveUpTheirPlaces(t *testing.T) {
	w := newWorld(t)
	var givenUp atomic.Int64
	hanging := w.receiver(w.NewAccount("First", domain.RoleOwner), wire.AddWebhook{},
		func(attempt int, got post, request *http.Request) int {
			defer givenUp.Add(1)
			return hang(attempt, got, request)
		})
	// These are more than the lane has places for webhooks of one health.
	const accounts, each = 9, 4
	for i := range accounts {
		owner := w.NewAccount(fmt.Sprint("Owner ", i), domain.RoleOwner)
		for range each {
			must(w.Commands.AddWebhook(t.Context(), owner.Caller, wire.AddWebhook{URL: string(hanging.hook.URL)}))
		}
		w.create(owner, fmt.Sprint("link", i), "")
	}
	w.RunWebhooks()
	testlog.Eventually(t, "each has had a turn", func() bool { return len(hanging.all()) >= accounts*each })
	if ended := givenUp.Load(); ended > 0 {
		t.Errorf("some waited for %d attempts to time out", ended)
	}
}

func TestAnAccountsHangingEndpointsDelayNobodyElse(t *testing.T) {
	w := newWorld(t)
	hostile, shop := w.NewAccount("Hostile", domain.RoleOwner), w.NewAccount("Shop", domain.RoleOwner)
	hanging := w.receiver(hostile, wire.AddWebhook{}, hang)
	// These are more than the lane has places.
	for i := range 14 {
		team := w.NewTeam(fmt.Sprint("Team ", i), &hostile)
		for range 5 {
			input := wire.AddWebhook{URL: string(hanging.hook.URL), Owner: new(string(team))}
			must(w.Commands.AddWebhook(t.Context(), hostile.Caller, input))
		}
		w.create(hostile, fmt.Sprint("team", i), team.Owner())
	}
	shops, admins := w.receiver(shop, wire.AddWebhook{}, accept), w.receiver(w.Admin, wire.AddWebhook{}, accept)
	w.RunWebhooks()
	testlog.Eventually(t, "the endpoints hang", func() bool { return len(hanging.all()) >= 4 })
	w.create(shop, "menu", "")
	shops.expect("link.created:menu")
	admins.expect("link.created:menu")
	if attempts := len(hanging.all()); attempts >= 64 {
		t.Errorf("the others waited for %d of the account's attempts", attempts)
	}
}
