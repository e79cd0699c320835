package importer

import (
	"fmt"
)

// A Summary counts a file's rows by outcome.
type Summary struct {
	Mode   Mode   `json:"mode"`
	Format string `json:"format"`
	// Rows leaves out those that were skipped for being of another domain.
	Rows     int `json:"rows"`
	Skipped  int `json:"skipped"`
	Created  int `json:"created"`
	Existing int `json:"existing"`
	Refused  int `json:"refused"`
	Verified int `json:"verified"`
	Failed   int `json:"failed"`
	// Banned, Protected and Restricted count those among Created that do not redirect for that reason.
	Banned     int `json:"banned"`
	Protected  int `json:"protected"`
	Restricted int `json:"restricted"`
	// BannedAndDisabled counts the banned ones that are disabled instead of blocked, as the caller may not moderate.
	BannedAndDisabled int `json:"bannedAndDisabled"`
}

func (s *Summary) add(i *item) {
	switch i.result.Outcome {
	case Existing:
		s.Existing++
	case Refused:
		s.Refused++
	case Verified:
		s.Verified++
	case Failed:
		s.Failed++
	case Created, WouldCreate:
		s.Created++
		switch {
		case len(i.Blocks) > 0 && i.answer.Notice != "":
			s.BannedAndDisabled++
		case len(i.Blocks) > 0:
			s.Banned++
		case i.Protected:
			s.Protected++
		case len(i.Restrictions) > 0:
			s.Restricted++
		}
	}
}

// Finished counts the rows that have an outcome.
func (s Summary) Finished() int { return s.Created + s.Existing + s.Refused + s.Verified + s.Failed }

// Sentences gives the summary for people.
func (s Summary) Sentences() []string {
	counts := fmt.Sprintf("%d created, %d already there, %d refused.", s.Created, s.Existing, s.Refused)
	switch s.Mode {
	case DryRun:
		counts = fmt.Sprintf("%d would be created, %d already there, %d refused.", s.Created, s.Existing, s.Refused)
	case Verify:
		counts = fmt.Sprintf("%d verified, %d failed.", s.Verified, s.Failed)
	}
	lines := []string{counts}
	for _, detail := range []struct {
		label string
		rows  int
	}{
		{"Banned in the file, and so blocked here", s.Banned},
		{"Banned in the file, and switched off here, since only a reviewer can import blocks", s.BannedAndDisabled},
		{"With a password in the file, and so switched off here", s.Protected},
		{"Restricted in the file, and so switched off here", s.Restricted},
		{"Of other domains, and so left out", s.Skipped},
	} {
		if detail.rows > 0 {
			lines = append(lines, fmt.Sprintf("%s: %d.", detail.label, detail.rows))
		}
	}
	if s.Mode == DryRun {
		lines = append(lines, "This was a dry run: nothing was changed.")
	}
	return lines
}
