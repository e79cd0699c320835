package clicks

import (
	"encoding/binary"

	"linkledger/domain"
)

const (
	batchVersion = 2
	// firstVersion has no visitor, city or outcome. Stores still hold blocks of it.
	firstVersion = 1
	maxDimension = 255
	// minClickBytes and usualClickBytes are what one click takes in a batch.
	minClickBytes   = 21
	usualClickBytes = 42

	// A click's time, in Unix milliseconds, lies between these.
	year2000 = 946_684_800_000
	year2100 = 4_102_444_800_000
)

// Encode packs clicks: a version byte, their number, and then for each
//
//	its ID, 16 bytes
//	its time, in milliseconds after the click before
//	its code, which is empty if it is that of the click before
//	its revision, its owner and its audience
//	its target, and the status that refused it
//	its visitor, as a text of 8 bytes or of none
//
// Numbers are varints, and texts have their length in front. An owner or an audience is
// its number in order of first use, and the first use spells it out. JSON cost more than the redirect itself.
func Encode(clicks []Click) []byte {
	e := newEncoder(len(clicks))
	for i := range clicks {
		e.add(&clicks[i])
	}
	return e.batch()
}

// An encoder packs clicks as they come.
type encoder struct {
	// out begins with room for the version and the count.
	out       []byte
	count     int
	owners    map[domain.OwnerID]uint64
	audiences map[Audience]uint64
	// code and millis are those of the click before.
	code   domain.Code
	millis int64
}

const maxPreambleBytes = 1 + binary.MaxVarintLen64

func newEncoder(expected int) encoder {
	return encoder{
		out:       make([]byte, maxPreambleBytes, 128+usualClickBytes*expected),
		owners:    map[domain.OwnerID]uint64{},
		audiences: map[Audience]uint64{},
	}
}

func (e *encoder) add(c *Click) {
	out := append(e.out, c.ID[:]...) //nolint:gocritic // It is stored back below.
	out = binary.AppendVarint(out, c.Time.UnixMilli()-e.millis)
	if c.Code == e.code {
		out = appendText(out, "")
	} else {
		out = appendText(out, c.Code)
	}
	out = binary.AppendVarint(out, int64(c.Revision))
	out = appendNumbered(out, e.owners, c.Owner, appendText)
	out = appendNumbered(out, e.audiences, c.Audience, appendAudience)
	out = binary.AppendUvarint(out, uint64(c.Target))
	out = appendText(out, c.Refused)
	e.out = appendVisitor(out, c.Visitor)
	e.count++
	e.code = c.Code
	e.millis = c.Time.UnixMilli()
}

// batch gives the clicks that have been added.
func (e *encoder) batch() []byte {
	preamble := binary.AppendUvarint([]byte{batchVersion}, uint64(e.count))
	batch := e.out[maxPreambleBytes-len(preamble):]
	copy(batch, preamble)
	return batch
}

func appendText[T ~string](out []byte, text T) []byte {
	return append(binary.AppendUvarint(out, uint64(len(text))), text...)
}

// appendNumbered appends a value's number in order of first use. At its first use, spellOut then appends the value.
func appendNumbered[T comparable](out []byte, numbers map[T]uint64, value T, spellOut func([]byte, T) []byte) []byte {
	if number, known := numbers[value]; known {
		return binary.AppendUvarint(out, number)
	}
	next := uint64(len(numbers))
	numbers[value] = next
	return spellOut(binary.AppendUvarint(out, next), value)
}

func appendVisitor(out []byte, visitor VisitorID) []byte {
	if visitor == 0 {
		return appendText(out, "")
	}
	return binary.BigEndian.AppendUint64(append(out, visitorBytes), uint64(visitor))
}

func appendAudience(out []byte, a Audience) []byte {
	out = appendText(out, a.ReferrerHost)
	out = appendText(out, a.Country)
	out = appendText(out, a.Device)
	out = appendText(out, a.Browser)
	out = appendText(out, a.OS)
	if a.Bot {
		out = append(out, 1)
	} else {
		out = append(out, 0)
	}
	return appendText(out, a.City)
}
