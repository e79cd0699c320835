package webhooks

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

func TestTheStandardsExampleSignature(t *testing.T) {
	got, err := sign(
		"whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
		"msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", []byte(`{"test": 2432232314}`),
	)
	if got != "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=" || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBody(t *testing.T) {
	got, err := bodyOf(eventstore.Record{
		ID: uuid.Max, Stream: "link-menu", Revision: 2, Type: "LinkExpiryChanged",
		Envelope: []byte(`{"time":"2026-01-02T03:04:05.000006Z","actor":{"kind":"account","id":"shop"}}`),
		Data:     []byte(`{"expiresAt":null,"big":9007199254740993}`),
		Private:  []byte(`{"url":{"salt":"s","value":"https://example.org/"}}`),
	}, false)
	const want = `{"type":"link.expiry_changed","timestamp":"2026-01-02T03:04:05.000006Z",` +
		`"data":{"actor":{"kind":"account","id":"shop"},` +
		`"big":9007199254740993,"code":"menu","expiresAt":null,` +
		`"id":"ffffffff-ffff-ffff-ffff-ffffffffffff","revision":2,"stream":"link-menu"}}`
	if string(got) != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestChangesOfBehaviourAreSentWithNoSecretAndVisitsAreNot(t *testing.T) {
	var every domain.Webhook
	every.Topics = []domain.WebhookTopic{domain.TopicLink, domain.TopicReport, domain.TopicAppeal}
	isWanted := func(record eventstore.Record) bool { return wants(every, record) }
	for name, event := range map[string]domain.Event{
		"link.start_changed":       domain.LinkStartChanged{},
		"link.visit_limit_changed": domain.LinkVisitLimitChanged{},
		"link.exhausted":           domain.LinkExhausted{MaxVisits: 1},
		"link.password_changed":    domain.LinkPasswordChanged{HasPassword: true, Hash: "hidden"},
		"link.fallback_changed":    domain.LinkFallbackChanged{URL: "https://hidden.example/"},
		"link.forwarding_changed":  domain.LinkForwardingChanged{},
		"link.targets_changed": domain.LinkTargetsChanged{
			Conditions: []domain.Condition{{Country: "DE"}}, URLs: "https://hidden.example/",
		},
	} {
		record := testlog.Encode(t, eventstore.LinkStream("bolt~sale"), 0, event)[0]
		sent, err := bodyOf(record, false)
		has := func(text string) bool { return strings.Contains(string(sent), text) }
		if err != nil || !isWanted(record) || has("hidden") || !has(`"`+name+`"`) || !has(`"code":"bolt~sale"`) {
			t.Errorf("%s is sent as %s, %v", name, sent, err)
		}
	}
	visits := testlog.Encode(t, eventstore.VisitStream("bolt~sale"), 0, domain.VisitsTaken{Code: "bolt~sale"})
	if slices.ContainsFunc(visits, isWanted) {
		t.Error("visits are sent")
	}
}
