package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"linkledger/wire"
)

// A table says how to print items of one kind, a row for each.
type table[T any] struct {
	// plural names the items, for when there are none.
	plural  string
	heading []string
	row     func(T) []string
}

func (t table[T]) print(out io.Writer, items ...T) {
	printTable(out, append([][]string{t.heading}, wire.Map(items, t.row)...))
}

func (t table[T]) printItem(term terminal, item T) { t.print(term.out, item) }

func (t table[T]) printList(term terminal, list wire.List[T]) {
	if len(list.Items) == 0 {
		fmt.Fprintf(term.log, "No %s found.\n", t.plural)
		return
	}
	t.print(term.out, list.Items...)
}

func printJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// plain replaces control characters by spaces, line feeds too, so that other people's text stays on its own line.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return ' '
		}
		return r
	}, text)
}

// printTable lines up rows.
func printTable(out io.Writer, rows [][]string) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(columns, strings.Join(wire.Map(row, plain), "\t"))
	}
	_ = columns.Flush() // A strings.Builder cannot fail.
	for line := range strings.Lines(text.String()) {
		fmt.Fprintln(out, strings.TrimRight(line, " \n"))
	}
}

// clip shortens a long cell of a list.
func clip[T ~string](text T, length int) string {
	if runes := []rune(text); len(runes) > length {
		return string(runes[:length-1]) + "…"
	}
	return string(text)
}

// join is strings.Join for the domain's kinds of text.
func join[T ~string](items []T, separator string) string {
	return strings.Join(wire.Map(items, func(item T) string { return string(item) }), separator)
}

// countText is "-" for a count that the server did not give.
func countText[T int | int64](count *T) string {
	if count == nil {
		return "-"
	}
	return fmt.Sprint(*count)
}

// timeText is in a form that --at accepts, and is empty for no time.
func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
