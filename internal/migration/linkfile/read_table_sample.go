package linkfile

import "strings"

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

func takeSamples(head string) []sample {
	delimiters := []string{",", ";", "\t", "|"}
	if hint := delimiterHint(head); hint != "" {
		delimiters = []string{hint}
	}
	var samples []sample
	for _, delimiter := range delimiters {
		s := sample{delimiter: delimiter}
		cells := splitter{lines: newLineReader(strings.NewReader(head)), delimiter: delimiter, destination: -1}
		for r, ok := cells.next(); ok && len(s.records) < sampleRecords; r, ok = cells.next() {
			if r.problem == "" && filled(r.cells) <= maxColumns {
				r.cells = r.cells[:min(len(r.cells), maxColumns)]
				s.records = append(s.records, r)
			}
		}
		samples = append(samples, s)
	}
	return samples
}

// delimiterHint reads Excel's first line, sep=;.
func delimiterHint(head string) string {
	head = strings.TrimPrefix(head, `"`)
	if len(head) > 5 && strings.EqualFold(head[:4], "sep=") && head[4] < 0x80 &&
		strings.IndexByte("\"\r\n", head[4]) < 0 {
		return head[4:5]
	}
	return ""
}
