//go:build linux

package main

import (
	"slices"
	"time"
)

func (s sample) rate() float64 { return s.requests / s.elapsed.Seconds() }

func (s sample) p99Millis() float64 { return millis(s.p99) }

func (s sample) microsEach() float64 { return s.cpu.Seconds() * 1e6 / s.requests }

func (c *contender) each(figure func(sample) float64) (values []float64) {
	for _, s := range c.samples {
		values = append(values, figure(s))
	}
	return values
}

func (c *contender) median(figure func(sample) float64) float64 { return median(c.each(figure)) }

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// total adds up a figure over the rounds.
func (c *contender) total(figure func(sample) float64) (total float64) {
	for _, value := range c.each(figure) {
		total += value
	}
	return total
}

// counted adds up the change in a metric over the rounds.
func (c *contender) counted(name, label string) float64 {
	return c.total(func(s sample) float64 { return s.counted.sumOf(name, label) })
}

// percentOfRequests is what a metric counted, against what wrk was answered.
func (c *contender) percentOfRequests(name, label string) float64 {
	return 100 * c.counted(name, label) / c.total(func(s sample) float64 { return s.requests })
}

func (c *contender) peakMB() float64 {
	return slices.Max(c.each(func(s sample) float64 { return s.peakBytes })) / 1e6
}

// byRate and byCPU are both over 1 when the contender is the better.
func (c *contender) byRate(baseline *contender) float64 {
	return c.median(sample.rate) / baseline.median(sample.rate)
}

func (c *contender) byCPU(baseline *contender) float64 {
	return baseline.median(sample.microsEach) / c.median(sample.microsEach)
}

// percentile is by nearest rank.
func percentile(times []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(times))[(len(times)*percent+99)/100-1]
}

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }
