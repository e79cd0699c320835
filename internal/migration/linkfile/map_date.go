package linkfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A dateOrder says how 03/04/2026 is read.
type dateOrder string

const (
	dayFirst   dateOrder = "dmy"
	monthFirst dateOrder = "mdy"
)

type day struct{ year, month, day int }

func (d day) exists() bool {
	year, month, date := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC).Date()
	return d == day{year, int(month), date}
}

// readDay reads a date in lower case, with no time.
func (d *dateReader) readDay(text string, where sighting) (day, error) {
	var numbers []string
	month := 0
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,./-", r) }) {
		digits := strings.TrimRight(word, "stndrh") // as in 1st and 4th
		switch {
		case isDigits(digits) && len(digits) <= 4:
			numbers = append(numbers, digits)
		case month == 0 && monthNamed(word) > 0:
			month = monthNamed(word)
		case !oneOf(word, "at of mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday"):
			return day{}, errNotDate
		}
	}
	yearFirst := len(numbers) > 0 && len(numbers[0]) == 4
	switch {
	case month > 0 && len(numbers) == 2 && yearFirst:
		return day{number(numbers[0]), month, number(numbers[1])}, nil
	case month > 0 && len(numbers) == 2:
		return day{fullYear(numbers[1]), month, number(numbers[0])}, nil
	case month > 0 || len(numbers) != 3:
		return day{}, errNotDate
	case yearFirst:
		return day{number(numbers[0]), number(numbers[1]), number(numbers[2])}, nil
	// 26-02-03 could also begin with its year.
	case len(numbers[2]) < 4 && strings.Contains(text, "-") && d.order == "":
		return day{}, errors.New(
			"has no year of four digits; if it ends with its year, give --dates dmy or --dates mdy",
		)
	}
	year, first, second := fullYear(numbers[2]), number(numbers[0]), number(numbers[1])
	return d.choose(day{year, second, first}, day{year, first, second}, strings.Contains(text, "."), where)
}

// choose picks one of two readings. While the order is open, it gathers evidence and reads the day first.
func (d *dateReader) choose(dmy, mdy day, dotted bool, where sighting) (day, error) {
	switch {
	case !dmy.exists() && !mdy.exists():
		return day{}, errNotDate
	case d.order == dayFirst && !dmy.exists(), d.order == monthFirst && !mdy.exists():
		return day{}, fmt.Errorf("is not a date in the order of --dates %s", d.order)
	case d.order == monthFirst:
		return mdy, nil
	case d.order == dayFirst || dmy == mdy:
	case !dmy.exists():
		d.evidence.monthFirst.keep(where)
		return mdy, nil
	case !mdy.exists():
		d.evidence.dayFirst.keep(where)
	case dotted:
		d.evidence.dotted.keep(where)
	default:
		d.evidence.open.keep(where)
	}
	return dmy, nil
}

func monthNamed(word string) int {
	names := []string{
		"january",
		"february",
		"march",
		"april",
		"may",
		"june",
		"july",
		"august",
		"september",
		"october",
		"november",
		"december",
	}
	return 1 + slices.IndexFunc(
		names, func(name string) bool { return len(word) >= 3 && strings.HasPrefix(name, word) },
	)
}

// fullYear gives a year out of range for what cannot be one. No short link is older than 1990.
func fullYear(digits string) int {
	switch year := number(digits); {
	case len(digits) == 4:
		return year
	case len(digits) != 2:
		return -1
	case year >= 90:
		return 1900 + year
	default:
		return 2000 + year
	}
}

// A sighting is a date and its line.
type sighting struct {
	line int
	text string
}

func (s *sighting) keep(other sighting) {
	if !s.seen() {
		*s = other
	}
}

func (s *sighting) seen() bool { return s.line > 0 }

func (s sighting) String() string { return fmt.Sprintf("%s on line %d", shown(s.text), s.line) }

// evidence holds the first date of each kind: those that fit one order, and those that fit both.
type evidence struct{ dayFirst, monthFirst, dotted, open sighting }

// settle gives the file's order, or none if no date needs one.
func (e evidence) settle() (order dateOrder, note string, err error) {
	const flags = "give --dates dmy or --dates mdy"
	doubtful := e.open
	doubtful.keep(e.dotted)
	switch {
	case !doubtful.seen():
		return "", "", nil
	case e.dayFirst.seen() && e.monthFirst.seen():
		return "", "", fmt.Errorf(
			"the date %s could have its day or its month first, and the file has both (%s, %s); %s",
			doubtful, e.dayFirst, e.monthFirst, flags,
		)
	case e.dayFirst.seen():
		return dayFirst, fmt.Sprintf("Dates were read with the day first, because of %s.", e.dayFirst), nil
	case e.monthFirst.seen():
		return monthFirst, fmt.Sprintf("Dates were read with the month first, because of %s.", e.monthFirst), nil
	case !e.open.seen():
		return dayFirst, fmt.Sprintf(
			"Dates with dots, such as %s, were read with the day first; --dates mdy says otherwise.", e.dotted,
		), nil
	}
	return "", "", fmt.Errorf(
		"the date %s could have its day or its month first, and no other settles it; %s", e.open, flags,
	)
}
