package linkfile

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	clockPattern = regexp.MustCompile(`(?:^|[t ,_])(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)? ?` +
		`(z|(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?(?: utc| \(.*\))?|utc|gmt)?`)
	compactPattern = regexp.MustCompile(`^((?:19|2\d)\d\d)(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)(z|[+-]\d{4})?)?$`)
	numberPattern  = regexp.MustCompile(`^(\d+)(?:[.,](\d+))?$`)
	offsetPattern  = regexp.MustCompile(`^(?:utc|gmt)?([+-])(\d\d?)(?::?([0-5]\d))?(?: utc| \(.*\))?$`)

	errNotDate = errors.New("is not a date that can be read; write it as 2026-02-03 14:15:00")
)

// A dateReader reads times, and remembers what it had to assume.
type dateReader struct {
	zone *time.Location
	// order is empty until the user or the file settles it.
	order    dateOrder
	evidence evidence
	// zoneless is set once a time has no offset.
	zoneless bool
	// dayOnly means that the last time read had no time of day.
	dayOnly bool
}

// read gives a time in UTC, which is zero if the text says that there is none.
func (d *dateReader) read(text string, line int) (time.Time, error) {
	d.dayOnly = false
	if isBlank(text) || text == "0" || strings.HasPrefix(text, "0000-00-00") || strings.EqualFold(text, "never") {
		return time.Time{}, nil
	}
	t, err := d.parse(text, line)
	if t = t.UTC(); err == nil && (t.Year() < 1 || t.Year() > 9999) {
		return time.Time{}, errNotDate
	}
	return t, err
}

func (d *dateReader) parse(written string, line int) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, written); err == nil {
		return t, nil
	}
	if t, err := time.ParseInLocation(time.DateTime, written, d.zone); err == nil {
		d.zoneless = true
		return t, nil
	}
	text := strings.ToLower(strings.Join(strings.Fields(written), " "))
	if m := compactPattern.FindStringSubmatch(text); m != nil {
		return d.at(day{number(m[1]), number(m[2]), number(m[3])}, []string{"", m[4], m[5], m[6], "", "", m[7]})
	}
	if m := numberPattern.FindStringSubmatch(text); m != nil {
		return d.fromNumber(m[1], m[2])
	}
	clock := clockPattern.FindStringSubmatch(text)
	if clock == nil {
		clock = make([]string, 7)
	} else {
		text = strings.Replace(text, clock[0], " ", 1)
	}
	date, err := d.readDay(text, sighting{line, written})
	if err != nil {
		return time.Time{}, err
	}
	return d.at(date, clock)
}

// at joins a day with a match of clockPattern.
func (d *dateReader) at(date day, clock []string) (time.Time, error) {
	hour, minute, second, half, offset := number(clock[1]), number(clock[2]), number(clock[3]), clock[5], clock[6]
	if !date.exists() || hour > 23 || minute > 59 || second > 59 || half != "" && hour > 12 {
		return time.Time{}, errNotDate
	}
	d.dayOnly = clock[1] == ""
	switch half {
	case "a":
		hour %= 12
	case "p":
		hour = hour%12 + 12
	}
	zone, fixed := fixedZone(offset)
	if !fixed && offset != "" {
		return time.Time{}, errNotDate
	}
	if !fixed {
		zone, d.zoneless = d.zone, true
	}
	return time.Date(date.year, time.Month(date.month), date.day, hour, minute, second, billionths(clock[4]), zone), nil
}

// fromNumber tells a spreadsheet's days from Unix seconds, milliseconds and microseconds by their size.
func (d *dateReader) fromNumber(whole, fraction string) (time.Time, error) {
	const serialOf1970 = 25569
	n, _ := strconv.ParseInt(whole, 10, 64)
	switch digits := len(whole); {
	case digits == 5 && n >= serialOf1970:
		d.zoneless, d.dayOnly = true, fraction == ""
		seconds := (int64(billionths(fraction))*86400 + 5e8) / 1e9
		return time.Date(1899, time.December, 30+int(n), 0, 0, int(seconds), 0, d.zone), nil
	case digits == 9 || digits == 10:
		return time.Unix(n, int64(billionths(fraction))), nil
	case digits == 12 || digits == 13:
		return time.UnixMilli(n), nil
	case digits == 16:
		return time.UnixMicro(n), nil
	}
	return time.Time{}, errNotDate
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
	return time.FixedZone(strings.ToUpper(text), number(m[1]+"1")*(number(m[2])*3600+number(m[3])*60)), true
}

// number reads digits that have been checked. None are 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func billionths(fraction string) int { return number((fraction + "000000000")[:9]) }
