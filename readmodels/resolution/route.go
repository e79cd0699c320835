package resolution

import (
	"encoding/binary"
	"encoding/json"
	"slices"
	"time"

	"linkledger/domain"
)

// A Route is what a visit needs to know of a link.
type Route struct {
	Code      domain.Code
	Owner     domain.AccountID
	URL       domain.Destination
	Revision  domain.Revision
	Permanent bool
	ExpiresAt time.Time
	// standing is the status with expiry left out, and blocks is JSON.
	standing domain.Status
	blocks   string
}

// Status gives what domain.Link.Status would.
func (r *Route) Status(now time.Time) domain.Status {
	if (r.standing == domain.StatusActive || r.standing == domain.StatusDisabled) && !r.ExpiresAt.IsZero() &&
		!now.Before(r.ExpiresAt) {
		return domain.StatusExpired
	}
	return r.standing
}

// Blocks gives the standing blocks, without their notes.
func (r *Route) Blocks() (blocks []domain.Block) {
	_ = json.Unmarshal([]byte(r.blocks), &blocks) // It fails only if there are none.
	return blocks
}

// An entry is a Route and how current it is, packed into one string: a million of them take a third of the memory of as
// many domain.Links, and give the garbage collector nothing to follow. It is a header, and then the code, owner, URL
// and blocks.
type entry string

// The offsets in an entry's header.
const (
	atAsOf, atRevision, atExpiry        = 0, 8, 16
	atStanding, atPermanent, atFollowed = 24, 25, 26
	atCodeEnd, atOwnerEnd, atURLEnd     = 27, 29, 31
	headerSize                          = 33
)

var standings = [...]domain.Status{
	domain.StatusActive,
	domain.StatusDisabled,
	domain.StatusDeleted,
	domain.StatusBlocked,
	domain.StatusPurged,
}

// pack makes an entry. asOf is counted from the cache's start. followed means that the link has missed none of the
// events that the follower has seen: it will be dropped when the follower sees another, so until then the follower's
// watermark holds for it too.
func pack(link *domain.Link, asOf time.Duration, followed bool) entry {
	out := make([]byte, headerSize, 512)
	binary.LittleEndian.PutUint64(out[atAsOf:], uint64(asOf))
	binary.LittleEndian.PutUint64(out[atRevision:], uint64(link.Revision))
	binary.LittleEndian.PutUint64(out[atExpiry:], uint64(link.ExpiresAt.UnixMicro()))
	out[atStanding] = byte(slices.Index(standings[:], link.Status(time.Time{})))
	if link.Permanent {
		out[atPermanent] = 1
	}
	if followed {
		out[atFollowed] = 1
	}
	// The domain's limits keep these under 12 KiB together.
	for i, text := range [...]string{string(link.Code), string(link.Owner), string(link.URL)} {
		out = append(out, text...)
		binary.LittleEndian.PutUint16(out[atCodeEnd+2*i:], uint16(len(out)))
	}
	if len(link.Blocks) > 0 {
		blocks, _ := json.Marshal(link.Blocks) // They hold only text and our own times.
		out = append(out, blocks...)
	}
	return entry(out)
}

func (e entry) number(at int) int64 { return int64(binary.LittleEndian.Uint64([]byte(e[at : at+8]))) }
func (e entry) offset(at int) int   { return int(e[at]) | int(e[at+1])<<8 }

func (e entry) code() domain.Code         { return domain.Code(e[headerSize:e.offset(atCodeEnd)]) }
func (e entry) revision() domain.Revision { return domain.Revision(e.number(atRevision)) }
func (e entry) asOf() time.Duration       { return time.Duration(e.number(atAsOf)) }
func (e entry) followed() bool            { return e[atFollowed] == 1 }

func (e entry) route() Route {
	code, owner, url := e.offset(atCodeEnd), e.offset(atOwnerEnd), e.offset(atURLEnd)
	return Route{
		Code: domain.Code(
			e[headerSize:code],
		),
		Owner:     domain.AccountID(e[code:owner]),
		URL:       domain.Destination(e[owner:url]),
		Revision:  e.revision(),
		Permanent: e[atPermanent] == 1,
		ExpiresAt: time.UnixMicro(e.number(atExpiry)),
		standing:  standings[e[atStanding]],
		blocks:    string(e[url:]),
	}
}
