package audit

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// maxLine is well over the largest event.
const maxLine = 8 << 20

// An ExportReport is what an exported log shows when it is compared with checkpoints.
type ExportReport struct {
	Events int64
	// Held and Broken are the checkpoints that the log extends, and those that it does not. Each is smallest first.
	Held, Broken []Checkpoint
	// Restarts and Acknowledgements are the log's own account of its breaks. No checkpoint need cover them.
	Restarts         []ExportedRestart
	Acknowledgements []ExportedAcknowledgement
	Absent
	// LastErasure is the line of the last event that lists erased values, or 0.
	LastErasure int64
}

// An ExportedRestart is a Restart with its place in an export.
type ExportedRestart struct {
	Restart
	Line int64 `json:"line"`
	// Kept is how many events the log still had, before the restore or recovery wrote any.
	Kept int64 `json:"eventsKept"`
}

// An ExportedAcknowledgement records that an admin accepted a break, with its place in an export.
type ExportedAcknowledgement struct {
	At      time.Time
	Account string
	Reason  domain.Reason
	Line    int64
}

// BearingOn judges by the restart's place as well as by its times.
func (r ExportedRestart) BearingOn(checkpoint Checkpoint) Bearing {
	bearing := r.Restart.BearingOn(checkpoint)
	if bearing != BeforeCheckpoint && checkpoint.N <= r.Kept {
		return KeptCheckpoint
	}
	return bearing
}

// Proven gives how many of the first events are shown to be as they were signed.
func (r ExportReport) Proven() int64 {
	if len(r.Held) == 0 {
		return 0
	}
	return r.Held[len(r.Held)-1].N
}

// MayBeExplained reports whether any restart can have lost events that a checkpoint signed.
func (r ExportReport) MayBeExplained(checkpoint Checkpoint) bool {
	return slices.ContainsFunc(r.Restarts, func(restart ExportedRestart) bool {
		return restart.BearingOn(checkpoint) == MayExplain
	})
}

// Err says how the log fails the smallest checkpoint that it does not extend, if there is one.
// It does so even if a recorded restart explains the failure.
func (r ExportReport) Err() error {
	if len(r.Broken) == 0 {
		return nil
	}
	signed := r.Broken[0].N
	if r.Events < signed {
		return fmt.Errorf("the log has %d events and the checkpoint signed %d: "+
			"events were dropped, or the export is older than the checkpoint", r.Events, signed)
	}
	return fmt.Errorf("the log's first %d events are not those that were signed: "+
		"one was changed, dropped, added or moved", signed)
}

// CompareExport finds out which checkpoints an exported log is, or extends. It fails only if it cannot read the log,
// or if a value is blank and no erasure lists it.
func CompareExport(export io.Reader, checkpoints ...Checkpoint) (ExportReport, error) {
	unreached := slices.SortedStableFunc(slices.Values(checkpoints), bySize)
	var scan exportScan
	var root rootBuilder
	lines := bufio.NewScanner(export)
	lines.Buffer(nil, maxLine)
	// An editor or a shell may add empty lines at the end. Elsewhere they would put the lines' numbers out.
	afterEmptyLine := false
	for lines.Scan() {
		if len(lines.Bytes()) == 0 {
			afterEmptyLine = true
			continue
		}
		scan.Events++
		if afterEmptyLine {
			return ExportReport{}, fmt.Errorf("line %d is empty, and an export has an event on every line", scan.Events)
		}
		event, err := decodeExactly[Disclosure](lines.Bytes())
		leaf, leafErr := event.leaf()
		if err = errors.Join(err, leafErr, scan.blanks.add(event)); err != nil {
			return ExportReport{}, fmt.Errorf("line %d is not an event as the server wrote it: %w", scan.Events, err)
		}
		scan.collect(event)
		root.add(leaf)
		for len(unreached) > 0 && unreached[0].N == root.size {
			if root.tree() == unreached[0].Tree {
				scan.Held = append(scan.Held, unreached[0])
			} else {
				scan.Broken = append(scan.Broken, unreached[0])
			}
			unreached = unreached[1:]
		}
	}
	if err := lines.Err(); err != nil {
		return ExportReport{}, fmt.Errorf("read the log: %w", err)
	}
	scan.Broken = append(scan.Broken, unreached...)
	scan.Absent = scan.blanks.Absent
	return scan.ExportReport, scan.blanks.damage()
}

// An exportScan is a report in the making.
type exportScan struct {
	ExportReport
	// A restore or recovery writes a few events of its own before the one that records it.
	// kept is the last line before those, or the latest line if none is under way.
	kept   int64
	blanks blanks
}

// collect adds to the report what the latest line says about a break or an erasure.
func (s *exportScan) collect(line Disclosure) {
	// Decoding every event would slow a large export down, and few can be about either.
	if !bytes.Contains(line.Envelope, []byte(`"job"`)) && !bytes.Contains(line.Envelope, []byte(`"ledger-`)) {
		s.kept = s.Events
		return
	}
	event, err := line.event()
	if err != nil {
		// It may be of a type that a later release wrote. Its hash is checked all the same.
		s.kept = s.Events
		return
	}
	s.blanks.explainByList(event.Event)
	if _, isList := event.Body.(domain.ValuesErased); isList {
		s.LastErasure = s.Events
	}
	restart, isRestart := restartOf(event.Event)
	if isRestart {
		s.Restarts = append(s.Restarts, ExportedRestart{Restart: restart, Line: s.Events, Kept: s.kept})
	}
	acknowledged, isAcknowledgement := event.Body.(domain.BreakAcknowledged)
	if isAcknowledgement && event.Stream == eventstore.AuditStream {
		s.Acknowledgements = append(s.Acknowledgements, ExportedAcknowledgement{
			At: event.Time, Account: event.Actor.ID, Reason: acknowledged.Reason, Line: s.Events,
		})
	}
	byRestart := event.Actor == domain.JobRestore.Actor() || event.Actor == domain.JobRecover.Actor()
	if isRestart || !byRestart {
		s.kept = s.Events
	}
}
