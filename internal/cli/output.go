package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
)

// run makes a call and prints its answer.
func run[T any](ctx context.Context, c client, term terminal, call call, forPeople func(terminal, T)) error {
	answer, err := c.sendOnce(ctx, term, call)
	if err != nil {
		return err
	}
	return show(c, term, answer, forPeople)
}

// show prints an answer as it came with --json, and otherwise for people.
func show[T any](c client, term terminal, answer json.RawMessage, forPeople func(terminal, T)) error {
	if c.JSON {
		return printJSON(term.out, answer)
	}
	var value T
	if err := json.Unmarshal(answer, &value); err != nil {
		return fmt.Errorf("read the server's answer: %w", err)
	}
	forPeople(term, value)
	return nil
}

// runList prints a whole list as a table, or says that there is nothing in it.
func runList[T any](
	ctx context.Context,
	c client,
	term terminal,
	path string,
	query url.Values,
	heading []string,
	rowsOf func(T) [][]string,
) error {
	answer, err := c.fetchList(ctx, term, path, query, 0)
	if err != nil {
		return err
	}
	return show(c, term, answer, func(term terminal, found list[T]) {
		rows := [][]string{heading}
		for _, item := range found.Items {
			rows = append(rows, rowsOf(item)...)
		}
		if len(rows) == 1 {
			fmt.Fprintf(term.log, "No %s found.\n", path[1:])
			return
		}
		printTable(term.out, rows)
	})
}

// printRow prints one item as its list would.
func printRow[T any](heading []string, rowsOf func(T) [][]string) func(terminal, T) {
	return func(term terminal, item T) { printTable(term.out, append([][]string{heading}, rowsOf(item)...)) }
}

func printJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// plain keeps other people's text from steering the terminal.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

// printTable lines up rows.
func printTable(out io.Writer, rows [][]string) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = plain(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // A strings.Builder cannot fail.
	for line := range strings.Lines(text.String()) {
		fmt.Fprintln(out, strings.TrimRight(line, " \n"))
	}
}

// clip shortens a long cell of a list.
func clip(text string, length int) string {
	if runes := []rune(text); len(runes) > length {
		return string(runes[:length-1]) + "…"
	}
	return text
}

// timeText is in a form that --at accepts, and is empty for no time.
func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
