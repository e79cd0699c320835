package resolution

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
)

func TestAPackedLinkAnswersAsTheLinkDoes(t *testing.T) {
	noon := time.Date(2026, 3, 1, 12, 0, 0, 1000, time.UTC)
	for facts := range 1 << 6 {
		link := domain.Link{
			Code: domain.Code(
				strings.Repeat("c", 100),
			),
			Owner:     "shop",
			URL:       domain.Destination(strings.Repeat("u", 8192)),
			Revision:  70_000,
			Permanent: facts&1 != 0,
			Disabled:  facts&2 != 0,
			Purged:    facts&4 != 0,
		}
		if facts&8 != 0 {
			link.DeletedAt = noon
		}
		if facts&16 != 0 {
			link.ExpiresAt = noon
		}
		if facts&32 != 0 {
			link.Blocks = []domain.Block{{ID: "1", Reason: "spam", At: noon}}
		}
		route := pack(&link, 0, false).route()
		for _, now := range []time.Time{noon.Add(-1), noon} {
			if route.Status(now) != link.Status(now) {
				t.Errorf("with the facts %06b it is %s, want %s", facts, route.Status(now), link.Status(now))
			}
		}
		if route.Code != link.Code || route.Owner != link.Owner || route.URL != link.URL ||
			route.Revision != link.Revision ||
			route.Permanent != link.Permanent ||
			!route.ExpiresAt.Equal(link.ExpiresAt) ||
			!reflect.DeepEqual(route.Blocks(), link.Blocks) {
			t.Errorf("with the facts %06b it came back as %.50v", facts, route)
		}
	}
}

func TestTheTableKeepsToItsSizeAndNeverGivesAnotherLink(t *testing.T) {
	const size, links = 1 << 20, 50_000
	table := newTable(size)
	for i := range links {
		table.put(
			pack(
				&domain.Link{
					Code: domain.Code(fmt.Sprint(i)),
					URL:  domain.Destination(fmt.Sprint("https://example.org/", i)),
				},
				0,
				false,
			),
		)
	}
	bytes := 0
	for i := range links {
		if e, held := table.get(domain.Code(fmt.Sprint(i))); held {
			if bytes += len(
				e,
			) + entryOverhead; e.route().URL != domain.Destination(
				fmt.Sprint("https://example.org/", i),
			) {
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
