package backup

import (
	"bufio"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"slices"
)

const (
	bufferSize = 256 << 10
	// maxLine has room for the largest event that a store takes.
	maxLine = 4 << 20
)

var (
	// errNotBackup means that a file does not begin as a backup does.
	errNotBackup = errors.New("the file is not a Linkledger backup, or its beginning is damaged")
	// errDamaged means that a backup was cut short or changed.
	errDamaged = errors.New("the backup is damaged")
)

// A reader gives a backup's lines, and checks them against its trailer.
type reader struct {
	scanner *bufio.Scanner
	digest  hash.Hash
	// number is that of the last line read, and section is the place of its kind in the order of kinds.
	number  int
	section int
	// summary is complete once next has given io.EOF.
	summary Summary
}

// newReader reads the header.
func newReader(in io.Reader) (*reader, error) {
	unzipped, err := gzip.NewReader(bufio.NewReaderSize(in, bufferSize))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNotBackup, err)
	}
	r := &reader{scanner: bufio.NewScanner(unzipped), digest: sha256.New()}
	r.scanner.Buffer(make([]byte, bufferSize), maxLine)
	first, err := r.scan()
	if err != nil || first.Header == nil || first.Header.Format != formatName {
		return nil, errNotBackup
	}
	if first.Header.Version != formatVersion && first.Header.Version != sealedVersion {
		return nil, fmt.Errorf(
			"the backup is of version %d and this release reads only up to version %d; run a newer release",
			first.Header.Version, sealedVersion,
		)
	}
	r.summary = Summary{Time: first.Header.Time, Epoch: first.Header.Epoch, KeyID: first.Header.KeyID}
	return r, nil
}

// next gives a line between the header and the trailer, or io.EOF if the backup has ended as it should.
func (r *reader) next() (line, error) {
	l, err := r.scan()
	if err != nil {
		return l, err
	}
	kinds := []bool{
		l.Event != nil,
		l.Cursor != nil,
		l.Row != nil,
		l.Boundary != nil,
		l.Total != nil,
		l.Click != nil,
		l.Trailer != nil,
	}
	section := slices.Index(kinds, true)
	if section < r.section || slices.Contains(kinds[section+1:], true) {
		return l, r.damaged(errors.New("it is of no known kind, or out of order"))
	}
	r.section = section
	if l.Trailer != nil {
		return l, r.end(*l.Trailer)
	}
	r.summary.add(l)
	return l, nil
}

func (r *reader) scan() (l line, err error) {
	r.number++
	if !r.scanner.Scan() {
		if err := r.scanner.Err(); err != nil {
			return l, r.damaged(err)
		}
		return l, r.damaged(errors.New("it ends with no trailer"))
	}
	if err := json.Unmarshal(r.scanner.Bytes(), &l); err != nil {
		return l, r.damaged(err)
	}
	if l.Trailer == nil {
		r.digest.Write(r.scanner.Bytes())
		r.digest.Write([]byte{'\n'})
	}
	return l, nil
}

func (r *reader) end(stated trailer) error {
	r.summary.SHA256 = hex.EncodeToString(r.digest.Sum(nil))
	switch {
	case stated != trailer{Counts: r.summary.Counts, SHA256: r.summary.SHA256}:
		return r.damaged(errors.New("the trailer does not match what comes before it"))
	case r.scanner.Scan():
		return r.damaged(errors.New("something follows the trailer"))
	case r.scanner.Err() != nil:
		return r.damaged(r.scanner.Err())
	}
	return io.EOF
}

// damaged keeps only the text of its cause, which must not be taken for io.EOF.
func (r *reader) damaged(cause error) error {
	return fmt.Errorf("%w: line %d: %s", errDamaged, r.number, cause.Error())
}
