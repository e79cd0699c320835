package clicks

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
)

// Decode appends a batch's clicks to a list. It refuses every click that a store would refuse,
// so that an error from a store always means an outage.
func Decode(list []Click, payload []byte) ([]Click, error) {
	if len(payload) == 0 || payload[0] < firstVersion || payload[0] > batchVersion {
		return nil, fmt.Errorf(
			"it is not a batch of clicks of version %d or earlier, which this release reads", batchVersion,
		)
	}
	in := unpacker{bytes: payload, text: string(payload), at: 1, version: payload[0]}
	count := in.unsigned()
	if in.damaged || count > uint64(len(payload)/minClickBytes) {
		return nil, errors.New("it is cut short")
	}
	list = slices.Grow(list, int(count))
	var owners []domain.OwnerID
	var audiences []Audience
	var c Click
	var millis int64
	for i := range count {
		copy(c.ID[:], in.take(len(c.ID)))
		millis += in.signed()
		hasCode := c.Code != ""
		if text := in.code(); text != "" {
			c.Code, hasCode = domain.ParseCode(text)
		}
		c.Time = time.UnixMilli(millis).UTC()
		c.Revision = domain.Revision(in.signed())
		c.Owner = numbered(&in, &owners, func() domain.OwnerID { return domain.OwnerID(in.dimension()) })
		c.Audience = numbered(&in, &audiences, in.audience)
		if in.version > firstVersion {
			c.Outcome = in.outcome()
			c.Visitor = in.visitor()
		}
		if in.damaged || !hasCode || !c.isPossible() {
			return nil, fmt.Errorf(
				"its click %d is cut short, lacks an ID, or has an impossible code, time or dimension", i,
			)
		}
		list = append(list, c)
	}
	if in.at != len(payload) {
		return nil, errors.New("it goes on after its last click")
	}
	return list, nil
}

// Valid reports whether Decode would accept the click.
func (c *Click) Valid() bool {
	texts := [...]string{
		string(c.Owner), string(c.ReferrerHost), string(c.Country), string(c.City), string(c.Device),
		string(c.Browser), string(c.OS), string(c.Refused),
	}
	for _, text := range texts {
		if !isDimension(text) {
			return false
		}
	}
	_, hasCode := domain.ParseCode(string(c.Code))
	return hasCode && c.isPossible()
}

func (c *Click) isPossible() bool {
	return c.ID != uuid.Nil && c.Revision >= 0 && c.Time.UnixMilli() >= year2000 && c.Time.UnixMilli() < year2100
}

func isDimension(text string) bool {
	return len(text) <= maxDimension && strings.IndexByte(text, 0) < 0
}

// An unpacker reads a payload. Once that is found to be damaged, what it gives means nothing.
type unpacker struct {
	bytes []byte
	// text is the payload as a string. Each decoded text is a part of it, which saves an allocation for each.
	text    string
	at      int
	version byte
	damaged bool
}

func (u *unpacker) take(length int) string {
	if length > len(u.text)-u.at {
		u.damaged = true
		return ""
	}
	u.at += length
	return u.text[u.at-length : u.at]
}

func (u *unpacker) unsigned() uint64 {
	number, length := binary.Uvarint(u.bytes[u.at:])
	u.skipVarint(length)
	return number
}

func (u *unpacker) signed() int64 {
	number, length := binary.Varint(u.bytes[u.at:])
	u.skipVarint(length)
	return number
}

// skipVarint takes a length from package binary, which is zero or negative if the number was cut short or too large.
func (u *unpacker) skipVarint(length int) {
	u.at += max(length, 0)
	u.damaged = u.damaged || length <= 0
}

// code reads a text that may be longer than a dimension. domain.ParseCode bounds it.
func (u *unpacker) code() string { return u.take(int(min(u.unsigned(), uint64(len(u.text))))) }

func (u *unpacker) dimension() string {
	text := u.take(int(min(u.unsigned(), maxDimension+1)))
	u.damaged = u.damaged || !isDimension(text)
	return text
}

func (u *unpacker) audience() Audience {
	audience := Audience{
		ReferrerHost: Host(u.dimension()), Country: Country(u.dimension()), Device: Device(u.dimension()),
		Browser: Browser(u.dimension()), OS: OS(u.dimension()), Bot: u.unsigned() == 1,
	}
	if u.version > firstVersion {
		audience.City = City(u.dimension())
	}
	return audience
}

func (u *unpacker) outcome() Outcome {
	target := u.unsigned()
	u.damaged = u.damaged || target > math.MaxUint8
	return Outcome{Target: uint8(target), Refused: domain.Status(u.dimension())}
}

func (u *unpacker) visitor() VisitorID {
	length := u.unsigned()
	if length == 0 {
		return 0
	}
	if length != visitorBytes || u.take(visitorBytes) == "" {
		u.damaged = true
		return 0
	}
	return VisitorID(binary.BigEndian.Uint64(u.bytes[u.at-visitorBytes:]))
}

// numbered reads what appendNumbered wrote: the number of a known value, or the next number and then the new value.
func numbered[T any](u *unpacker, known *[]T, read func() T) (value T) {
	number := u.unsigned()
	if number == uint64(len(*known)) {
		*known = append(*known, read())
	}
	if number >= uint64(len(*known)) {
		u.damaged = true
		return value
	}
	return (*known)[number]
}
