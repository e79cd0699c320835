package linkfile

import (
	"fmt"
	"slices"
)

// rivals are the ignored columns that could be the real destination, for each set of columns with no codes and a weak
// header.
type rivals map[*columns]*rivalry

type rivalry struct {
	rows int
	// columns have had a URL in every row so far.
	columns []int
}

func (all rivals) see(r record) {
	c := r.columns
	if c == nil || r.problem != "" || c.has(fieldCode) || c.has(fieldShortURL) || !looksLikeURL(r.text(fieldURL)) {
		return
	}
	found := all[c]
	if found == nil {
		if len(all) == maxNoted {
			return
		}
		found = &rivalry{}
		all[c] = found
		weak := fieldURL.rank(c.names[c.at[fieldURL][0]]) >= fieldURL.rank("url")
		for column := range c.names {
			if weak && !c.used(column) {
				found.columns = append(found.columns, column)
			}
		}
	}
	if found.rows++; found.rows <= sampleRecords {
		found.columns = slices.DeleteFunc(found.columns, func(column int) bool { return !isAddress(r.cell(column)) })
	}
}

func (all rivals) check(c *columns) error {
	found := all[c]
	if found == nil || len(found.columns) == 0 {
		return nil
	}
	return fmt.Errorf(
		"%s and %s both hold URLs; name the destination with --map url=COLUMN and, if the other has the short URLs, that one with --map shortUrl=COLUMN",
		c.label(c.at[fieldURL][0]), c.label(found.columns[0]),
	)
}
