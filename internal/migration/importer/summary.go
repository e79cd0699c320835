package importer

import (
	"fmt"

	"linkledger/internal/migration/linkfile"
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
}

func (s *Summary) add(row linkfile.Row, outcome Outcome) {
	switch outcome {
	case Existing:
		s.Existing++
	case Refused:
		s.Refused++
	case Verified:
		s.Verified++
	case Failed:
		s.Failed++
	case Created:
		if s.Created++; len(row.Blocks) > 0 {
			s.Banned++
		} else if row.Protected {
			s.Protected++
		} else if len(row.Restrictions) > 0 {
			s.Restricted++
		}
	}
}

// Finished counts the rows that have an outcome.
func (s Summary) Finished() int { return s.Created + s.Existing + s.Refused + s.Verified + s.Failed }

// Sentences gives the summary for people.
func (s Summary) Sentences() []string {
	lines := []string{fmt.Sprintf("%d created, %d already there, %d refused.", s.Created, s.Existing, s.Refused)}
	if s.Mode == DryRun {
		lines = []string{
			fmt.Sprintf("%d would be created, %d already there, %d refused.", s.Created, s.Existing, s.Refused),
		}
	}
	if s.Mode == Verify {
		lines = []string{fmt.Sprintf("%d verified, %d failed.", s.Verified, s.Failed)}
	}
	if s.Banned > 0 {
		lines = append(lines, fmt.Sprintf("Banned in the file, and so blocked here: %d.", s.Banned))
	}
	if s.Protected > 0 {
		lines = append(lines, fmt.Sprintf("With a password in the file, and so switched off here: %d.", s.Protected))
	}
	if s.Restricted > 0 {
		lines = append(lines, fmt.Sprintf("Restricted in the file, and so switched off here: %d.", s.Restricted))
	}
	if s.Skipped > 0 {
		lines = append(lines, fmt.Sprintf("Of other domains, and so left out: %d.", s.Skipped))
	}
	if s.Mode == DryRun {
		lines = append(lines, "This was a dry run: nothing was changed.")
	}
	return lines
}
