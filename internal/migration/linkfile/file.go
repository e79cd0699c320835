// Package linkfile reads files of links, as other shorteners and spreadsheets write them. It judges only what a file
// says: whether a code or a destination is acceptable is for the server.
//
// A file goes through these steps, each of which has its own files here:
//
//	read_*     cut a table, a list or JSON into records, whose cells are still text
//	columns*   say which cell of a record holds which field
//	map*       turn one record into one link, or into the reason why it is refused
//	survey*    learn what no single row shows, such as the order of dates, or a code that is used twice
//
// No step holds the whole file. Open reads it to survey it, and Rows reads it again.
package linkfile

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"math"
	"slices"
)

// A File is a file of links that has been recognised and surveyed.
type File struct {
	// Format is a phrase such as "Shlink CSV".
	Format string
	// Total counts the rows that Rows gives, and Skipped those that Options.Domain leaves out.
	Total, Skipped int
	// Notes are sentences on each guess that the user should know of.
	Notes []string
	// Owners counts the links of each owner that the file names.
	Owners map[string]int

	source  source
	reader  recordReader
	mapper  mapper
	maxRows int
	// repeats are in the order of their rows.
	repeats []repeat
}

// A recordReader cuts one kind of file into records.
type recordReader interface {
	// kind is a word such as "CSV".
	kind() string
	// note is empty unless the reader had to guess.
	note() string
	// read stops when yield returns false.
	read(in io.Reader, yield func(record) bool) error
}

// Open recognises a file by its content and surveys all of it. An error is a problem of the whole file.
func Open(file io.ReadSeeker, options Options) (*File, error) {
	mapped, mapErr := parseMapping(options.Map)
	order, orderErr := parseOrder(options.Dates)
	zone, zoneErr := parseZone(options.Zone)
	err := errors.Join(mapErr, orderErr, zoneErr)
	if err != nil {
		return nil, err
	}
	f := &File{
		mapper: mapper{
			times:  timeParser{zone: zone, order: order},
			domain: domainOf(trim(options.Domain)),
			hosts:  newRegisteredHosts(options.ShortDomains),
		},
		maxRows: cmp.Or(options.MaxRows, math.MaxInt),
	}
	if f.source, err = newSource(file, trim(options.Encoding)); err != nil {
		return nil, err
	}
	if f.reader, err = chooseReader(f.source, mapped); err != nil {
		return nil, err
	}
	if err := f.learnFromRows(mapped); err != nil {
		return nil, err
	}
	return f, nil
}

func chooseReader(s source, mapped mapping) (recordReader, error) {
	head, err := s.head()
	switch {
	case err != nil:
		return nil, err
	case trim(head) == "":
		return &jsonReader{isLines: true, isEmpty: true}, nil
	case isBinary(head):
		return nil, errors.New("the file is not text: save it as CSV, or name its encoding with --encoding")
	}
	if reader := findJSON(head, mapped); reader != nil {
		return reader, nil
	}
	return findTable(head, mapped)
}

// learnFromRows surveys the file, and keeps what Rows and the user need to know.
func (f *File) learnFromRows(mapped mapping) error {
	s, err := f.survey()
	if err != nil {
		return err
	}
	order, orderNote, orderErr := s.times.clues.order()
	if err := cmp.Or(s.check(mapped), orderErr); err != nil {
		return err
	}
	f.mapper.counts = s.counts
	f.mapper.times.order = cmp.Or(order, f.mapper.times.order)
	// The survey read the day first, so it may have been wrong about which links have expired or started.
	if order == monthFirst && (s.found[fieldExpiresAt] || s.found[fieldStartsAt]) {
		if s, err = f.survey(); err != nil {
			return err
		}
	}
	f.Format = f.formatName(s.example)
	f.Total, f.Skipped = s.total, s.skipped
	f.Owners = s.owners
	f.repeats = s.repeats.find()
	f.Notes = nonEmpty(slices.Concat(s.notes(mapped), []string{orderNote, f.reader.note(), f.source.note}))
	return nil
}

func (f *File) formatName(example *columns) string {
	if t, isTable := f.reader.(*table); isTable {
		example = t.columns
	}
	switch {
	case example == nil || example.dialect.product == "":
		return f.reader.kind()
	case !example.isJSON:
		return example.dialect.product + " CSV"
	case example.dialect.isOurs():
		return ourProduct + " " + f.reader.kind()
	}
	return example.dialect.product + " JSON"
}

func (f *File) read(yield func(record) bool) error {
	in, err := f.source.open()
	if err != nil {
		return err
	}
	return f.reader.read(in, yield)
}

// Rows reads the file again, in order. An error means that it could not be read, and is the last thing given.
// Passes may follow one another, but not overlap.
func (f *File) Rows() iter.Seq2[Row, error] { return f.yieldRows }

func (f *File) yieldRows(yield func(Row, error) bool) {
	mapper := f.mapper
	count := 0
	wantsMore := true
	err := f.read(func(r record) bool {
		for _, row := range mapper.mapRecord(r) {
			if wantsMore && mapper.isWanted(row) {
				row.applyRepeat(f.repeats, count)
				count++
				wantsMore = yield(row.Row, nil)
			}
		}
		return wantsMore
	})
	if err == nil && count != f.Total {
		err = errors.New("the file changed while it was being read")
	}
	if err != nil && wantsMore {
		yield(Row{}, err)
	}
}
