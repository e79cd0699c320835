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

// A line has no ending. If it is too long, its text is only the beginning.
type line struct {
	number  int
	text    string
	tooLong bool
}

// A lineReader takes LF, CRLF or CR as an ending, and can take lines back.
type lineReader struct {
	in       *bufio.Reader
	number   int
	afterCR  bool
	buffer   []byte
	returned []line
	// end is why reading stopped.
	end error
}

func newLineReader(in io.Reader) *lineReader {
	return &lineReader{in: bufio.NewReaderSize(in, bufferSize)}
}

func (r *lineReader) next() (line, bool) {
	if len(r.returned) > 0 {
		l := r.returned[0]
		r.returned = r.returned[1:]
		return l, true
	}
	r.buffer = r.buffer[:0]
	for r.end == nil {
		if _, r.end = r.in.Peek(1); r.end != nil {
			break
		}
		if r.scan() {
			return r.line(), true
		}
	}
	if len(r.buffer) == 0 || r.err() != nil {
		return line{}, false
	}
	return r.line(), true
}

// scan takes buffered bytes up to an ending, and reports whether it reached one.
func (r *lineReader) scan() bool {
	chunk, _ := r.in.Peek(r.in.Buffered())
	end := bytes.IndexAny(chunk, "\r\n")
	ended, used := end >= 0, end+1
	if !ended {
		end, used = len(chunk), len(chunk)
	}
	halfOfCRLF := r.afterCR && chunk[0] == '\n'
	r.afterCR = ended && chunk[end] == '\r'
	r.buffer = append(r.buffer, chunk[:min(end, maxRecord+1-len(r.buffer))]...)
	_, _ = r.in.Discard(used) // It cannot fail for buffered bytes.
	return ended && !halfOfCRLF
}

func (r *lineReader) line() line {
	r.number++
	return line{number: r.number, text: string(r.buffer), tooLong: len(r.buffer) > maxRecord}
}

// unread keeps the slice.
func (r *lineReader) unread(lines []line) { r.returned = append(lines, r.returned...) }

func (r *lineReader) err() error {
	if errors.Is(r.end, io.EOF) {
		return nil
	}
	return r.end
}
