package linkfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// A dateOrder says how 03/04/2026 is read.
type dateOrder string

const (
	dayFirst   dateOrder = "dmy"
	monthFirst dateOrder = "mdy"
)

var (
	// clockPattern matches a time of day in lower case, such as 14:15:00.5+01:00 or 2:15 p.m. Its groups are the
	// digits, the a or p, and the offset.
	clockPattern = regexp.MustCompile(`(?:^|[t ,_])(\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(?:([ap])\.?m\.?)? ?` +
		`(z|(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?(?: utc| \(.*\))?|utc|gmt)?`)
	// offsetPattern matches -05, +02:00 and "gmt+0100 (central european time)".
	offsetPattern = regexp.MustCompile(`^(?:utc|gmt)?([+-])(\d\d?)(?::?([0-5]\d))?(?: utc| \(.*\))?$`)
	// fillers matches what adds nothing to a date such as "tuesday, 3rd of february 2026 at".
	fillers = regexp.MustCompile(`\b(?:at|of|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)\b|(\d)(?:st|nd|rd|th)\b`)
	// unixTime matches seconds or milliseconds since 1970.
	unixTime = regexp.MustCompile(`^(\d{9,10})(?:\.\d+|(\d{3}))?$`)

	datePunctuation = strings.NewReplacer(",", " ", ".", " ", "/", " ", "-", " ")

	// These layouts have a space for any punctuation.
	clockLayouts = []string{"15:04:05", "15:04", "3:04:05pm", "3:04pm"}
	dateLayouts  = []string{
		"2006 1 2", "20060102", "2006 Jan 2",
		"2 Jan 2006", "2 January 2006", "2 Jan 06", "Jan 2 2006", "January 2 2006",
	}
	dayFirstLayouts   = []string{"2 1 2006", "2 1 06"}
	monthFirstLayouts = []string{"1 2 2006", "1 2 06"}

	errNotDate   = errors.New("is not a date that can be read; write it as 2026-02-03 14:15:00")
	errShortYear = errors.New("has no year of four digits; if it ends with its year, give --dates dmy or --dates mdy")
)

// A timeParser reads times, and remembers what it had to assume.
type timeParser struct {
	zone *time.Location
	// order is empty until the user or the file settles it.
	order dateOrder
	clues orderClues
	// usedZone is set once a time has no offset.
	usedZone bool
}

// parse gives a time in UTC, which is zero if the cell says that there is none.
func (p *timeParser) parse(cell excerpt) (time.Time, error) {
	if isBlank(cell.text) || cell.text == "0" || isZeroDate(cell.text) || strings.EqualFold(cell.text, "never") {
		return time.Time{}, nil
	}
	t, err := p.parseAnyForm(cell)
	if year := t.UTC().Year(); err != nil || year < 1 || year > 9999 {
		return time.Time{}, cmp.Or(err, errNotDate)
	}
	return t.UTC(), nil
}

// isZeroDate recognises how MySQL writes that there is no date.
func isZeroDate(text string) bool { return strings.HasPrefix(text, "0000-00-00") }

func (p *timeParser) parseAnyForm(cell excerpt) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, cell.text); err == nil {
		return t, nil
	}
	if t, err := time.ParseInLocation(time.DateTime, cell.text, p.zone); err == nil {
		p.usedZone = true
		return t, nil
	}
	if m := unixTime.FindStringSubmatch(cell.text); m != nil {
		return time.Unix(int64(number(m[1])), int64(number(m[2]))*1e6), nil
	}
	return p.parseWritten(cell)
}

// parseWritten reads a date and any time of day, as people and their spreadsheets write them.
func (p *timeParser) parseWritten(cell excerpt) (time.Time, error) {
	text := strings.ToLower(strings.Join(strings.Fields(cell.text), " "))
	clockText, offset := "0:00", ""
	if m := clockPattern.FindStringSubmatch(text); m != nil {
		clockText, offset = m[1], m[3]
		if m[2] != "" {
			clockText += m[2] + "m"
		}
		text = strings.Replace(text, m[0], " ", 1)
	}
	clock, isClock := parseLayouts(clockLayouts, clockText)
	zone, hasZone := fixedZone(offset)
	day, err := p.parseDate(text, cell)
	if err != nil || !isClock || offset != "" && !hasZone {
		return time.Time{}, cmp.Or(err, errNotDate)
	}
	p.usedZone = p.usedZone || !hasZone
	return time.Date(day.Year(), day.Month(), day.Day(),
		clock.Hour(), clock.Minute(), clock.Second(), clock.Nanosecond(), cmp.Or(zone, p.zone)), nil
}

// parseDate reads a date in lower case. Until the order is known, it gathers clues, and reads the day first if it can.
func (p *timeParser) parseDate(text string, cell excerpt) (time.Time, error) {
	words := strings.Join(strings.Fields(datePunctuation.Replace(fillers.ReplaceAllString(text, "$1"))), " ")
	dmy, isDMY := parseLayouts(dayFirstLayouts, words)
	mdy, isMDY := parseLayouts(monthFirstLayouts, words)
	switch {
	case !isDMY && !isMDY:
		if day, isDate := parseLayouts(dateLayouts, words); isDate {
			return day, nil
		}
		return dmy, errNotDate
	// 26-02-03 could also begin with its year.
	case p.order == "" && strings.Contains(text, "-") && len(strings.Fields(words)[2]) < 4:
		return dmy, errShortYear
	case p.order == dayFirst && !isDMY, p.order == monthFirst && !isMDY:
		return dmy, fmt.Errorf("is not a date in the order of --dates %s", p.order)
	case p.order == monthFirst:
		return mdy, nil
	case p.order == dayFirst || dmy.Equal(mdy):
	case !isDMY:
		p.clues.monthFirst = cmp.Or(p.clues.monthFirst, cell)
		return mdy, nil
	case !isMDY:
		p.clues.dayFirst = cmp.Or(p.clues.dayFirst, cell)
	case strings.Contains(text, "."):
		p.clues.dotted = cmp.Or(p.clues.dotted, cell)
	default:
		p.clues.ambiguous = cmp.Or(p.clues.ambiguous, cell)
	}
	return dmy, nil
}

// parseLayouts reads a text by the first layout that fits.
func parseLayouts(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// fixedZone reads an offset in lower case. Names such as CST mean several, so they are not read.
func fixedZone(text string) (*time.Location, bool) {
	if oneOf(text, "z utc gmt") {
		return time.UTC, true
	}
	m := offsetPattern.FindStringSubmatch(text)
	if m == nil || number(m[2]) > 14 {
		return nil, false
	}
	sign := number(m[1] + "1")
	return time.FixedZone(strings.ToUpper(text), sign*(number(m[2])*3600+number(m[3])*60)), true
}

// orderClues holds the file's first date of each kind.
type orderClues struct {
	dayFirst   excerpt // 13/04/2026
	monthFirst excerpt // 04/13/2026
	dotted     excerpt // 03.04.2026
	ambiguous  excerpt // 03/04/2026
}

// order gives the file's order, and a note on how it was found. Both are empty if no date needs one.
func (c orderClues) order() (order dateOrder, note string, err error) {
	const unclear = "the date %s could have its day or its month first, and %s; give --dates dmy or --dates mdy"
	switch needsOrder := cmp.Or(c.ambiguous, c.dotted); {
	case !needsOrder.exists():
		return "", "", nil
	case c.dayFirst.exists() && c.monthFirst.exists():
		both := fmt.Sprintf("the file has both (%s, %s)", c.dayFirst, c.monthFirst)
		return "", "", fmt.Errorf(unclear, needsOrder, both)
	case c.dayFirst.exists():
		return dayFirst, fmt.Sprintf("Dates were read with the day first, because of %s.", c.dayFirst), nil
	case c.monthFirst.exists():
		return monthFirst, fmt.Sprintf("Dates were read with the month first, because of %s.", c.monthFirst), nil
	case c.ambiguous.exists():
		return "", "", fmt.Errorf(unclear, c.ambiguous, "no other settles it")
	}
	return dayFirst, fmt.Sprintf(
		"Dates with dots, such as %s, were read with the day first; --dates mdy says otherwise.", c.dotted), nil
}
