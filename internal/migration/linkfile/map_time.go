package linkfile

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// clockPattern matches a time of day in lower case, such as 14:15:00.5+01:00 or 2:15 p.m. Its groups are a clock.
	clockPattern = regexp.MustCompile(`(?:^|[t ,_])(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)? ?` +
		`(z|(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?(?: utc| \(.*\))?|utc|gmt)?`)
	// compactPattern matches 20260203 and 20260203t141500z.
	compactPattern = regexp.MustCompile(`^((?:19|2\d)\d\d)(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)(z|[+-]\d{4})?)?$`)
	numberPattern  = regexp.MustCompile(`^(\d+)(?:[.,](\d+))?$`)
	// offsetPattern matches -05, +02:00 and "gmt+0100 (central european time)".
	offsetPattern = regexp.MustCompile(`^(?:utc|gmt)?([+-])(\d\d?)(?::?([0-5]\d))?(?: utc| \(.*\))?$`)

	errNotDate = errors.New("is not a date that can be read; write it as 2026-02-03 14:15:00")
)

// A timeParser reads times, and remembers what it had to assume.
type timeParser struct {
	zone *time.Location
	// order is empty until the user or the file settles it.
	order dateOrder
	clues orderClues
	// usedZone is set once a time has no offset.
	usedZone bool
	// wasDateOnly means that the last time read had no time of day.
	wasDateOnly bool
}

// A clock is a time of day as it is written. Any part may be empty.
type clock struct {
	hour, minute, second, fraction string
	// half is "a" or "p" on a clock of twelve hours.
	half   string
	offset string
}

// parse gives a time in UTC, which is zero if the cell says that there is none.
func (p *timeParser) parse(cell excerpt) (time.Time, error) {
	p.wasDateOnly = false
	if isBlank(cell.text) || cell.text == "0" || isZeroDate(cell.text) || strings.EqualFold(cell.text, "never") {
		return time.Time{}, nil
	}
	t, err := p.parseAnyForm(cell)
	if year := t.UTC().Year(); year < 1 || year > 9999 {
		return time.Time{}, errNotDate
	}
	return t.UTC(), err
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
	text := strings.ToLower(strings.Join(strings.Fields(cell.text), " "))
	if m := compactPattern.FindStringSubmatch(text); m != nil {
		day := date{number(m[1]), number(m[2]), number(m[3])}
		return p.combine(day, clock{hour: m[4], minute: m[5], second: m[6], offset: m[7]})
	}
	if m := numberPattern.FindStringSubmatch(text); m != nil {
		return p.fromNumber(m[1], m[2])
	}
	var timeOfDay clock
	if m := clockPattern.FindStringSubmatch(text); m != nil {
		timeOfDay = clock{m[1], m[2], m[3], m[4], m[5], m[6]}
		text = strings.Replace(text, m[0], " ", 1)
	}
	day, err := p.parseDate(text, cell)
	if err != nil {
		return time.Time{}, err
	}
	return p.combine(day, timeOfDay)
}

// combine gives the instant of a time of day on a date.
func (p *timeParser) combine(d date, c clock) (time.Time, error) {
	hour, minute, second := number(c.hour), number(c.minute), number(c.second)
	zone, hasZone := fixedZone(c.offset)
	badClock := hour > 23 || minute > 59 || second > 59 || c.half != "" && hour > 12
	if !d.exists() || badClock || c.offset != "" && !hasZone {
		return time.Time{}, errNotDate
	}
	switch c.half {
	case "a":
		hour %= 12
	case "p":
		hour = hour%12 + 12
	}
	p.wasDateOnly = c.hour == ""
	p.usedZone = p.usedZone || !hasZone
	month := time.Month(d.month)
	return time.Date(d.year, month, d.day, hour, minute, second, billionths(c.fraction), cmp.Or(zone, p.zone)), nil
}

// fromNumber tells a spreadsheet's days, such as 46056.5, from Unix seconds, milliseconds and microseconds by their
// size.
func (p *timeParser) fromNumber(whole, fraction string) (time.Time, error) {
	const spreadsheetDayOf1970 = 25569
	n, _ := strconv.ParseInt(whole, 10, 64) // A number too large for this is refused below.
	switch digits := len(whole); {
	case digits == 5 && n >= spreadsheetDayOf1970:
		p.usedZone = true
		p.wasDateOnly = fraction == ""
		seconds := (int64(billionths(fraction))*86400 + 5e8) / 1e9
		return time.Date(1899, time.December, 30+int(n), 0, 0, int(seconds), 0, p.zone), nil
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
	sign := number(m[1] + "1")
	return time.FixedZone(strings.ToUpper(text), sign*(number(m[2])*3600+number(m[3])*60)), true
}

// billionths reads the digits after a decimal point: "5" is 500,000,000.
func billionths(fraction string) int { return number((fraction + "000000000")[:9]) }
