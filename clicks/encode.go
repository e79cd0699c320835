package clicks

import (
	"encoding/binary"
	"time"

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
	out := append(make([]byte, 0, 128+usualClickBytes*len(clicks)), batchVersion)
	out = binary.AppendUvarint(out, uint64(len(clicks)))
	owners := map[domain.OwnerID]uint64{}
	audiences := map[Audience]uint64{}
	previous := &Click{Time: time.UnixMilli(0)}
	for i := range clicks {
		c := &clicks[i]
		out = append(out, c.ID[:]...)
		out = binary.AppendVarint(out, c.Time.UnixMilli()-previous.Time.UnixMilli())
		if c.Code == previous.Code {
			out = appendText(out, "")
		} else {
			out = appendText(out, c.Code)
		}
		out = binary.AppendVarint(out, int64(c.Revision))
		out = appendNumbered(out, owners, c.Owner, appendText)
		out = appendNumbered(out, audiences, c.Audience, appendAudience)
		out = binary.AppendUvarint(out, uint64(c.Target))
		out = appendText(out, c.Refused)
		out = appendVisitor(out, c.Visitor)
		previous = c
	}
	return out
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
