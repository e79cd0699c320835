package resolution

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/internal/testing/testlog"
)

func TestAPackedLinkHasTheStatusThatTheLinkHas(t *testing.T) {
	now := domain.Instant(time.Now())
	for _, history := range testlog.StatusHistories(t, now) {
		link := history.Link
		route := pack(&link, 0, false).route()
		for _, at := range []time.Time{now.Add(-1), now, now.Add(48 * time.Hour)} {
			if route.Status(at) != link.Status(at) {
				t.Errorf("after %+v it is %s, want %s", history.Events, route.Status(at), link.Status(at))
			}
		}
	}
}

func TestAPackedLinkKeepsEveryFieldAtAnySize(t *testing.T) {
	noon := time.Date(2026, 3, 1, 12, 0, 0, 1000, time.UTC)
	for _, size := range []int{1, 8192, 1<<16 - 1, 1 << 16, 22 * 8192, 1<<24 + 1} {
		for facts := range 1 << 3 {
			link := domain.Link{
				Code:      domain.Code(strings.Repeat("c", 100)),
				Owner:     "shop",
				URL:       domain.Destination(strings.Repeat("u", size)),
				Revision:  70_000,
				Permanent: facts&1 != 0,
			}
			if facts&2 != 0 {
				link.ExpiresAt = noon
			}
			if facts&4 != 0 {
				link.Blocks = []domain.Block{{ID: "1", Reason: domain.Reason(strings.Repeat("r", 70_000)), At: noon}}
			}
			packed := pack(&link, -time.Hour, link.Permanent)
			route := packed.route()
			for name, kept := range map[string]bool{
				"code":       route.Code == link.Code && packed.code() == link.Code,
				"owner":      route.Owner == link.Owner,
				"URL":        route.URL == link.URL,
				"revision":   route.Revision == link.Revision,
				"permanence": route.Permanent == link.Permanent,
				"expiry":     route.ExpiresAt.Equal(link.ExpiresAt),
				"blocks":     reflect.DeepEqual(route.Blocks(), link.Blocks),
				"freshness":  packed.asOf() == -time.Hour && packed.followed() == link.Permanent,
			} {
				if !kept {
					t.Errorf("a link with a URL of %d bytes and the facts %03b lost its %s", size, facts, name)
				}
			}
		}
	}
}

func TestAPlainLinkTakesLittleBeyondItsText(t *testing.T) {
	link := domain.Link{Code: "menu", Owner: "shop", URL: "https://example.org/"}
	if extra := len(pack(&link, 0, false)) - len(link.Code) - len(link.Owner) - len(link.URL); extra > 32 {
		t.Errorf("it takes %d bytes more than its text", extra)
	}
}

func TestAHitAllocatesNothing(t *testing.T) {
	resolver := New(Config{Budget: time.Hour, CacheBytes: 1 << 20})
	now := time.Now()
	for _, history := range testlog.StatusHistories(t, now) {
		resolver.cache.put(Copy{Link: &history.Link, AsOf: now})
		allocations := testing.AllocsPerRun(10, func() {
			answer, cached := resolver.Cached(history.Link.Code, now)
			if !cached || answer.Link.Status(now) != history.Link.Status(now) {
				t.Fatal("the link was not found in the cache as it was put there")
			}
		})
		if allocations > 0 {
			t.Errorf("after %+v a hit makes %v allocations", history.Events, allocations)
		}
	}
}

func TestTheTableKeepsToItsSizeAndNeverGivesAnotherLink(t *testing.T) {
	const size, links = 1 << 20, 50_000
	table := newTable(size)
	destination := func(i int) domain.Destination { return domain.Destination(fmt.Sprint("https://example.org/", i)) }
	for i := range links {
		table.put(pack(&domain.Link{Code: domain.Code(fmt.Sprint(i)), URL: destination(i)}, 0, false))
	}
	bytes := 0
	for i := range links {
		if e, held := table.get(domain.Code(fmt.Sprint(i))); held {
			bytes += len(e) + entryOverhead
			if e.route().URL != destination(i) {
				t.Fatalf("%d leads to %s", i, e.route().URL)
			}
		}
	}
	if bytes > size || bytes < size*9/10 {
		t.Errorf("it holds %d bytes of %d", bytes, size)
	}
	// As if two codes had one hash.
	s, hash := table.find("twin")
	s.entries[hash] = pack(&domain.Link{Code: "other"}, 0, false)
	if e, held := table.get("twin"); held {
		t.Errorf("twin gave %s", e.code())
	}
}
