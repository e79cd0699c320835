package linkfile

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// stateWords say yes or no to whether a link is open.
const stateWords = "active inactive enabled disabled expired deleted banned blocked actif inactif aktiv inaktiv"

// An unreadColumn is one that no field has. Its first values show whether it is safe to ignore.
type unreadColumn struct {
	columns *columns
	index   int
	// filled counts the values seen, and the rest those of each kind.
	filled, urls, dates, yesOrNo, zeros, ones int
}

// unreadColumns watches all such columns of a file, by their headers or numbers.
type unreadColumns map[string]*unreadColumn

func (u unreadColumns) add(r record) {
	for _, index := range r.columns.unused {
		name := cmp.Or(r.columns.headers[index], strconv.Itoa(index+1))
		text := r.cell(index)
		if u[name] == nil && len(u) < maxColumns {
			u[name] = &unreadColumn{columns: r.columns, index: index}
		}
		if column := u[name]; column != nil && column.filled < sampleRecords && !isBlank(text) {
			column.add(text)
		}
	}
}

func (u *unreadColumn) add(text string) {
	u.filled++
	_, isCount := parseCount(text)
	_, err := (&timeParser{zone: time.UTC}).parse(excerpt{1, text})
	switch {
	case text == "0":
		u.zeros++
	case text == "1":
		u.ones++
	case isCount:
	case isYesOrNo(text) || oneOf(strings.ToLower(text), stateWords):
		u.yesOrNo++
	case !errors.Is(err, errNotDate):
		u.dates++
	case looksLikeURLWithPath(text):
		u.urls++
	}
}

// problem is empty unless the column could be the real destination, or could close links.
func (u *unreadColumn) problem(name string, mapped mapping) string {
	c := u.columns
	isMost := func(n int) bool { return 2*n > u.filled }
	// Under "Link,Goes", both may hold URLs, and "Link" is then as likely to be the short one.
	isVague := c.has(fieldURL) && fieldURL.rank(c.nameOf(fieldURL)) >= fieldURL.rank("url") && !mapped.has(fieldURL)
	const unknown = "%s holds %s, but its name is not known, and it may close links; say what it is, " +
		"as with --map %s, or ignore it with --map %s"
	switch {
	case isMost(u.urls) && isVague && !c.hasCodes():
		return c.bothHoldURLs(u.index)
	case isKnownName(c.names[u.index]):
	case isMost(u.dates):
		return fmt.Sprintf(unknown, c.label(u.index), "dates", quote("expiresAt="+name), quote("ignore="+name))
	case isMost(u.yesOrNo) || u.zeros > 0 && u.ones > 0 && u.zeros+u.ones == u.filled:
		return fmt.Sprintf(unknown, c.label(u.index), "yes and no",
			quote("enabled="+name)+", "+quote("disabled="+name)+" or "+quote("status="+name), quote("ignore="+name))
	}
	return ""
}
