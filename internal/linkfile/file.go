package linkfile

import (
	"errors"
	"io"
	"iter"
)

// Options settle what a file leaves open. They are as the user typed them.
type Options struct {
	Map                           []string
	Dates, Zone, Domain, Encoding string
}

// A File is a file of links that has been recognised and surveyed.
type File struct {
	Format         string
	Total, Skipped int
	Notes          []string
}

// Open recognises and surveys a file.
func Open(io.ReadSeeker, Options) (*File, error) { return nil, errors.New("no format is readable yet") }

// Rows gives the rows in file order.
func (f *File) Rows() iter.Seq2[Row, error] { return func(func(Row, error) bool) {} }
