package feed

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"linkledger/domain"
)

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func quiet(t *testing.T, sources ...string) *Feeds {
	t.Helper()
	return New(Config{Sources: sources, SavedDir: t.TempDir(), Logger: slog.New(slog.DiscardHandler)})
}

func loaded(t *testing.T, contents ...string) *Feeds {
	t.Helper()
	var paths []string
	for i, content := range contents {
		paths = append(paths, write(t, filepath.Join(t.TempDir(), fmt.Sprint(i)), content))
	}
	feeds := quiet(t, paths...)
	if err := feeds.Load(t.Context()); err != nil {
		t.Fatal(err)
	}
	return feeds
}

func TestMatch(t *testing.T) {
	feeds := loaded(t, "bad.example\nhttps://big.example/bad\nhttps://big.example/get?id=1\n203.0.113.9\n")
	for destination, want := range map[domain.Destination]string{
		"https://bad.example":                  "bad.example",
		"http://A.b.BAD.example.:8080/x":       "bad.example",
		"https://notbad.example/":              "",
		"https://bad.example.org/":             "",
		"http://big.example/x/../%62ad#top":    "big.example/bad",
		"https://big.example/bad?utm=1":        "big.example/bad",
		"https://big.example/get?id=1":         "big.example/get?id=1",
		"https://big.example/get?id=2":         "",
		"https://big.example/get":              "",
		"https://big.example/":                 "",
		"https://big.example/good":             "",
		"https://big.example/bad/more":         "",
		"https://big.example/bad%3Fother":      "",
		"https://www.big.example/bad":          "",
		"https://good.example/?to=bad.example": "",
		"http://0xCB.0.113.9/":                 "203.0.113.9",
	} {
		got := feeds.Match(destination)
		if want == "" {
			if len(got) > 0 {
				t.Errorf("%s: got %v, want nothing", destination, got)
			}
		} else if len(got) != 1 || got[0].Evidence != domain.HashedEvidence("feed", want) ||
			!got[0].Blocks || got[0].Source != domain.SourceScanner {
			t.Errorf("%s: got %v, want a hit on %s", destination, got, want)
		}
	}
}

func TestVersionDependsOnEntriesAlone(t *testing.T) {
	version := loaded(t, "a.example\nhttp://b.example/x\n").Version()
	same := loaded(t, "https://B.example/x\n", "A.example\na.example\n").Version()
	if same != version || version == "" {
		t.Errorf("the same entries gave %q and %q", version, same)
	}
	if loaded(t, "a.example\n").Version() == version {
		t.Error("other entries gave the same version")
	}
	if empty := loaded(t, "ftp://files.example/\n").Version(); empty != "" {
		t.Errorf("no entries gave %q", empty)
	}
}

func TestAFailedSourceKeepsItsEntriesWhileOthersMoveOn(t *testing.T) {
	dir := t.TempDir()
	first := write(t, filepath.Join(dir, "first.txt"), "a.example")
	second := write(t, filepath.Join(dir, "second.txt"), "b.example")
	feeds := quiet(t, first, second)
	if err := feeds.Load(t.Context()); err != nil {
		t.Fatal(err)
	}
	write(t, first, "c.example")
	if err := os.Remove(second); err != nil {
		t.Fatal(err)
	}
	err := feeds.Load(t.Context())
	if err == nil || !strings.HasPrefix(err.Error(), "feed 2 (second.txt): ") || strings.Contains(err.Error(), dir) {
		t.Errorf("got %v", err)
	}
	if feeds.Version() != loaded(t, "b.example\nc.example").Version() {
		t.Error("want the first feed's new entry and the second's old one")
	}
}

func TestRunRetriesSoonerAfterAFailure(t *testing.T) {
	path := filepath.Join(t.TempDir(), "feed.txt")
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		feeds := quiet(t, path)
		listedAfter := func(wait time.Duration) bool {
			time.Sleep(wait)
			synctest.Wait()
			return len(feeds.Match("https://a.example/")) > 0
		}
		feeds.interval = time.Hour
		go feeds.Run(ctx)
		synctest.Wait()
		write(t, path, "a.example")
		if !listedAfter(firstUrgentRetry) {
			t.Error("did not retry")
		}
		write(t, path, "")
		if !listedAfter(time.Hour) {
			t.Error("a file that was cut to nothing took the place of the last good one")
		}
		write(t, path, "b.example")
		if !listedAfter(firstRetry-time.Second) || listedAfter(time.Second) {
			t.Error("did not retry after the usual pause")
		}
		write(t, path, "a.example")
		if listedAfter(time.Hour-time.Second) || !listedAfter(time.Second) {
			t.Error("did not go back to loading hourly")
		}
	})
}
