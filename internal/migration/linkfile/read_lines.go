package linkfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

const (
	bufferSize = 64 << 10
	// maxRecord bounds the memory that one row can take. It is well above the largest link that a server accepts.
	maxRecord = 256 << 10
	tooLong   = "it is longer than 256 KiB"
)

// A textReader goes through text a byte or a line at a time, and counts lines. A line ends with LF, CRLF or CR.
type textReader struct {
	in *bufio.Reader
	// current is the next byte, unless end says why there is none. It is on the line numbered lineNumber.
	current    byte
	end        error
	lineNumber int
	// kept is the line or value being read. It stops growing at one byte over maxRecord.
	kept []byte
	// givenBack are lines to be read again, before any others.
	givenBack []line
}

// A line is without its ending. If its text is longer than maxRecord, that is only its beginning.
type line struct {
	number int
	text   string
}

func newTextReader(in io.Reader) *textReader {
	r := &textReader{in: bufio.NewReaderSize(in, bufferSize), lineNumber: 1}
	r.advance()
	return r
}

// advance drops the current byte.
func (r *textReader) advance() {
	previous := r.current
	r.current, r.end = r.in.ReadByte()
	if previous == '\n' || previous == '\r' && r.current != '\n' {
		r.lineNumber++
	}
}

// keep moves the current byte to kept.
func (r *textReader) keep() {
	if len(r.kept) <= maxRecord {
		r.kept = append(r.kept, r.current)
	}
	r.advance()
}

// keepBufferedText is keep, for as much of the line as is in the buffer. That is much quicker than a byte at a time.
func (r *textReader) keepBufferedText() {
	text, _ := r.in.Peek(r.in.Buffered()) // Neither this nor Discard can fail for buffered bytes.
	if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
		text = text[:end]
	}
	r.kept = append(append(r.kept, r.current), text...)
	r.kept = r.kept[:min(len(r.kept), maxRecord+1)]
	_, _ = r.in.Discard(len(text))
	r.advance()
}

func (r *textReader) atLineEnd() bool { return r.end != nil || r.current == '\n' || r.current == '\r' }

// restOfLine reads up to the start of the next line.
func (r *textReader) restOfLine() line {
	r.kept = r.kept[:0]
	for !r.atLineEnd() {
		r.keepBufferedText()
	}
	rest := line{r.lineNumber, string(r.kept)}
	for r.end == nil && r.lineNumber == rest.number {
		r.advance()
	}
	return rest
}

// lines yields the lines that are left. It leaves out one that a failure to read has cut short.
func (r *textReader) lines(yield func(line) bool) {
	for len(r.givenBack) > 0 || r.end == nil {
		if next := r.nextLine(); r.err() != nil || !yield(next) {
			return
		}
	}
}

func (r *textReader) nextLine() line {
	if len(r.givenBack) == 0 {
		return r.restOfLine()
	}
	next := r.givenBack[0]
	r.givenBack = r.givenBack[1:]
	return next
}

// err is nil unless reading failed.
func (r *textReader) err() error { return exceptEOF(r.end) }

func exceptEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
