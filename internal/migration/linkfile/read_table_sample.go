package linkfile

import (
	"regexp"
	"strings"

	"linkledger/wire"
)

const (
	sampleRecords = 100
	// maxColumns keeps a line of nothing but delimiters from being studied as a header.
	maxColumns = 1000
)

// A sample is the first records of a file, as one delimiter would cut them.
type sample struct {
	delimiter string
	records   []record
}

// takeSamples gives a sample for each delimiter that the file could have.
func takeSamples(head string) []sample {
	delimiters := []string{",", ";", "\t", "|"}
	if hint := delimiterHint(head); hint != "" {
		delimiters = []string{hint}
	}
	return wire.Map(delimiters, func(delimiter string) sample { return takeSample(head, delimiter) })
}

func takeSample(head, delimiter string) sample {
	s := sample{delimiter: delimiter}
	cells := splitter{in: newTextReader(strings.NewReader(head)), delimiter: delimiter, urlColumn: -1}
	for r := range cells.records {
		if len(s.records) == sampleRecords {
			break
		}
		if r.problem == "" && filledWidth(r.cells) <= maxColumns {
			r.cells = r.cells[:min(len(r.cells), maxColumns)]
			s.records = append(s.records, r)
		}
	}
	return s
}

var hintPattern = regexp.MustCompile(`(?s)^"?[sS][eE][pP]=([^"\r\n[:^ascii:]]).`)

// delimiterHint reads the first line that Excel understands, such as sep=; and gives that delimiter, if there is one.
func delimiterHint(head string) string {
	if match := hintPattern.FindStringSubmatch(head); match != nil {
		return match[1]
	}
	return ""
}
