package redis

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// minLifetime bounds how long an unused record takes up memory. Freshness does not depend on it.
const minLifetime = 7 * 24 * time.Hour

// A record is one link's value in Redis, as model.lua describes it.
type record struct {
	link domain.Link
	// through and asOf are a resolution.Copy's Through and AsOf, as text, and on Redis's clock.
	through, asOf string
}

var errNoRecord = errors.New("the record is missing or damaged")

// record reads the value at an index. One that cannot be read counts as missing, and the next write replaces it.
func (s shard) record(held snapshot, index int, code domain.Code) (r record, err error) {
	parts := strings.SplitN(held.records[index], " ", 5)
	if len(parts) != 5 {
		return record{}, errNoRecord
	}
	revision, followed, state := parts[0], parts[1], strings.TrimPrefix(parts[4], behaviourMark)
	r = record{through: parts[2]}
	if !s.failsOver { // A record does not say whose clock its own time is on.
		r.asOf = parts[3]
	}
	if r.link, err = s.sealer.UnmarshalLink([]byte(strings.TrimPrefix(state, sealedMark))); err != nil {
		return record{}, err
	}
	if r.link.Code != code || revisionText(r.link) != revision {
		return record{}, errNoRecord
	}
	if r.link.Purged {
		r.link = r.link.WithoutLabels() // Format version 1 kept them.
	}
	// The projection keeps a followed record up to date, so the record is as current as the projection is.
	if followed == "1" {
		r.through = max(r.through, held.position)
		r.asOf = max(r.asOf, held.watermark)
	}
	return r, nil
}

// behaviourMark comes before the JSON of a link that is not plain. A release that knows no passwords or limits then
// cannot read the record, where it would otherwise ignore those fields and serve the link open.
const behaviourMark = "behaviour"

// sealedMark does the same for a release that would take a sealed destination to be empty.
const sealedMark = "sealed"

// stateText gives a link as its record holds it.
func (s shard) stateText(link domain.Link) (string, error) {
	state, err := s.sealer.MarshalLink(link)
	switch {
	case s.sealer != nil:
		return sealedMark + string(state), err
	case !link.IsPlain():
		return behaviourMark + string(state), err
	}
	return string(state), err
}

func revisionText(link domain.Link) string { return strconv.FormatInt(int64(link.Revision), 10) }

// lifetime gives a TTL in seconds, spread out so that records written together do not expire together.
func lifetime() string {
	return strconv.Itoa(int((minLifetime + rand.N(minLifetime/2)).Seconds())) //nolint:gosec // Jitter needs no secrecy.
}

const positionDigits = 20

// positionText has a fixed width, so that positions compare as text.
func positionText(p eventstore.Position) string {
	return fmt.Sprintf("%0*d%0*d", positionDigits, p.Commit, positionDigits, p.Prepare)
}

// parsePosition gives the zero Position, which claims nothing, for any other text than positionText's.
func parsePosition(text string) eventstore.Position {
	if len(text) != 2*positionDigits {
		return eventstore.Position{}
	}
	commit, commitErr := strconv.ParseUint(text[:positionDigits], 10, 64)
	prepare, prepareErr := strconv.ParseUint(text[positionDigits:], 10, 64)
	if commitErr != nil || prepareErr != nil {
		return eventstore.Position{}
	}
	return eventstore.Position{Commit: commit, Prepare: prepare}
}

func parseMicros(text string) int64 {
	micros, _ := strconv.ParseInt(text, 10, 64) // 0 for none
	return micros
}
