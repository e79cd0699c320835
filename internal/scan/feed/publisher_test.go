package feed

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const fullDump = "https://urlhaus-api.abuse.ch/files/exports/full.csv.zip"

// A publisher stands in for the whole network, so no request leaves the process.
type publisher struct {
	answer func(*http.Request) (*http.Response, error)

	mu       sync.Mutex
	requests []*http.Request
	times    map[string][]time.Time // by host
}

func (p *publisher) RoundTrip(request *http.Request) (*http.Response, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.times == nil {
		p.times = map[string][]time.Time{}
	}
	p.requests = append(p.requests, request)
	p.times[request.URL.Host] = append(p.times[request.URL.Host], time.Now())
	return p.answer(request)
}

// gaps gives the times between the fetches from a host.
func (p *publisher) gaps(host string) (gaps []time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := 1; i < len(p.times[host]); i++ {
		gaps = append(gaps, p.times[host][i].Sub(p.times[host][i-1]))
	}
	return gaps
}

func (p *publisher) config(t *testing.T, sources ...string) Config {
	t.Helper()
	return Config{
		Sources: sources, SavedDir: t.TempDir(), Interval: 30 * time.Minute, URLhausKey: "SECRET",
		Logger: slog.New(slog.DiscardHandler), transport: p,
	}
}

func answer(status int, body string) (*http.Response, error) {
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func publishing(status int, body string) *publisher {
	return &publisher{answer: func(*http.Request) (*http.Response, error) { return answer(status, body) }}
}

// runFor is the life of one process.
func runFor(t *testing.T, config Config, life time.Duration) *Feeds {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), life)
	defer cancel()
	feeds := New(config)
	_ = feeds.Load(ctx)
	feeds.Run(ctx)
	return feeds
}

func zipped(t *testing.T, files ...string) string {
	t.Helper()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for i, content := range files {
		file, err := writer.Create(fmt.Sprint(i, "csv.txt"))
		if err == nil {
			_, err = io.WriteString(file, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.String()
}

func TestAZippedDumpIsReadAndSaved(t *testing.T) {
	config := publishing(http.StatusOK, zipped(t, urlhaus)).config(t, fullDump)
	feeds := New(config)
	if err := feeds.Load(t.Context()); err != nil {
		t.Fatal(err)
	}
	want := loaded(t, urlhaus).Version()
	if want == "" || feeds.Version() != want || New(config).Version() != want {
		t.Errorf("got %q, and after a restart %q; want %q", feeds.Version(), New(config).Version(), want)
	}
}

func TestABadArchiveIsRefused(t *testing.T) {
	whole := zipped(t, urlhaus)
	bomb := zipped(t, strings.Repeat("\n", maxBytes+1))
	// The directory at the end of an archive has each file's size, 24 bytes into its entry.
	size := strings.LastIndex(bomb, "PK\x01\x02") + 24
	for _, c := range []struct{ content, want string }{
		{whole[:len(whole)-30], "cut off"},
		{whole[:60] + "x" + whole[61:], "damaged"},
		{zipped(t, urlhaus, urlhaus), "2 files"},
		{bomb, "larger than 64 MiB when unzipped"},
		{bomb[:size] + "\x10\x00\x00\x00" + bomb[size+4:], "damaged"},
	} {
		if _, err := parseWhole([]byte(c.content)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestTheKeyGoesOnlyToURLhausAndIsNeverShown(t *testing.T) {
	const exports = "https://urlhaus-api.abuse.ch/v2/files/exports/"
	for source, want := range map[string]string{
		fullDump:                                fullDump + "?auth-key=SECRET SECRET",
		exports + "{auth-key}/recent.csv":       exports + "SECRET/recent.csv SECRET",
		"http://urlhaus.abuse.ch/list":          "http://urlhaus.abuse.ch/list ",
		"https://urlhaus.abuse.ch.example/":     "https://urlhaus.abuse.ch.example/ ",
		"https://feed.example/urlhaus.abuse.ch": "https://feed.example/urlhaus.abuse.ch ",
		"https://feed.example/{auth-key}":       "",
	} {
		p := &publisher{answer: func(request *http.Request) (*http.Response, error) {
			response, err := answer(http.StatusFound, "")
			response.Header.Set("Location", "https://elsewhere.example"+request.URL.RequestURI())
			return response, err
		}}
		feeds := New(p.config(t, source))
		err := feeds.Load(t.Context())
		var sent []string
		for _, request := range p.requests {
			sent = append(sent, request.URL.String()+" "+request.Header.Get("Auth-Key"))
		}
		if got := strings.Join(sent, ", "); got != want {
			t.Errorf("%s: sent %q, want %q", source, got, want)
		}
		if shown := fmt.Sprint(err, feeds.Statuses()); err == nil || strings.Contains(shown, "SECRET") {
			t.Errorf("%s: shows %s", source, shown)
		}
	}
}

func TestFetchesAreFiveMinutesApartAcrossFailuresAndRestarts(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusServiceUnavailable} {
		synctest.Test(t, func(t *testing.T) {
			p := publishing(status, urlhaus)
			config := p.config(t, fullDump, "https://feed.example/list")
			for range 30 {
				feeds := runFor(t, config, 50*time.Second)
				if status == http.StatusOK && feeds.CheckLoaded() != nil {
					t.Fatal("the saved copy is not in force")
				}
			}
			config.Interval = time.Second
			config.Sources = []string{fullDump}
			runFor(t, config, time.Hour)
			for _, host := range []string{"urlhaus-api.abuse.ch", "feed.example"} {
				gaps := p.gaps(host)
				if len(gaps) < 4 || slices.Min(gaps) < fetchGap || slices.Max(gaps) > fetchGap+time.Minute {
					t.Errorf("with status %d, fetches from %s were %v apart", status, host, gaps)
				}
			}
		})
	}
}

func TestAFailingFeedMakesNoOtherBeFetched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &publisher{answer: func(request *http.Request) (*http.Response, error) {
			if request.URL.Host == "down.example" {
				return answer(http.StatusBadGateway, "")
			}
			return answer(http.StatusOK, urlhaus)
		}}
		runFor(t, p.config(t, "https://down.example/", fullDump), 61*time.Minute)
		if gaps := fmt.Sprint(p.gaps("urlhaus-api.abuse.ch")); gaps != "[30m0s 30m0s]" {
			t.Errorf("the good feed's fetches were %s apart", gaps)
		}
	})
}

func TestAFetchThatMadeNoConnectionIsSoonTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		networkUp := time.Now().Add(2 * time.Second)
		p := &publisher{answer: func(*http.Request) (*http.Response, error) {
			if time.Now().Before(networkUp) {
				return nil, &net.OpError{Op: "dial", Err: errors.New("network is unreachable")}
			}
			return answer(http.StatusOK, urlhaus)
		}}
		if err := runFor(t, p.config(t, fullDump), 10*time.Second).CheckLoaded(); err != nil {
			t.Error(err)
		}
	})
}

func TestProcessesThatShareAFolderShareAFetch(t *testing.T) {
	p := publishing(http.StatusOK, urlhaus)
	config := p.config(t, fullDump)
	first, second := New(config), New(config)
	err := errors.Join(first.Load(t.Context()), second.Load(t.Context()), second.CheckLoaded())
	if err != nil || len(p.requests) != 1 {
		t.Errorf("made %d requests: %v", len(p.requests), err)
	}
}
