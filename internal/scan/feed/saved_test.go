package feed

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"linkledger/domain"
)

// startIn is a start of a process: it takes up the saved copies, and loads once.
func startIn(t *testing.T, savedDir string, sources ...string) (*Feeds, error) {
	t.Helper()
	feeds := New(Config{Sources: sources, SavedDir: savedDir, Logger: slog.New(slog.DiscardHandler)})
	return feeds, feeds.Load(t.Context())
}

func TestTheLastGoodCopyOutlivesABadSourceAndARestart(t *testing.T) {
	badCopies := map[string]string{"cut to nothing": "", "cut to its header": "# a list\n", "a page": "<html>"}
	for name, bad := range badCopies {
		t.Run(name, func(t *testing.T) {
			savedDir := t.TempDir()
			path := write(t, filepath.Join(t.TempDir(), "list.txt"), "bad.example\n")
			if _, err := startIn(t, savedDir, path); err != nil {
				t.Fatal(err)
			}
			write(t, path, bad)
			for range 2 {
				feeds, err := startIn(t, savedDir, path)
				status := feeds.Statuses()[0]
				if err == nil || status.LoadError == nil || status.Entries != 1 {
					t.Errorf("the load gave %v, and the status %+v", err, status)
				}
				if feeds.CheckLoaded() != nil || len(feeds.Match("https://bad.example/")) != 1 {
					t.Error("the saved copy is not in force")
				}
			}
		})
	}
}

func TestAFeedWithNoGoodCopyIsNamed(t *testing.T) {
	savedDir := t.TempDir()
	path := write(t, filepath.Join(t.TempDir(), "list.txt"), "bad.example\n")
	expectMissing := func(want string, sources ...string) {
		t.Helper()
		feeds, _ := startIn(t, savedDir, sources...)
		missing, ok := errors.AsType[*domain.FeedNotLoadedError](feeds.CheckLoaded())
		if !ok || missing.Feed != want {
			t.Errorf("got %v, want %s to be missing", feeds.CheckLoaded(), want)
		}
	}
	expectMissing("feed 2 (list.txtt)", path, path+"t")
	// Another feed's copy does not stand in for it, even at the same place in the list.
	expectMissing("feed 1 (list.txtt)", path+"t")

	// Nor does a damaged copy count.
	write(t, string(newSavedCopy(savedDir, path)), "")
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	expectMissing("feed 1 (list.txt)", path)
}

func TestAFeedThatCannotBeSavedIsInForceAndSaysSo(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "list.txt"), "bad.example\n")
	feeds, err := startIn(t, filepath.Join(path, "not-a-folder"), path)
	if err != nil || feeds.CheckLoaded() != nil || feeds.Statuses()[0].SaveError == nil {
		t.Errorf("the load gave %v, and the status %+v", err, feeds.Statuses()[0])
	}
}

func TestANameShowsNoKey(t *testing.T) {
	for location, want := range map[string]string{
		"https://user:SECRET@feed.example/SECRET?key=SECRET": "feed.example",
		"feed.example/lists/SECRET":                          "feed.example",
		"user:SECRET@feed.example":                           "feed.example",
		"feed.example?key=SECRET":                            "feed.example",
		"https:/feed.example/SECRET":                         "https",
		"/etc/linkledger/list.txt":                           "list.txt",
		"./list.txt":                                         "list.txt",
		"feeds/list.txt":                                     "list.txt",
		"list.txt":                                           "list.txt",
	} {
		if got := newSource(location, Config{}).name(); got != want || strings.Contains(got, "SECRET") {
			t.Errorf("%s is called %s, want %s", location, got, want)
		}
	}
}
