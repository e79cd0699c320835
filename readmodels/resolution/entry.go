package resolution

import (
	"encoding/binary"
	"encoding/json"
	"slices"
	"time"

	"linkledger/domain"
)

// An entry is a Route and how current it is, packed into one string. A million of them take a third of the memory of
// as many domain.Links, and give the garbage collector nothing to follow. Entries are never stored outside the process,
// so the layout can change freely. It has three parts:
//
//	a header | where each field ends, in four bytes | the fields
//
// Empty fields at the end are left out altogether, so a link pays nothing for a feature that it does not use.
type entry string

// The offsets in an entry's header. The first two values take eight bytes, and the others one.
const (
	atAsOf       = 0
	atRevision   = 8
	atStanding   = 16
	atPermanent  = 17
	atFollowed   = 18
	atFieldCount = 19
	headerSize   = 20
)

const fieldEndSize = 4

// A field is a part of an entry that can have any length.
// To add one, name it at the end of this list, write it in fieldsOf, and read it in route.
type field int

const (
	codeField field = iota
	ownerField
	urlField
	expiryField
	blocksField
	behaviourField
	fieldCount
)

// statuses lets an entry hold a status as one byte, its index here.
var statuses = domain.Statuses()

func fieldsOf(link *domain.Link) [fieldCount]string {
	fields := [fieldCount]string{
		codeField:  string(link.Code),
		ownerField: string(link.Owner),
		urlField:   string(link.URL),
	}
	fields[expiryField] = packTime(link.ExpiresAt)
	if len(link.Blocks) > 0 {
		blocks, _ := json.Marshal(link.Blocks) // They hold only text and our own times, so this cannot fail.
		fields[blocksField] = string(blocks)
	}
	if !link.IsPlain() {
		fields[behaviourField] = packBehaviour(link.Behaviour)
	}
	return fields
}

func (e entry) route() Route {
	route := Route{
		Route: domain.Route{
			URL:       domain.Destination(e.field(urlField)),
			Standing:  statuses[e[atStanding]],
			ExpiresAt: unpackTime(e.field(expiryField)),
		},
		LinkSeen:   domain.LinkSeen{Code: e.code(), Owner: domain.OwnerID(e.field(ownerField)), Revision: e.revision()},
		Permanent:  e[atPermanent] == 1,
		blocksJSON: e.field(blocksField),
	}
	if behaviour := e.field(behaviourField); behaviour != "" {
		route.Behaviour = unpackBehaviour(behaviour)
	}
	return route
}

// pack makes an entry. The methods asOf and followed say what its last two arguments mean.
func pack(link *domain.Link, asOf time.Duration, followed bool) entry {
	fields := fieldsOf(link)
	count := len(fields)
	for count > 0 && fields[count-1] == "" {
		count--
	}
	out := make([]byte, headerSize+count*fieldEndSize, 512)
	binary.LittleEndian.PutUint64(out[atAsOf:], uint64(asOf))
	binary.LittleEndian.PutUint64(out[atRevision:], uint64(link.Revision))
	out[atStanding] = byte(slices.Index(statuses, link.Standing()))
	if link.Permanent {
		out[atPermanent] = 1
	}
	if followed {
		out[atFollowed] = 1
	}
	out[atFieldCount] = byte(count)
	for i, value := range fields[:count] {
		out = append(out, value...)
		binary.LittleEndian.PutUint32(out[headerSize+i*fieldEndSize:], uint32(len(out)))
	}
	return entry(out)
}

// asOf is a time at which the entry was current, counted from the start of the cache.
func (e entry) asOf() time.Duration { return time.Duration(readInt64(string(e[atAsOf:]))) }

// followed reports whether the entry holds every event of its link that the follower has seen. The follower drops the
// entry when it sees another. So for as long as such an entry is in the cache, it is as current as the watermark.
func (e entry) followed() bool { return e[atFollowed] == 1 }

func (e entry) revision() domain.Revision { return domain.Revision(readInt64(string(e[atRevision:]))) }

func (e entry) code() domain.Code { return domain.Code(e.field(codeField)) }

// field gives a field's bytes, without copying them.
func (e entry) field(f field) string {
	count := int(e[atFieldCount])
	switch {
	case int(f) >= count:
		return ""
	case f == 0:
		return string(e[headerSize+count*fieldEndSize : e.end(f)])
	default:
		return string(e[e.end(f-1):e.end(f)])
	}
}

func (e entry) end(f field) uint32 {
	return binary.LittleEndian.Uint32([]byte(e[headerSize+f*fieldEndSize:][:fieldEndSize]))
}

func readInt64(packed string) int64 { return int64(binary.LittleEndian.Uint64([]byte(packed[:8]))) }

// packTime gives nothing for the zero time.
func packTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return string(binary.LittleEndian.AppendUint64(nil, uint64(t.UnixMicro())))
}

func unpackTime(packed string) time.Time {
	if packed == "" {
		return time.Time{}
	}
	return time.UnixMicro(readInt64(packed)).UTC()
}
