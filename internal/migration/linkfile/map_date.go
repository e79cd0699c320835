package linkfile

import (
	"cmp"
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

// fillerWords add nothing to a date such as "Tuesday, 3rd of February 2026 at".
const fillerWords = "at of mon tue tues wed thu thur thurs fri sat sun " +
	"monday tuesday wednesday thursday friday saturday sunday"

var (
	monthNames = strings.Fields("january february march april may june july august september october november december")

	errShortYear = errors.New("has no year of four digits; if it ends with its year, give --dates dmy or --dates mdy")
)

type date struct{ year, month, day int }

func (d date) exists() bool {
	year, month, day := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC).Date()
	return d == date{year, int(month), day}
}

// parseDate reads the text that is left of a cell, in lower case, once its time of day is taken out.
func (p *timeParser) parseDate(text string, cell excerpt) (date, error) {
	var numbers []string
	month := 0
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,./-", r) }) {
		digits := strings.TrimRight(word, "stndrh") // as in 1st, 2nd, 3rd and 4th
		switch {
		case isDigits(digits) && len(digits) <= 4:
			numbers = append(numbers, digits)
		case month == 0 && monthNamed(word) > 0:
			month = monthNamed(word)
		case !oneOf(word, fillerWords):
			return date{}, errNotDate
		}
	}
	yearFirst := len(numbers) > 0 && len(numbers[0]) == 4
	switch {
	case month > 0 && len(numbers) == 2 && yearFirst:
		return date{number(numbers[0]), month, number(numbers[1])}, nil
	case month > 0 && len(numbers) == 2:
		return date{fullYear(numbers[1]), month, number(numbers[0])}, nil
	case month > 0 || len(numbers) != 3:
		return date{}, errNotDate
	case yearFirst:
		return date{number(numbers[0]), number(numbers[1]), number(numbers[2])}, nil
	// 26-02-03 could also begin with its year.
	case len(numbers[2]) < 4 && strings.Contains(text, "-") && p.order == "":
		return date{}, errShortYear
	}
	first, second, year := number(numbers[0]), number(numbers[1]), fullYear(numbers[2])
	return p.chooseOrder(date{year, second, first}, date{year, first, second}, strings.Contains(text, "."), cell)
}

// chooseOrder picks one of two readings. Until the order is known, it gathers clues, and reads the day first if it can.
func (p *timeParser) chooseOrder(dmy, mdy date, dotted bool, cell excerpt) (date, error) {
	switch {
	case !dmy.exists() && !mdy.exists():
		return date{}, errNotDate
	case p.order == dayFirst && !dmy.exists(), p.order == monthFirst && !mdy.exists():
		return date{}, fmt.Errorf("is not a date in the order of --dates %s", p.order)
	case p.order == monthFirst:
		return mdy, nil
	case p.order == dayFirst || dmy == mdy:
	case !dmy.exists():
		p.clues.monthFirst = cmp.Or(p.clues.monthFirst, cell)
		return mdy, nil
	case !mdy.exists():
		p.clues.dayFirst = cmp.Or(p.clues.dayFirst, cell)
	case dotted:
		p.clues.dotted = cmp.Or(p.clues.dotted, cell)
	default:
		p.clues.ambiguous = cmp.Or(p.clues.ambiguous, cell)
	}
	return dmy, nil
}

// monthNamed gives 2 for "feb" or "february", and 0 for what is no month.
func monthNamed(word string) int {
	isSpelt := func(name string) bool { return len(word) >= 3 && strings.HasPrefix(name, word) }
	return 1 + slices.IndexFunc(monthNames, isSpelt)
}

// fullYear reads 26 as 2026 and 99 as 1999, since no short link is older than 1990. It gives -1 for what is no year.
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
