package linkfile

import (
	"encoding/json"
	"hash/maphash"

	"golang.org/x/text/unicode/norm"
)

// A repeatFinder finds the rows that share a code on one short domain and, among rows with no code, those that
// share a URL.
type repeatFinder struct {
	seed maphash.Seed
	// first has the first row of each key. It is needed only during the survey.
	first map[rowKey]fingerprint
	// repeated has the keys of more than one row.
	repeated map[rowKey]conflict
}

// A rowKey is a hash of a row's short domain and code or, if it has no code, its URL.
// Among a million rows, two share one by chance in about one run of 40 million.
type rowKey uint64

// A fingerprint is all that is remembered of a row. It is small, so that a file can have millions.
type fingerprint struct {
	// meaning is a hash of the destination, the state and the owner.
	meaning      uint64
	line, domain uint32
}

// A conflict is one code with several meanings. All of its rows are refused. It is zero if they agree.
type conflict struct {
	line, otherLine uint32
	severalDomains  bool
}

func newRepeatFinder() repeatFinder {
	return repeatFinder{seed: maphash.MakeSeed(), first: map[rowKey]fingerprint{}, repeated: map[rowKey]conflict{}}
}

// keyOf reports false for a row that has nothing to be known by.
func (f repeatFinder) keyOf(row *mappedRow) (rowKey, bool) {
	text := [3]string{row.ShortDomain, norm.NFC.String(row.Code)}
	if row.Code == "" {
		text[2] = row.URL
	}
	hasKey := row.Code != "" || row.URL != "" && !row.isRoot
	return rowKey(maphash.Comparable(f.seed, text)), hasKey
}

type rowMeaning struct {
	url, owner string
	expires    int64
	states     [8]bool
	behaviour  string
	visits     int
}

// add takes refused rows too. If a row's state cannot be read, an open row with the same code must not be let in.
func (f repeatFinder) add(row *mappedRow) {
	var behaviour []byte
	if row.varies() {
		behaviour, _ = json.Marshal(row.Behaviour) // Only a time past the year 9999 fails, and that is refused.
	}
	meaning := rowMeaning{row.URL, row.OldOwner, row.ExpiresAt.UnixMicro(), [8]bool{
		row.Permanent, row.Disabled, row.Deleted, row.Purged, row.Protected,
		len(row.Restrictions) > 0, len(row.Blocks) > 0, row.unknownState,
	}, string(behaviour), row.VisitsTaken}
	this := fingerprint{
		meaning: maphash.Comparable(f.seed, meaning),
		line:    uint32(row.Line),
		domain:  uint32(maphash.String(f.seed, row.foreignHost)),
	}
	key, hasKey := f.keyOf(row)
	switch first, isRepeat := f.first[key]; {
	case !hasKey || f.repeated[key].line > 0:
	case !isRepeat:
		f.first[key] = this
	case row.Code == "" || this.meaning == first.meaning:
		f.repeated[key] = conflict{}
	default:
		f.repeated[key] = conflict{first.line, this.line, this.domain != first.domain}
	}
}

// apply tells a row what the survey found of the others with its key. It counts the repeats of one pass in earlier.
func (f repeatFinder) apply(row *mappedRow, earlier map[rowKey]int) {
	key, hasKey := f.keyOf(row)
	c, isRepeated := f.repeated[key]
	if !hasKey || !isRepeated {
		return
	}
	remedy := "keep only one"
	if c.severalDomains {
		remedy = "they are under different domains, so pick one with --domain, " +
			"or keep them apart with `short-domains add`"
	}
	if c.line > 0 {
		row.refuse("the code %s is on line %d, and on line %d with another destination or state; %s",
			quote(row.Code), c.line, c.otherLine, remedy)
	}
	row.Earlier = earlier[key]
	// A refused row takes no code, so it is not counted. But one with no code is, so that correcting it later
	// does not change the codes that are made for the rows after it.
	if row.Refusal == "" || row.Code == "" {
		earlier[key]++
	}
}
