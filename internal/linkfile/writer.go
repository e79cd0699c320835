package linkfile

import (
	"errors"
	"io"
)

// A WriteFormat is one of our own formats.
type WriteFormat int

// The formats that a Writer writes.
const (
	CSV WriteFormat = iota
	JSONLines
)

// Exported is a link with what only its server knows. Its Clicks are the counted ones.
type Exported struct {
	Link
	ShortURL, Owner, Status string
	ImportedClicks          int64
}

// A Writer writes links in one of our own formats.
type Writer struct{}

// NewWriter returns a Writer, which must be closed.
func NewWriter(io.Writer, WriteFormat) *Writer { return &Writer{} }

// Write adds a link.
func (w *Writer) Write(Exported) error { return errors.ErrUnsupported }

// Close writes what is buffered.
func (w *Writer) Close() error { return nil }
