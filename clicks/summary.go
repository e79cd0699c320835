package clicks

import (
	"encoding/binary"
	"errors"
	"time"

	"linkledger/domain"
)

// MinSummarised is the fewest clicks of one link, in one span, that are worth a summary.
const MinSummarised = 4000

// A Summary is every count of one link in some span of time. It only saves reading the clicks or totals.
type Summary struct {
	Counts   []Count
	Versions []VersionCount
}

// AsTotals gives the summary of a whole UTC day as that day's totals would count: by Day and Hour, and not by Quarter.
func (s Summary) AsTotals() Summary {
	counts := make([]Count, 0, len(s.Counts))
	for _, count := range s.Counts {
		if count.Dimension != Quarter {
			counts = append(counts, count)
			continue
		}
		start := timeOf(count.Key)
		counts = append(counts, Count{Dimension: Hour, Key: keyOf(start.Truncate(time.Hour)), Clicks: count.Clicks})
		count.Dimension = Day
		count.Key = keyOf(start.Truncate(oneDay))
		counts = append(counts, count)
	}
	return Summary{Counts: counts, Versions: s.Versions}
}

// Encode packs a summary with the numbers and texts of a batch.
func (s Summary) Encode() []byte {
	out := binary.AppendUvarint(nil, uint64(len(s.Counts)))
	dimensions := map[Dimension]uint64{}
	for _, count := range s.Counts {
		out = appendNumbered(out, dimensions, count.Dimension, appendText)
		out = appendText(out, count.Key)
		out = binary.AppendVarint(out, count.Clicks)
		out = binary.AppendVarint(out, count.Bots)
		out = binary.AppendVarint(out, count.Identified)
	}
	out = binary.AppendUvarint(out, uint64(len(s.Versions)))
	for _, count := range s.Versions {
		out = appendText(out, count.Code)
		out = binary.AppendVarint(out, int64(count.Revision))
		out = binary.AppendVarint(out, count.Clicks)
	}
	return out
}

// DecodeSummary reads what Encode wrote.
func DecodeSummary(payload []byte) (Summary, error) {
	in := unpacker{bytes: payload, text: string(payload)}
	length := func() uint64 { return min(in.unsigned(), uint64(len(payload))) }
	var dimensions []Dimension
	readDimension := func() Dimension { return Dimension(in.dimension()) }
	summary := Summary{Counts: make([]Count, length())}
	for i := range summary.Counts {
		summary.Counts[i] = Count{
			Dimension: numbered(&in, &dimensions, readDimension), Key: in.dimension(),
			Clicks: in.signed(), Bots: in.signed(), Identified: in.signed(),
		}
	}
	summary.Versions = make([]VersionCount, length())
	for i := range summary.Versions {
		version := Version{Code: domain.Code(in.code()), Revision: domain.Revision(in.signed())}
		summary.Versions[i] = VersionCount{Version: version, Clicks: in.signed()}
	}
	if in.damaged || in.at != len(payload) {
		return Summary{}, errors.New("a summary of clicks is damaged")
	}
	return summary, nil
}
