package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"linkledger/wire"
)

// erased stands for a value that nobody can read any more.
const erased = "(erased)"

// No value is clipped, since the part that matters may be its end.
var previewedValueTable = table[wire.PreviewedValue]{
	heading: []string{"STREAM", "REV", "EVENT", "NAME", "VALUE"},
	row: func(value wire.PreviewedValue) []string {
		return []string{
			value.Stream, fmt.Sprint(value.Revision), string(value.Event), value.Name,
			cmp.Or(value.Text, "(never shown)"),
		}
	},
}

func printErasurePreview(out io.Writer, preview wire.ErasurePreview) {
	switch {
	case preview.Purges:
		fmt.Fprint(out, "The link will be purged, and never redirect again.\n\n")
	case preview.KeepsCurrent:
		fmt.Fprint(out, "The link will stay as it is now.\n\n")
	}
	printWhatGoes(out, preview)
	fmt.Fprintln(out, "\nWhat will remain:")
	for _, sentence := range preview.Remains {
		fmt.Fprintln(out, "- "+plain(sentence))
	}
	if preview.Refusal != nil {
		fmt.Fprintf(out, "\nThis cannot be done now: %s.\n", plain(preview.Refusal.Detail))
	}
}

func printWhatGoes(out io.Writer, preview wire.ErasurePreview) {
	var counts []string
	total := 0
	for _, name := range slices.Sorted(maps.Keys(preview.Counts)) {
		counts = append(counts, fmt.Sprintf("%s: %d", name, preview.Counts[name]))
		total += preview.Counts[name]
	}
	if total == 0 {
		fmt.Fprintln(out, "What will go: no value in the log.")
	} else {
		fmt.Fprintf(out, "What will go (%s):\n", plain(join(counts, ", ")))
		previewedValueTable.print(out, preview.Values...)
	}
	if total > len(preview.Values) {
		fmt.Fprintf(out, "These are the first %d of %d.\n", len(preview.Values), total)
	}
	if preview.Contacts > 0 {
		fmt.Fprintf(out, "Reporters' contacts that will go too: %d.\n", preview.Contacts)
	}
}
