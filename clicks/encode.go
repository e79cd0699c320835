package clicks

import (
	"encoding/binary"

	"linkledger/domain"
)

const (
	batchVersion = 1
	maxDimension = 255
	// minClickBytes and usualClickBytes are what one click takes in a batch.
	minClickBytes, usualClickBytes = 21, 32

	year2000, year2100 = 946_684_800_000, 4_102_444_800_000
)

// Encode packs clicks: a version byte, their number, and then for each
//
//	its ID, 16 bytes
//	its time, in milliseconds after the click before
//	its code, which is empty if it is that of the click before
//	its revision, its owner and its audience
//
// Numbers are varints, and texts have their length in front. An owner or an audience is
// its number in order of first use, and the first use spells it out. JSON cost more than the redirect itself.
func Encode(clicks []Click) []byte {
	out := binary.AppendUvarint(
		append(make([]byte, 0, 128+usualClickBytes*len(clicks)), batchVersion), uint64(len(clicks)),
	)
	owners, audiences := map[domain.AccountID]uint64{}, map[Audience]uint64{}
	var millis int64
	var code domain.Code
	for i := range clicks {
		c := &clicks[i]
		out = binary.AppendVarint(append(out, c.ID[:]...), c.Time.UnixMilli()-millis)
		if c.Code == code {
			out = appendText(out, "")
		} else {
			out = appendText(out, c.Code)
		}
		millis, code = c.Time.UnixMilli(), c.Code
		var first bool
		if out, first = appendNumbered(binary.AppendVarint(out, int64(c.Revision)), owners, c.Owner); first {
			out = appendText(out, c.Owner)
		}
		if out, first = appendNumbered(out, audiences, c.Audience); first {
			out = appendAudience(out, c.Audience)
		}
	}
	return out
}

func appendText[T ~string](out []byte, text T) []byte {
	return append(binary.AppendUvarint(out, uint64(len(text))), text...)
}

func appendNumbered[T comparable](out []byte, numbers map[T]uint64, value T) (_ []byte, first bool) {
	number, known := numbers[value]
	if !known {
		number = uint64(len(numbers))
		numbers[value] = number
	}
	return binary.AppendUvarint(out, number), !known
}

func appendAudience(out []byte, a Audience) []byte {
	for _, text := range [...]string{string(a.ReferrerHost), string(a.Country), string(a.Device), string(a.Browser), string(a.OS)} {
		out = appendText(out, text)
	}
	if a.Bot {
		return append(out, 1)
	}
	return append(out, 0)
}
