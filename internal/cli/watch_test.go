package cli_test

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"linkledger/audit"
	"linkledger/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type signingKey struct {
	signer note.Signer
	public string
}

func newSigningKey(name string) signingKey {
	private, public, err := note.GenerateKey(rand.Reader, name)
	return signingKey{signer: must(note.NewSigner(private)), public: must(public, err)}
}

// A view is what a server shows of a log, which need not be honest. Each letter of events is one event.
type view struct {
	key      signingKey
	events   string
	signedAt time.Time
	// provable are the events that proofs are made from, if they are not those of the checkpoint.
	provable string
	restarts []audit.RecordedRestart
	// refuses names a route under /audit that answers 503.
	refuses string
}

func hashesOf(events string) tlog.HashReader {
	var stored []tlog.Hash
	reader := tlog.HashReaderFunc(func(indexes []int64) ([]tlog.Hash, error) {
		return wire.Map(indexes, func(index int64) tlog.Hash { return stored[index] }), nil
	})
	for i := range len(events) {
		stored = append(stored, must(tlog.StoredHashes(int64(i), []byte{events[i]}, reader))...)
	}
	return reader
}

func (v view) checkpoint() string {
	size := int64(len(v.events))
	tree := tlog.Tree{N: size, Hash: must(tlog.TreeHash(size, hashesOf(v.events)))}
	checkpoint := audit.Checkpoint{Tree: tree, Origin: v.key.signer.Name(), Time: v.signedAt}
	return must(audit.Sign(checkpoint.Text(), v.key.signer))
}

func (v view) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	route := strings.TrimPrefix(r.URL.Path, "/api/v1/audit/")
	from, _ := strconv.ParseInt(r.FormValue("from"), 10, 64)
	to, _ := strconv.ParseInt(r.FormValue("to"), 10, 64)
	provable := v.events
	if v.provable != "" {
		provable = v.provable
	}
	var answer any
	switch {
	case route == v.refuses || to > int64(len(provable)):
		w.WriteHeader(http.StatusServiceUnavailable)
		answer = wire.Problem{Detail: "not now"}
	case route == "checkpoint":
		answer = wire.Checkpoint{Checkpoint: v.checkpoint()}
	case route == "consistency":
		answer = audit.ConsistencyProof{From: from, To: to, Proof: must(tlog.ProveTree(to, from, hashesOf(provable)))}
	default:
		answer = audit.RestartList{Restarts: v.restarts}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

// A watcher has made its first run, against a log of five events.
type watcher struct {
	t     *testing.T
	first view
	state string
}

func newWatcher(t *testing.T) watcher {
	t.Helper()
	first := view{key: newSigningKey("first"), events: "abcde", signedAt: time.Now().Add(-time.Minute)}
	w := watcher{t: t, first: first, state: filepath.Join(t.TempDir(), "state")}
	contains(t, w.expect(0, first).out, "First run")
	return w
}

// later gives the first view as it is now, with other events.
func (w watcher) later(events string) view {
	return view{key: w.first.key, events: events, signedAt: time.Now()}
}

func (w watcher) args(flags ...string) []string {
	return append([]string{"audit", "watch", "--public-key", w.first.key.public, "--state", w.state}, flags...)
}

// expect runs a watch, and checks that it saved the server's checkpoint if it succeeded, and nothing if it failed.
func (w watcher) expect(status int, shown view, flags ...string) outcome {
	w.t.Helper()
	want, _ := os.ReadFile(w.state)
	got := stub(w.t, shown.ServeHTTP).withKey("").try(w.args(flags...)...)
	if status == 0 {
		want = []byte(shown.checkpoint())
	}
	if saved := must(os.ReadFile(w.state)); got.status != status || string(saved) != string(want) {
		w.t.Errorf("want status %d, got %+v and the state:\n%s", status, got, saved)
	}
	return got
}

func (w watcher) evidence() []string { return must(filepath.Glob(w.state + ".*.json")) }

func TestWatchFollowsALogThatOnlyGrows(t *testing.T) {
	t.Parallel()
	w := newWatcher(t)
	for _, events := range []string{"abcde", "abcdef", "abcdefghijklmnopq"} {
		contains(t, w.expect(0, w.later(events)).out, "Verified", fmt.Sprint(len(events), " events"))
	}
	result := decode[struct {
		Verified    bool
		Kept, Shown struct{ Events int }
	}](t, w.expect(0, w.later("abcdefghijklmnopqr"), "--json").out)
	if !result.Verified || result.Kept.Events != 17 || result.Shown.Events != 18 || len(w.evidence()) > 0 {
		t.Errorf("the result is %+v, and the evidence %v", result, w.evidence())
	}
}

func TestWatchFailsAndKeepsWhatAServerSigned(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		events, provable, refuses string
		isOld                     bool
		says, evidence            string
	}{
		"a fork of one size":       {events: "abXde", says: "does not extend", evidence: "forked"},
		"a larger fork":            {events: "abXdefg", says: "does not extend", evidence: "forked"},
		"a fork with a true proof": {events: "abXdefg", provable: "abcdefg", says: "not extend", evidence: "forked"},
		"no proof":                 {events: "abXdefg", refuses: "consistency", says: "no proof", evidence: "unproven"},
		"a rollback":               {events: "abc", provable: "abcde", says: "events were lost", evidence: "shrunk"},
		"an old, smaller fork":     {events: "aXc", provable: "abcde", isOld: true, says: "lost", evidence: "shrunk"},
		"a stale replica":          {events: "abc", isOld: true, says: "a replica is behind", evidence: "shrunk"},
		"a stale cache":            {events: "abc", provable: "abcde", isOld: true, says: "of the same log"},
		"no checkpoint":            {events: "abcdef", refuses: "checkpoint", says: "not now"},
		"no word on restores":      {events: "abcdef", refuses: "restarts", says: "whether it was restored"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatcher(t)
			shown := w.later(c.events)
			shown.provable, shown.refuses = c.provable, c.refuses
			if c.isOld {
				shown.signedAt = w.first.signedAt.Add(-time.Minute)
			}
			contains(t, w.expect(1, shown).log, "NOT VERIFIED", c.says, "was not changed")
			again := shown
			again.signedAt = shown.signedAt.Add(time.Second)
			contains(t, w.expect(1, again, "--json").out, `"verified": false`)
			w.expect(0, w.later("abcdefgh"))

			files := w.evidence()
			if c.evidence == "" && len(files) == 0 {
				return
			}
			if len(files) != 1 || c.evidence == "" || !strings.Contains(files[0], c.evidence) {
				t.Fatalf("the evidence is %v, want %q", files, c.evidence)
			}
			kept := decode[struct{ Kept, Checkpoint string }](t, string(must(os.ReadFile(files[0]))))
			if kept.Kept != w.first.checkpoint() || kept.Checkpoint != shown.checkpoint() {
				t.Errorf("the evidence holds %+v", kept)
			}
		})
	}
}

func TestWatchSaysHowFarARecordCanBeBelieved(t *testing.T) {
	t.Parallel()
	w := newWatcher(t)
	restore := audit.RecordedRestart{Index: 3}
	restore.At = time.Now()
	restore.RestoredFrom = restore.At.Add(-time.Hour)
	shown := w.later("abcRxy")
	shown.restarts = []audit.RecordedRestart{restore}
	contains(t, w.expect(1, shown).log, "records a restore at", "the server's word alone", "can explain lost events")

	shown.restarts[0].Event = &audit.Disclosure{Envelope: []byte("{}"), Data: []byte("{}")}
	shown.restarts[0].RestoredFrom = restore.At.Add(-time.Second)
	contains(t, w.expect(1, shown).log, "FAILS", "does not explain")

	shown.restarts[0].At = restore.At.Add(-time.Hour)
	lacks(t, w.expect(1, shown).log, "records a restore")
}

func TestWatchTakesANewKeyOnlyFromItsUser(t *testing.T) {
	t.Parallel()
	w := newWatcher(t)
	shown := w.later("abcdef")
	shown.key = newSigningKey("second")
	contains(t, w.expect(1, shown).log, `"second"`, "second --public-key")
	both := []string{"--public-key", shown.key.public}
	fork := shown
	fork.events = "aXcdef"
	contains(t, w.expect(1, fork, both...).log, "does not extend")
	contains(t, w.expect(0, shown, both...).out, "Verified", "Leave out the old --public-key")
	contains(t, w.expect(1, shown).log, "both the old and the new")
}

func TestWatchNeverTakesADamagedStateForAFirstRun(t *testing.T) {
	t.Parallel()
	w := newWatcher(t)
	good := w.first.checkpoint()
	for content, cause := range map[string]string{
		"":                                     "is empty",
		"\x00\x00\x00":                         "is not text",
		"{}":                                   "not one whole checkpoint",
		good[:40]:                              "not one whole checkpoint",
		good + good:                            "not one whole checkpoint",
		strings.Replace(good, "\n5", "\n4", 1): "was changed",
	} {
		save(t, w.state, content)
		contains(t, w.expect(1, w.later("abcdef")).log, "nothing was checked", cause)
	}
}

func TestWatchDoesNotTakeADanglingLinkForAFirstRun(t *testing.T) {
	t.Parallel()
	w := newWatcher(t)
	if err := errors.Join(os.Remove(w.state), os.Symlink("unmounted/state", w.state)); err != nil {
		t.Fatal(err)
	}
	got := stub(t, w.later("abXdef").ServeHTTP).withKey("").try(w.args()...)
	if _, err := os.Readlink(w.state); got.status != 1 || err != nil {
		t.Errorf("got %+v, and the link is %v", got, err)
	}
	contains(t, got.log, "symbolic link to no file")
}

func TestWatchPrintsASecondFork(t *testing.T) {
	t.Parallel()
	w := newWatcher(t)
	w.expect(1, w.later("abXde"))
	second := w.later("abYde")
	contains(t, w.expect(1, second).log, "An earlier run", strings.TrimSpace(second.checkpoint()))
}

func TestWatchSavesNothingWithoutAnAnswer(t *testing.T) {
	t.Parallel()
	w := newWatcher(t)
	hangsUp := stub(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	contains(t, hangsUp.try(w.args()...).log, "no answer from", "was not changed")
	tooLong := stub(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"checkpoint":"%s"}`, strings.Repeat("a", 17<<20))
	})
	contains(t, tooLong.try(w.args()...).log, "not as Linkledger's API does")
	private := newServer(t, "").admin.withKey("")
	contains(t, private.try(w.args()...).log, "without --public-audit")
	if saved := must(os.ReadFile(w.state)); string(saved) != w.first.checkpoint() {
		t.Errorf("the state is now:\n%s", saved)
	}
	w.state = filepath.Join(w.state+"-missing", "state")
	contains(t, private.try(w.args()...).log, "a folder that exists")
}

func TestOfWatchesAtOnceOnlyOneAcceptsItsFork(t *testing.T) {
	t.Parallel()
	w := newWatcher(t)
	var accepted atomic.Int32
	var runs sync.WaitGroup
	for _, last := range "stuvwxyz" {
		server := httptest.NewServer(w.later("abcde" + string(last)))
		t.Cleanup(server.Close)
		runs.Go(func() {
			if (user{t: t, server: server.URL}).try(w.args()...).status == 0 {
				accepted.Add(1)
			}
		})
	}
	runs.Wait()
	if accepted.Load() != 1 || len(w.evidence()) != 1 {
		t.Errorf("%d runs succeeded, and the evidence is %v", accepted.Load(), w.evidence())
	}
}
