package webhooks

import (
	"maps"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/handlers/api"
	"linkledger/internal/testing/apispec"
	"linkledger/internal/testing/testlog"
)

func TestTheOpenAPIDocumentHasEveryBodyAndNoMore(t *testing.T) {
	spec := apispec.Load(t, api.Document())
	unused := maps.Clone(spec.Payloads())
	delete(unused, "UnknownData")
	check := func(body []byte, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		name, err := spec.CheckWebhook(body)
		if err != nil {
			t.Errorf("%s: %v", body, err)
		}
		delete(unused, name)
	}

	var every domain.Webhook
	every.Topics = []domain.WebhookTopic{domain.TopicLink, domain.TopicReport, domain.TopicAppeal}
	for _, eventType := range eventstore.EventTypes() {
		stream := eventstore.LinkStream("menu")
		if strings.HasPrefix(string(eventType), "Report") {
			stream = eventstore.ReportStream("1")
		}
		empty, full := testlog.Samples(t, eventType)
		for _, record := range testlog.Encode(t, stream, 0, empty, full) {
			if wants(every, record) {
				check(bodyOf(record, false))
			}
		}
	}
	check(bodyOf(testlog.Encode(t, eventstore.LinkStream("menu"), 0, domain.LinkTransferred{})[0], true))
	check(testBody("hook", "test", time.Now()))
	for name := range unused {
		t.Errorf("%s is never sent", name)
	}
}
