package redis

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
	"linkledger/projections"
	"linkledger/readmodels/resolution"
)

type fixture struct {
	*Model
	t   *testing.T
	log testlog.Log
	// keys lists the keys that match a pattern, on every server.
	keys func(pattern string) []string
}

func setUp(t *testing.T, client goredis.UniversalClient, keys func(string) []string) fixture {
	t.Helper()
	f := fixture{t: t, log: testlog.New(t), keys: keys}
	f.Model = New(client, "epoch", f.log, nil)
	f.log.Write("menu", testlog.Created("menu"))
	return f
}

// everywhere are the tests that must pass however the servers are arranged.
var everywhere = map[string]func(*testing.T, fixture){
	"records are whole and hold no note":                  testRecordsAreWholeAndHoldNoNote,
	"lifetimes are spread out":                            testLifetimesAreSpreadOut,
	"a paused worker changes nothing":                     testAPausedWorkerChangesNothing,
	"a slow fill never gets the watermarks word":          testASlowFillNeverGetsTheWatermarksWord,
	"a fill that missed nothing is followed from then on": testAFillThatMissedNothingIsFollowedFromThenOn,
	"losing the bookmark or damaging a record heals":      testLosingTheBookmarkOrDamagingARecordHeals,
	"a rebuild leaves the live records until it switches": testARebuildLeavesTheLiveRecordsUntilItSwitches,
	"inspecting and scrubbing reach every record":         testInspectingAndScrubbingReachEveryRecord,
}

func TestOneServer(t *testing.T) {
	t.Parallel()
	for name, test := range everywhere {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := services.StartRedis(t)
			test(t, setUp(t, server.Client, server.Keys))
		})
	}
}

func (f fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) bookmark() eventstore.Bookmark {
	f.t.Helper()
	progress, err := f.Progress(f.t.Context())
	f.check(err)
	return progress.Bookmark
}

// project does what a worker does once, and gives a time that its watermark is no later than.
func (f fixture) project() time.Time {
	f.t.Helper()
	began := time.Now()
	if at := f.bookmark(); len(f.log.All(at.Position)) > 0 {
		f.check(f.Apply(f.t.Context(), at, f.log.All(at.Position)))
	}
	f.check(f.MarkCurrent(f.t.Context(), f.bookmark(), began))
	return began
}

// readStore does what a redirect process does on a miss, an hour ago.
func (f fixture) readStore(code domain.Code) resolution.Copy {
	f.t.Helper()
	head, headErr := f.log.Head(f.t.Context())
	link, err := eventstore.LoadLink(f.t.Context(), f.log, code)
	f.check(errors.Join(headErr, err))
	return resolution.Copy{Link: &link, Through: head, AsOf: time.Now().Add(-time.Hour)}
}

// expect checks what Redis says of menu: its revision, the position that it holds everything through, and whether it is
// known to be recent.
func (f fixture) expect(revision domain.Revision, through uint64, recent bool) resolution.Copy {
	f.t.Helper()
	found, err := f.Lookup(f.t.Context(), "menu")
	f.check(err)
	if found.Link == nil {
		f.t.Fatal("Redis has no record")
	}
	if found.Link.Revision != revision || found.Through.Commit != through ||
		(time.Since(found.AsOf) < 30*time.Minute) != recent {
		f.t.Errorf(
			"revision %d through %v, %v old; want %d through %d, recent %v",
			found.Link.Revision, found.Through, time.Since(found.AsOf), revision, through, recent,
		)
	}
	return found
}

func (f fixture) createMany(count int) (codes []domain.Code) {
	f.t.Helper()
	for i := range count {
		code := domain.Code(fmt.Sprint("c", i))
		f.log.Write(code, testlog.Created(code))
		codes = append(codes, code)
	}
	return codes
}

func (f fixture) evict(pattern string) {
	f.t.Helper()
	f.check(f.client.Del(f.t.Context(), f.keys(pattern)[0]).Err())
}

func testRecordsAreWholeAndHoldNoNote(t *testing.T, f fixture) {
	f.project()
	f.log.Write("menu", domain.LinkRetargeted{URL: "https://example.net/"}, testlog.Blocked())
	marked := f.project()
	found := f.expect(2, 3, true)
	if found.Link.URL != "https://example.net/" || found.Link.Blocks[0].Reason != "phishing" ||
		found.AsOf.After(marked.Add(time.Millisecond)) {
		t.Errorf("got %+v as of %v, marked current at %v", found.Link, found.AsOf, marked)
	}
	value := func() string { return f.client.Get(t.Context(), f.keys("*:menu")[0]).Val() }
	if strings.Contains(value(), "private note") {
		t.Errorf("Redis holds %s", value())
	}
	f.log.Write("menu", domain.LinkPurged{})
	f.project()
	if strings.Contains(value(), "example.") {
		t.Errorf("after a purge, Redis holds %s", value())
	}
	other, err := New(f.client, "another", f.log, nil).Lookup(t.Context(), "menu")
	if other.Link != nil || err != nil {
		t.Errorf("another log finds %+v, %v", other.Link, err)
	}
}

func testLifetimesAreSpreadOut(t *testing.T, f fixture) {
	f.createMany(20)
	f.project()
	hours := map[time.Duration]bool{}
	for _, key := range f.keys("*:c*") {
		hours[f.client.TTL(t.Context(), key).Val().Round(time.Hour)] = true
	}
	if len(hours) < 5 || hours[0] {
		t.Errorf("the TTLs are %v", hours)
	}
}

func testAPausedWorkerChangesNothing(t *testing.T, f fixture) {
	first := f.log.All(eventstore.Position{})
	f.log.Write("menu", testlog.Blocked())
	f.check(f.Apply(t.Context(), eventstore.Bookmark{}, f.log.All(eventstore.Position{})))
	if err := f.Apply(t.Context(), eventstore.Bookmark{}, first); !errors.Is(err, eventstore.ErrBookmarkMoved) {
		t.Errorf("its batch: %v", err)
	}
	f.check(f.MarkCurrent(t.Context(), first[0].Bookmark(), time.Now()))
	f.expect(1, 2, false)
}

func testASlowFillNeverGetsTheWatermarksWord(t *testing.T, f fixture) {
	slow := f.readStore("menu")
	f.log.Write("menu", testlog.Blocked())
	f.project()
	f.check(f.Offer(t.Context(), slow))
	f.expect(1, 2, true)

	f.evict("*:menu")
	f.check(f.Offer(t.Context(), slow))
	f.project()
	f.expect(0, 1, false)

	// The projection sees the gap, and does not build on it.
	f.log.Write("menu", domain.LinkDisabled{})
	f.project()
	if len(f.expect(2, 3, true).Link.Blocks) != 1 {
		t.Error("the block was lost")
	}
}

func testAFillThatMissedNothingIsFollowedFromThenOn(t *testing.T, f fixture) {
	f.project()
	f.evict("*:menu")
	f.check(f.Offer(t.Context(), f.readStore("menu")))
	f.log.Write("other", testlog.Created("other"))
	f.project()
	f.expect(0, 2, true)
}

func TestAnOldSnapshotIsCurrentOnlyAsOfItsOwnTime(t *testing.T) {
	t.Parallel()
	server := services.StartRedis(t)
	f := setUp(t, server.Client, server.Keys)
	snapshot := f.project()
	server.Do("SAVE")
	f.log.Write("menu", testlog.Blocked())
	f.project()
	ahead := f.bookmark()
	server.Kill()
	server.Start()
	f.check(f.MarkCurrent(t.Context(), ahead, time.Now()))
	if found := f.expect(0, 1, true); found.AsOf.After(snapshot.Add(time.Millisecond)) {
		t.Errorf("the old state is current as of %v, after the snapshot at %v", found.AsOf, snapshot)
	}
	f.project()
	f.expect(1, 2, true)
}

func testLosingTheBookmarkOrDamagingARecordHeals(t *testing.T, f fixture) {
	f.log.Write("menu", testlog.Blocked())
	f.project()
	f.evict(f.shardOf("menu").key)
	f.expect(1, 0, false)
	f.check(f.Apply(t.Context(), eventstore.Bookmark{}, f.log.All(eventstore.Position{})[:1]))
	f.expect(1, 1, false)

	f.check(f.client.Set(t.Context(), f.keys("*:menu")[0], "nonsense", 0).Err())
	if found, err := f.Lookup(t.Context(), "menu"); found.Link != nil || err != nil {
		t.Errorf("a damaged record gave %+v, %v", found.Link, err)
	}
	f.project()
	f.expect(1, 2, true)
}

func testARebuildLeavesTheLiveRecordsUntilItSwitches(t *testing.T, f fixture) {
	f.project()
	key := f.keys("*:menu")[0]
	tampered := strings.Replace(f.client.Get(t.Context(), key).Val(), "example.org", "tampered.example", 1)
	f.check(f.client.Set(t.Context(), key, tampered, 0).Err())
	abandoned, err := f.NewDraft(t.Context())
	f.check(err)
	draft, err := f.NewDraft(t.Context())
	f.check(err)
	f.check(projections.Rebuild(t.Context(), f.log, draft, func(progress projections.RebuildProgress) {
		if progress.Events == 1 {
			f.expect(0, 1, true)
			f.log.Write("menu", domain.LinkDisabled{})
		}
	}))
	f.project()
	if f.expect(1, 2, true).Link.URL != "https://example.org/menu" || len(f.keys("*:menu")) != 1 {
		t.Errorf("after the rebuild, Redis holds %v", f.keys("*"))
	}
	if err := projections.Rebuild(t.Context(), f.log, abandoned, func(projections.RebuildProgress) {}); err == nil {
		t.Error("a draft that was replaced went on")
	}
}

func testInspectingAndScrubbingReachEveryRecord(t *testing.T, f fixture) {
	codes := f.createMany(40)
	f.project()
	earlier := f
	earlier.Model = New(f.client, "earlier", f.log, nil)
	earlier.project()

	found := map[domain.Code]bool{}
	for cursor, more := "", true; more; more = cursor != "" {
		records, next, err := f.Inspect(t.Context(), cursor, 10)
		f.check(err)
		for _, record := range records {
			found[record.Code] = record.Link != nil
		}
		cursor = next
	}
	erased := map[domain.Code]domain.Erasure{}
	for _, code := range codes {
		erased[code] = domain.Erasure{At: time.Now()}
		if !found[code] {
			t.Errorf("Inspect did not give %s", code)
		}
	}
	f.check(f.Scrub(t.Context(), erased))
	if old, live := f.keys("*{earlier}:links1:*"), f.keys("*{epoch}:links1:*"); len(old) != 1 || len(live) != 41 {
		t.Errorf("the scrub left %d live records, and %v", len(live), old)
	}
}

func TestOneServerHasKeysWithNoShard(t *testing.T) {
	t.Parallel()
	server := services.StartRedis(t)
	setUp(t, server.Client, server.Keys).project()
	if keys := server.Keys("linkledger:{epoch}:links1:first:menu"); len(keys) != 1 {
		t.Errorf("Redis holds %v", server.Keys("*"))
	}
}
