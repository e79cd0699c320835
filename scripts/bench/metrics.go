//go:build linux

package main

import (
	"strconv"
	"strings"
)

// metrics are a process's own series, by name and labels, without the prefix.
type metrics map[string]float64

func parseMetrics(text string) metrics {
	m := metrics{}
	for line := range strings.Lines(text) {
		if line, ours := strings.CutPrefix(strings.TrimSpace(line), "linkledger_"); ours {
			space := strings.LastIndex(line, " ")
			if value, err := strconv.ParseFloat(line[space+1:], 64); err == nil {
				m[line[:space]] = value
			}
		}
	}
	return m
}

// values gives the series of a name that have a label, such as status="302". Every series has the empty one.
func (m metrics) values(name, label string) (values []float64) {
	for series, value := range m {
		if its, labels, _ := strings.Cut(series, "{"); its == name && strings.Contains(labels, label) {
			values = append(values, value)
		}
	}
	return values
}

func (m metrics) sumOf(name, label string) (total float64) {
	for _, value := range m.values(name, label) {
		total += value
	}
	return total
}

func (m metrics) sum(name string) float64 { return m.sumOf(name, "") }

func (m metrics) since(earlier metrics) metrics {
	change := metrics{}
	for series, value := range m {
		change[series] = value - earlier[series]
	}
	return change
}
