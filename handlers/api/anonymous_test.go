package api_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/altcha-org/altcha-lib-go"
	"github.com/google/uuid"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/internal/testing/core"
	"linkledger/wire"
)

// newOpenService allows anonymous links.
func newOpenService(t *testing.T) *service {
	t.Helper()
	return newServiceOn(t, core.New(t, func(config *commands.Config) { config.Anonymous = true }))
}

// solve does a challenge's work with ALTCHA's own solver.
func (c client) solve() altcha.Payload {
	c.t.Helper()
	asked := as[wire.Challenge](c.expect(http.StatusOK, "GET /challenge", nil))
	found, err := altcha.SolveChallenge(asked.Challenge, asked.Salt, altcha.SHA256, int(asked.MaxNumber), 0, nil)
	if err != nil || found == nil {
		c.t.Fatalf("%+v has no solution: %v", asked, err)
	}
	return altcha.Payload{
		Algorithm: asked.Algorithm, Challenge: asked.Challenge, Number: int64(found.Number), Salt: asked.Salt,
		Signature: asked.Signature,
	}
}

func solution(payload altcha.Payload) string {
	text, _ := json.Marshal(payload)
	return base64.StdEncoding.EncodeToString(text)
}

func (c client) shortenAnonymously() wire.Link {
	c.t.Helper()
	return c.create(object{"url": lunch, "challenge": solution(c.solve())})
}

func TestAnonymousLinksAreOffUnlessAllowed(t *testing.T) {
	stranger := client{service: newService(t)}
	stranger.expect(http.StatusNotFound, "GET /challenge", nil)
	elsewhere := solution(client{service: newOpenService(t)}.solve())
	stranger.expect(http.StatusUnauthorized, "POST /links", object{"url": lunch, "challenge": elsewhere})
}

func TestAChallengeMustBeOursSolvedAndFresh(t *testing.T) {
	var late atomic.Bool
	s := newServiceOn(t, core.New(t, func(config *commands.Config) {
		config.Anonymous = true
		config.Now = func() time.Time {
			if late.Load() {
				return time.Now().Add(-time.Hour)
			}
			return time.Now()
		}
	}))
	stranger := client{service: s}
	good := stranger.solve()
	wrong, prolonged := good, good
	wrong.Number++
	prolonged.Salt += "expires=99999999999&"
	late.Store(true)
	expired := stranger.solve()
	late.Store(false)
	foreign := client{service: newOpenService(t)}.solve()
	before := s.events()
	for _, bad := range []string{
		"?", "e30=", solution(wrong), solution(prolonged), solution(expired), solution(foreign),
	} {
		body := object{"url": lunch, "challenge": bad}
		stranger.expect(http.StatusUnprocessableEntity, "POST /links", body).contains("challenge-invalid")
	}
	refused := object{"alias": "menu", "permanent": true, "reuseExisting": true, "owner": "admin", "url": "x"}
	for field, value := range refused {
		body := object{"url": lunch, "challenge": solution(good)}
		body[field] = value
		stranger.expect(http.StatusUnprocessableEntity, "POST /links", body).contains(field)
	}
	stranger.expect(http.StatusUnauthorized, "POST /links", object{"url": lunch})
	revoked := client{service: s, key: "revoked"}
	revoked.expect(http.StatusUnauthorized, "POST /links", object{"challenge": solution(good)})
	if s.events() != before {
		t.Error("a refusal changed the log")
	}
	stranger.create(object{"url": lunch, "challenge": solution(good)})
}

func TestAChallengeMakesOneLinkHoweverItIsSent(t *testing.T) {
	s := newOpenService(t)
	stranger := client{service: s}
	payload := stranger.solve()
	respelt := payload
	respelt.Salt = payload.Salt[:len(payload.Salt)-1]
	var senders sync.WaitGroup
	for i := range 12 {
		body := object{"url": lunch, "challenge": solution([]altcha.Payload{payload, respelt}[i%2])}
		senders.Go(func() {
			if got := stranger.call("POST /links", body); got.StatusCode != http.StatusCreated {
				got.contains("challenge-used")
			}
		})
	}
	senders.Wait()
	if links := s.admin.links(); len(links) != 1 || links[0].Owner != domain.AnonymousOwner {
		t.Errorf("the links are %+v", links)
	}

	body, key := object{"url": dinner, "challenge": solution(stranger.solve())}, uuid.NewString()
	first := as[wire.Link](stranger.expect(http.StatusCreated, "POST /links", body, "Idempotency-Key", key))
	again := as[wire.Link](stranger.expect(http.StatusCreated, "POST /links", body, "Idempotency-Key", key))
	if first.ManageKey == "" || again.Code != first.Code || again.ManageKey != "" || again.Notice == "" {
		t.Errorf("the first answer is %+v, and the repeat's %+v", first, again)
	}
}

func TestAManageKeyReadsDeletesAndAppealsForItsLinkAlone(t *testing.T) {
	s := newOpenService(t)
	mine, other := client{service: s}.shortenAnonymously(), client{service: s}.shortenAnonymously()
	holder := client{service: s, key: string(mine.ManageKey)}
	path := " /links/" + string(mine.Code)
	holder.expect(http.StatusOK, "GET"+path, nil)
	holder.expect(http.StatusNotFound, "GET /links/"+string(other.Code), nil)
	holder.expect(http.StatusNotFound, "DELETE /links/"+string(other.Code), nil)
	holder.expect(http.StatusForbidden, "PATCH"+path, object{"url": dinner})
	holder.expect(http.StatusForbidden, "POST /accounts/me/keys", nil)
	s.admin.expect(http.StatusOK, "POST"+path+"/block", object{"reason": "Spam", "note": "Seen before"})
	holder.expect(http.StatusOK, "GET"+path+"/history", nil).lacks("Seen before")
	appeal := holder.idOf("POST"+path+"/appeals", object{"statement": "It is a menu"})
	holder.expect(http.StatusOK, "GET /appeals/"+appeal, nil).lacks("Seen before")
	holder.expect(http.StatusOK, "DELETE"+path, nil)
	holder.expect(http.StatusForbidden, "POST"+path+"/restore", nil)
	// This is how the console would send it again, with a new form.
	caller, err := s.core.Commands.Authenticate(t.Context(), mine.ManageKey)
	before := s.events()
	if err == nil {
		form := commands.Request{Key: uuid.NewString()}
		_, err = s.core.Commands.Once(t.Context(), form, func(ctx context.Context) error {
			_, err := s.core.Commands.Delete(ctx, caller, commands.Change{Code: mine.Code})
			return err
		})
	}
	if !errors.Is(err, domain.ErrAlreadyDone) || s.events() != before {
		t.Errorf("deleting again gives %v, and %d events", err, s.events()-before)
	}
	s.admin.expect(http.StatusOK, "POST"+path+"/transfer", object{"to": "admin"})
	holder.expect(http.StatusUnauthorized, "GET"+path, nil)
}

func TestAnonymousLinksAreSweptByPeriod(t *testing.T) {
	s := newOpenService(t)
	var links []wire.Link
	for range 3 {
		links = append(links, client{service: s}.shortenAnonymously())
	}
	s.admin.expect(http.StatusUnprocessableEntity, "POST /sweeps", object{"account": "anonymous", "reason": "Spam"})
	body := object{"account": "anonymous", "from": links[1].CreatedAt, "to": links[2].CreatedAt, "reason": "Spam"}
	id := s.admin.idOf("POST /sweeps", body)
	body["dryRun"] = true
	if preview := as[wire.SweepPreview](s.admin.expect(http.StatusOK, "POST /sweeps", body)); preview.Count != 1 {
		t.Errorf("the dry run is %+v", preview)
	}
	s.core.SettleSweep(domain.SweepID(id), links[0].Code, links[1].Code, links[2].Code)
	for _, link := range s.admin.links() {
		if (link.Status == domain.StatusBlocked) != (link.Code == links[1].Code) {
			t.Errorf("%s is %s", link.Code, link.Status)
		}
	}
}
