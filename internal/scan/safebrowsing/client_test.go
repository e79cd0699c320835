package safebrowsing

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/internal/testing/fakesafebrowsing"
)

const bad domain.Destination = "https://www.bad.example/login?x=1"

// patientClient cannot be hurried by a slow machine.
func patientClient(t *testing.T, endpoint, key string) *Client {
	t.Helper()
	client, err := New(endpoint, key, 0)
	if err != nil {
		t.Fatal(err)
	}
	client.quickWait = time.Minute
	client.bulkWait = time.Minute
	return client
}

func start(t *testing.T) (*fakesafebrowsing.Server, *Client) {
	t.Helper()
	server := fakesafebrowsing.Start(t)
	server.List("bad.example/")
	return server, patientClient(t, server.URL, server.Key)
}

func check(t *testing.T, client *Client, destinations ...domain.Destination) [][]domain.Finding {
	t.Helper()
	findings, err := client.Check(t.Context(), Rescan, destinations)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func checkQuickly(ctx context.Context, client *Client, destination domain.Destination) []domain.Finding {
	return client.CheckQuickly(ctx, "shop", []domain.Destination{destination})[0]
}

func TestCheckAnswersInOrderAndInBatches(t *testing.T) {
	server, client := start(t)
	var destinations []domain.Destination
	for i := range 1200 {
		destinations = append(destinations, domain.Destination(fmt.Sprintf("https://good%d.example/", i)))
	}
	destinations[700] = bad
	phishing := domain.Finding{
		Evidence: domain.HashedEvidence("safebrowsing", fmt.Sprintf("%x:2", sha256.Sum256([]byte("bad.example/")))),
		Reason:   "Google Safe Browsing suspects it of phishing",
		Source:   domain.SourceScanner,
		Category: domain.CategoryPhishing,
	}
	findings := check(t, client, destinations...)
	if !slices.Equal(findings[700], []domain.Finding{phishing}) || len(slices.Concat(findings...)) != 1 {
		t.Errorf("got %v", slices.Concat(findings...))
	}
	if server.Requests() != 7 {
		t.Errorf("made %d requests", server.Requests())
	}
}

func TestOnlyPlainDetailsOfKnownTypesCount(t *testing.T) {
	server, client := start(t)
	for _, attribute := range []string{"CANARY", "FRAME_ONLY", "THREAT_ATTRIBUTE_UNSPECIFIED", "99"} {
		server.ListAs("mixed.example/", "UNWANTED_SOFTWARE", attribute)
	}
	for _, kind := range []string{"THREAT_TYPE_UNSPECIFIED", "99", "-1", "MALWARE"} {
		server.ListAs("mixed.example/", kind)
	}
	if got := check(t, client, "https://mixed.example/")[0]; len(got) != 1 ||
		!strings.HasSuffix(string(got[0].Reason), "malware") {
		t.Errorf("got %v", got)
	}
	if _, enforce, err := decodeDetail([]byte{0x08, 1, 0x10, 1}); enforce || err != nil {
		t.Errorf("an unpacked CANARY gave %t, %v", enforce, err)
	}
}

func TestASharedPrefixIsNoHit(t *testing.T) {
	hash := fullHash{1, 2, 3, 4, 5}
	known := listing{hash.prefix(): {{fullHash{1, 2, 3, 4, 6}, malware}}}
	if got := known.findings([]fullHash{hash}); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}

func TestHitsAndMissesAreCachedForAtMostHalfAnHour(t *testing.T) {
	lifetimes := map[time.Duration]time.Duration{5 * time.Minute: 5 * time.Minute, 24 * time.Hour: 30 * time.Minute}
	for told, kept := range lifetimes {
		server, client := start(t)
		server.SetCacheDuration(told)
		began := time.Now()
		for _, step := range []struct {
			age      time.Duration
			requests int
		}{{0, 1}, {kept - time.Second, 1}, {kept, 2}} {
			client.now = func() time.Time { return began.Add(step.age) }
			got := check(t, client, bad, "https://good.example/")
			if len(got[0]) != 1 || len(got[1]) != 0 || server.Requests() != step.requests {
				t.Errorf("told %s, after %s: got %v with %d requests", told, step.age, got, server.Requests())
			}
		}
	}
}

func TestABadAnswerIsAnErrorThatShowsNothing(t *testing.T) {
	for name, c := range map[string]struct {
		status     int
		kind, body string
	}{
		"refused":    {403, "application/x-protobuf", ""},
		"empty page": {200, "text/html", ""},
		"JSON":       {200, "application/json", "{}"},
		"cut off":    {200, "application/x-protobuf", "\x0a\x22\x0a\x20ab"},
		"short hash": {200, "application/x-protobuf", "\x0a\x04\x0a\x02ab"},
		"too large":  {200, "application/x-protobuf", strings.Repeat("\x18\x01", maxAnswerBytes)},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.RequestURI, "example") || strings.Contains(r.RequestURI, "SECRET") {
				t.Errorf("asked for %s", r.RequestURI)
			}
			w.Header().Set("Content-Type", c.kind)
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}))
		_, err := patientClient(t, server.URL, "SECRET").Check(t.Context(), Rescan, []domain.Destination{bad})
		if err == nil || strings.Contains(err.Error(), "SECRET") || strings.Contains(err.Error(), "example") {
			t.Errorf("%s: got %v", name, err)
		}
		server.Close()
	}
}

func TestCheckQuicklyUsesTheCacheUntilACheckSucceeds(t *testing.T) {
	server, client := start(t)
	advance := stopClock(client)
	server.List("other.example/")
	server.SetCacheDuration(time.Hour)
	server.SetRetryAfter("60")
	check(t, client, bad)
	server.SetDown(true)
	checkQuickly(t.Context(), client, "https://other.example/")
	server.SetDown(false)

	check(t, client, bad) // from the cache, which proves nothing
	if len(checkQuickly(t.Context(), client, "https://bad.example/new")) != 1 {
		t.Error("missed a cached hit")
	}
	if len(checkQuickly(t.Context(), client, "https://other.example/")) != 0 || server.Requests() != 2 {
		t.Error("searched during an outage")
	}
	advance(time.Minute)
	check(t, client, "https://good.example/")
	if len(checkQuickly(t.Context(), client, "https://other.example/")) != 1 {
		t.Error("the outage did not end")
	}
}

func TestAProbeEndsAnOutage(t *testing.T) {
	server, client := start(t)
	advance := stopClock(client)
	server.SetDown(true)
	checkQuickly(t.Context(), client, bad)
	server.SetDown(false)
	advance(time.Hour)
	giveUp := time.Now().Add(time.Minute)
	for ; len(checkQuickly(t.Context(), client, bad)) == 0; time.Sleep(time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatal("the outage did not end")
		}
	}
}

func TestCheckQuicklyGivesUpOnASilentServerOnce(t *testing.T) {
	var requests atomic.Int32
	release := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		requests.Add(1)
		<-release
	}))
	defer server.Close()
	defer close(release)
	client, now := patientClient(t, server.URL, "key"), time.Now()
	client.quickWait, client.now = quickWait, func() time.Time { return now }
	for range 20 {
		if got := checkQuickly(t.Context(), client, bad); len(got) > 0 {
			t.Errorf("got %v", got)
		}
	}
	if requests.Load() > 1 {
		t.Errorf("made %d requests, want no more than one", requests.Load())
	}
}

func TestACallerWhoLeavesIsNoOutage(t *testing.T) {
	_, client := start(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	checkQuickly(ctx, client, bad)
	if len(checkQuickly(t.Context(), client, bad)) != 1 {
		t.Error("found nothing")
	}
}

func TestNewRefusesBadSettings(t *testing.T) {
	for _, c := range [][2]string{
		{"", "k"}, {"sb.example", "k"}, {"https://sb.example/?key=SECRET", "k"},
		{"https://sb.example", ""}, {"https://sb.example", "SECRET\nx"},
	} {
		if _, err := New(c[0], c[1], 0); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q: got %v", c, err)
		}
	}
}
