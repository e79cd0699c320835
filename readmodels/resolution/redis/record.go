package redis

import (
	"encoding/json"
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
	link          domain.Link
	followed      bool
	through, asOf string
}

// parseRecord treats a value that it cannot read as missing; the next fill replaces it.
func parseRecord(code domain.Code, value string) (record, bool) {
	parts := strings.SplitN(value, " ", 5)
	var r record
	if len(parts) != 5 || json.Unmarshal([]byte(parts[4]), &r.link) != nil || r.link.Code != code ||
		revisionText(r.link) != parts[0] {
		return record{}, false
	}
	r.followed, r.through, r.asOf = parts[1] == "1", parts[2], parts[3]
	return r, true
}

func revisionText(link domain.Link) string { return strconv.FormatInt(int64(link.Revision), 10) }

// lifetime gives a TTL in seconds, spread out so that records written together do not expire together.
func lifetime() string {
	return strconv.Itoa(int((minLifetime + rand.N(minLifetime/2)).Seconds())) //nolint:gosec // Jitter needs no secrecy.
}

const positionDigits = 20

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
