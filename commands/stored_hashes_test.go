package commands

import (
	"context"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

// These hashes are stored for good, and a repeat is recognised by them. If one changes, a request that is sent
// again after an upgrade is refused, or takes effect twice. So never update the literals in this file.

const pinnedURL = "https://example.org/menu?a=1&b=<é>"

func pinnedService(t *testing.T) (*Service, testlog.Log) {
	t.Helper()
	log := testlog.New(t)
	fixKey := func(c *Config) { c.Log.PermutationKey = domain.PermutationKey(strings.Repeat("0123456789abcdef", 4)) }
	return newService(t, log, fixKey), log
}

func storedHash(t *testing.T, log testlog.Log, key string) domain.PayloadHash {
	t.Helper()
	return must(eventstore.Load[domain.Request](t.Context(), log, eventstore.RequestStream("shop", key))).PayloadHash
}

func TestTheHashOfAKeyedCreateNeverChanges(t *testing.T) {
	service, log := pinnedService(t)
	everyField := wire.CreateLink{
		URL:            pinnedURL,
		Alias:          "menu",
		ExpiresAt:      time.Date(2999, 1, 2, 3, 4, 5, 123456789, time.FixedZone("", 3600)),
		Permanent:      true,
		Title:          "Menu",
		Tags:           []string{"b", "a"},
		ReuseExisting:  true,
		Reason:         "for the flyer",
		IdempotencyKey: "every field",
	}
	for want, input := range map[domain.PayloadHash]wire.CreateLink{
		"cca9cd2dbfb59e44f5593330b012f9ed8d65ecd65df54a168d5cea2fd6cbe311": {URL: pinnedURL, IdempotencyKey: "k"},
		"0bf150b18b4367286c852e1dcfca378133299fbd0c0b0f6affc30645df5d2d19": everyField,
	} {
		must(service.Create(t.Context(), owner, input))
		if got := storedHash(t, log, input.IdempotencyKey); got != want {
			t.Errorf("the hash is %s, want %s", got, want)
		}
	}
}

func TestTheHashAndTheIDsOfAKeyedRequestNeverChange(t *testing.T) {
	service, log := pinnedService(t)
	must(service.Create(t.Context(), owner, wire.CreateLink{URL: pinnedURL, Alias: "menu"}))
	report := must(send(t, service, "the payload", func(ctx context.Context) (domain.Report, error) {
		return service.FileReport(ctx, "menu", FileReport{Reason: "spam"})
	}))
	const wantHash = "4dd5a5ac0aca7fc499684697f47348ce6f7d903b275b76f6cc6ead73048f9a7e"
	if got := storedHash(t, log, "k"); got != wantHash {
		t.Errorf("the hash is %s, want %s", got, wantHash)
	}
	if want := domain.ReportID("6fe82d4b480feff4fdbc"); report.ID != want {
		t.Errorf("the ID is %s, want %s", report.ID, want)
	}
}

func TestTheStreamThatReusedLinksShareNeverChanges(t *testing.T) {
	service, log := pinnedService(t)
	expiry := time.Date(2999, 1, 2, 3, 4, 5, 0, time.UTC)
	input := wire.CreateLink{URL: pinnedURL, ExpiresAt: expiry, Permanent: true, ReuseExisting: true}
	must(service.Create(t.Context(), owner, input))
	var got eventstore.Stream
	for _, record := range log.All(eventstore.Position{}) {
		if record.Type == "ReuseClaimed" {
			got = record.Stream
		}
	}
	want := eventstore.Stream("request-4276d68f219bd20d301dddca1a7290c3f70e2debff7626d7a79f4937c1d11900")
	if got != want {
		t.Errorf("the stream is %s, want %s", got, want)
	}
}

func TestTheCodeAndEventOfAnImportedRowNeverChange(t *testing.T) {
	service, log := pinnedService(t)
	rows := []wire.ImportLink{{URL: pinnedURL, Occurrence: 2, Title: "Menu"}}
	code := must(service.Import(t.Context(), owner, wire.ImportOptions{}, rows))[0].Code
	records := must(eventstore.ReadWhole(t.Context(), log, eventstore.LinkStream(code)))
	const want = "hujxH3l 0c3b1586-f304-5316-8c08-c47e3158a0e7"
	if got := string(code) + " " + records[0].ID.String(); got != want {
		t.Errorf("the code and the event are %s, want %s", got, want)
	}
}
