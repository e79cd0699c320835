package simulation

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"linkledger/domain"
)

// report gives the first case of each breach, with the history that led to it.
func (j *judge) report() string {
	var out strings.Builder
	fmt.Fprintf(&out, "seed %d fails. To try it again: make simulate SEEDS=1 FIRST_SEED=%[1]d REPEAT=100\n", j.seed)
	cases := map[breach]int{}
	for _, f := range j.findings {
		cases[f.breach]++
	}
	for _, f := range j.findings {
		if cases[f.breach] == 0 {
			continue
		}
		fmt.Fprintf(&out, "%s (%d times), first after this:\n", f.breach, cases[f.breach])
		delete(cases, f.breach)
		for _, l := range append(j.historyOf(f), line{at: f.at, text: "=> " + f.text}) {
			fmt.Fprintf(&out, "%9.3f  %s\n", l.at.Sub(j.journal.began).Seconds(), l.text)
		}
	}
	return out.String()
}

// historyOf gives the last faults, and the last of what happened to the finding's link, in order of time.
func (j *judge) historyOf(f finding) []line {
	history := slices.Concat(
		lastBefore(f.at, 14, slices.Concat(j.journal.notes, j.journal.stops)),
		lastBefore(f.at, 6, j.eventLines(f.code)),
		lastBefore(f.at, 8, j.answerLines(f.code)),
	)
	slices.SortStableFunc(history, byTime)
	return history
}

func (j *judge) eventLines(code domain.Code) (lines []line) {
	for _, e := range j.events {
		if _, reserves := e.fact.Event.(domain.IDBlockReserved); reserves || (code != "" && e.code == code) {
			lines = append(lines, line{at: e.at, text: e.String()})
		}
	}
	return lines
}

// answerLines leaves out 503s, and a visit that its machine answered as it did the last.
func (j *judge) answerLines(code domain.Code) (lines []line) {
	for _, c := range j.journal.commands {
		if c.code == code && code != "" && !isOutage(c.err) {
			lines = append(lines, line{at: c.answered, text: c.String()})
		}
	}
	last := map[program]state{}
	for _, v := range j.journal.visits {
		if v.code == code && v.err == nil && last[v.by] != v.state {
			last[v.by] = v.state
			lines = append(lines, line{at: v.answered, text: v.String()})
		}
	}
	return lines
}

func (e event) String() string {
	text := fmt.Sprintf("%s commits %s %s as revision %d of %s", e.by, e.Type, e.mark(), e.Revision, e.Stream)
	if e.lost {
		return text + ", which the log will lose"
	}
	return text
}

func lastBefore(end time.Time, count int, lines []line) []line {
	lines = slices.DeleteFunc(lines, func(l line) bool { return !l.at.Before(end) })
	slices.SortStableFunc(lines, byTime)
	return lines[max(0, len(lines)-count):]
}

func byTime(a, b line) int { return a.at.Compare(b.at) }

func formatCounts(counts map[string]int) string {
	var out strings.Builder
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&out, "%10d  %s\n", counts[what], what)
	}
	return out.String()
}
