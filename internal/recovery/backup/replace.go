package backup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"linkledger/eventstore"
)

// A checkedFile is a backup that was found to hold only events that the log has too. The zero value is no file.
type checkedFile struct {
	info   fs.FileInfo
	events int64
}

func (c checkedFile) isUnchanged(now fs.FileInfo) bool {
	return c.info != nil && os.SameFile(c.info, now) &&
		c.info.Size() == now.Size() && c.info.ModTime().Equal(now.ModTime())
}

// checkReplaceable fails unless nothing is at the path, or a backup that the log extends.
// It does not read a file again that is the one already checked.
func checkReplaceable(
	ctx context.Context, path string, log eventstore.Reader, checked checkedFile,
) (checkedFile, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return checkedFile{}, nil
	case err != nil:
		return checkedFile{}, err
	case !info.Mode().IsRegular():
		return checkedFile{}, leftAlone(path, "exists and is not a backup")
	case checked.isUnchanged(info):
		return checked, nil
	}
	file, err := os.Open(path) //nolint:gosec // The user's own file.
	if err != nil {
		return checkedFile{}, err
	}
	defer file.Close() //nolint:errcheck // It is only read.
	events, err := compareWithLog(ctx, file, log)
	return checkedFile{info: info, events: events}, err
}

// compareWithLog counts a backup's events, and fails unless the log begins with exactly those.
// Its last event alone would not tell: imports and restores give events the same IDs in copies that have parted ways.
func compareWithLog(ctx context.Context, file *os.File, log eventstore.Reader) (int64, error) {
	lines, err := newReader(file)
	if errors.Is(err, errNotBackup) {
		return 0, leftAlone(file.Name(), "exists and is not a backup")
	}
	if err != nil {
		return 0, leftAlone(file.Name(), "cannot be compared with this log ("+err.Error()+")")
	}
	taken := lines.summary.Time.Format(time.RFC3339)
	records := pager{log: log}
	for shared := int64(0); ; shared++ {
		saved, err := lines.next()
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, leftAlone(file.Name(), "cannot be compared with this log ("+err.Error()+")")
		}
		if saved.Event == nil {
			return shared, nil
		}
		record, found, err := records.next(ctx)
		switch {
		case err != nil:
			return 0, err
		case found && saved.Event.is(record):
			continue
		case shared == 0:
			// A log's first event gives it its identity.
			return 0, leftAlone(file.Name(), "is a backup of another installation, taken at "+taken)
		}
		return 0, leftAlone(file.Name(), "is a backup taken at "+taken+", with events that this log does not have")
	}
}

// is reports whether the event is the record.
func (e *event) is(record eventstore.Record) bool {
	return e.ID == record.ID && bytes.Equal(e.Envelope, record.Envelope) && bytes.Equal(e.Data, record.Data)
}

func leftAlone(path, why string) error {
	return fmt.Errorf("%s %s, so it is left alone; choose another name, or move it away", path, why)
}
