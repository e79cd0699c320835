//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// A row is a contender against its baseline. A target of 0 is none.
type row struct {
	*contender
	ratio, target float64
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

// cell shows a dash for what was not measured.
func cell(format string, value float64) string {
	if value == 0 {
		return "-"
	}
	return fmt.Sprintf(format, value)
}

func printTable(lines [][]string) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, line := range lines {
		fmt.Fprintln(table, strings.Join(line, "\t"))
	}
	_ = table.Flush() // There is nowhere else to say so.
}

func printRows(rows ...row) {
	lines := [][]string{{"", "req/s", "(range)", "p50 ms", "p99 ms", "CPU µs/req", "peak MB", "ratio", "target"}}
	for _, r := range rows {
		target, rates := "-", r.each(sample.rate)
		if r.target > 0 {
			target = fmt.Sprintf("%.2f %s", r.target, verdict(r.ratio >= r.target))
		}
		lines = append(lines, []string{
			r.name,
			cell("%.0f", r.median(sample.rate)),
			fmt.Sprintf("(%.0f-%.0f)", slices.Min(rates), slices.Max(rates)),
			cell("%.2f", r.median(func(s sample) float64 { return millis(s.p50) })),
			cell("%.2f", r.median(sample.p99Millis)),
			cell("%.1f", r.median(sample.microsEach)),
			cell("%.0f", r.peakMB()),
			cell("%.3f", r.ratio),
			target,
		})
	}
	printTable(lines)
}

// printCheck prints a figure that has a target of its own.
func printCheck(met bool, target, format string, figures ...any) {
	fmt.Printf("%s; target %s: %s\n", fmt.Sprintf(format, figures...), target, verdict(met))
}

// printClicks follows the clicks of the counted rounds from the process to the store.
func printClicks(ctx context.Context, api *product, contenders ...*contender) error {
	for _, c := range contenders {
		var stored float64
		for _, s := range c.samples {
			count, err := api.storedClicks(ctx, s.from, s.to)
			if err != nil {
				return err
			}
			stored += count
		}
		served := c.counted("clicks_served_total", "")
		published := c.counted("clicks_published_total", "")
		dropped := c.counted("clicks_dropped_total", "")
		printCheck(
			c.percentOfRequests("clicks_served_total", "") >= 100 && stored == served && dropped == 0, "all stored",
			"%s: clicks served %.0f, published %.0f, stored %.0f, dropped %.0f, %.1f s after the load",
			c.name, served, published, stored, dropped,
			c.median(func(s sample) float64 { return s.settling.Seconds() }),
		)
	}
	return nil
}

// noteIfSlow explains a wait.
func noteIfSlow(what string, began time.Time) {
	if took := time.Since(began); took > 5*time.Second {
		fmt.Printf("(%s took %s)\n", what, took.Round(time.Second))
	}
}
