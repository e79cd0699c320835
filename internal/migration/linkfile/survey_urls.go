package linkfile

import "slices"

// otherURLs finds ignored columns that could be the real destination. Under "Link,Goes", both may hold URLs, and
// "Link" is then as likely to be the short one. It watches each set of columns that has such a vague header and no
// codes.
type otherURLs map[*columns]urlColumns

// urlColumns are the ignored columns that have had a URL in each of the first rows.
type urlColumns struct {
	rows    int
	columns []int
}

func (o otherURLs) add(r record) {
	c := r.columns
	if c == nil || r.problem != "" || c.hasCodes() || !looksLikeURL(r.text(fieldURL)) {
		return
	}
	found := o[c]
	if found.rows == sampleRecords || found.rows == 0 && len(o) == maxNoted {
		return
	}
	// At first every ignored column is a candidate, unless the destination has a surer header than "url".
	if found.rows == 0 && fieldURL.rank(c.nameOf(fieldURL)) >= fieldURL.rank("url") {
		for column := range c.names {
			found.columns = append(found.columns, column)
		}
	}
	isRuledOut := func(column int) bool { return c.isUsed(column) || !looksLikeURLWithPath(r.cell(column)) }
	o[c] = urlColumns{found.rows + 1, slices.DeleteFunc(found.columns, isRuledOut)}
}
