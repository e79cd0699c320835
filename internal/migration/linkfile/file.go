// Package linkfile reads files of links, as other shorteners and spreadsheets write them.
package linkfile

import (
	"errors"
	"io"
	"iter"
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

	source      source
	layout      layout
	interpreter interpreter
	repeats     []repeat
}

// A layout cuts a file into records.
type layout interface {
	kind() string
	// note is empty unless the layout was a guess.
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
		interpreter: interpreter{dates: dateReader{zone: zone, order: order}, domain: domainOf(trim(options.Domain))},
	}
	if f.source, err = newSource(file, trim(options.Encoding)); err != nil {
		return nil, err
	}
	if f.layout, err = findLayout(f.source, mapped); err != nil {
		return nil, err
	}
	if err := f.study(mapped); err != nil {
		return nil, err
	}
	return f, nil
}

func findLayout(s source, mapped mapping) (layout, error) {
	bytes, err := s.head()
	head := string(bytes)
	switch {
	case err != nil:
		return nil, err
	case trim(head) == "":
		return &document{isLines: true, isEmpty: true}, nil
	case isBinary(head):
		return nil, errors.New("the file is not text: save it as CSV, or name its encoding with --encoding")
	}
	if d := findDocument(head, mapped); d != nil {
		return d, nil
	}
	return findTable(head, mapped)
}

func (f *File) study(mapped mapping) error {
	s, err := f.survey()
	if err != nil {
		return err
	}
	if err := s.check(mapped); err != nil {
		return err
	}
	order, orderNote, err := s.dates.evidence.settle()
	if err != nil {
		return err
	}
	f.interpreter.counts = s.counts
	if order != "" {
		f.interpreter.dates.order = order
	}
	// The survey read the day first, and so may have compared the wrong times.
	if order == monthFirst && (s.found[fieldExpiresAt] || s.found[fieldStartsAt]) {
		if s, err = f.survey(); err != nil {
			return err
		}
	}
	f.Format, f.Total, f.Skipped, f.repeats = f.name(s.example), s.total, s.skipped, s.register.repeats()
	f.Owners = s.owners
	f.Notes = slices.DeleteFunc(
		append(s.notes(mapped), orderNote, f.layout.note(), f.source.note),
		func(note string) bool { return note == "" },
	)
	return nil
}

func (f *File) name(example *columns) string {
	if t, isTable := f.layout.(*table); isTable {
		example = t.columns
	}
	switch {
	case example == nil || example.dialect.product == "":
		return f.layout.kind()
	case !example.isJSON:
		return example.dialect.product + " CSV"
	case example.dialect.ours():
		return ourProduct + " " + f.layout.kind()
	}
	return example.dialect.product + " JSON"
}

func (f *File) read(yield func(record) bool) error {
	in, err := f.source.open()
	if err != nil {
		return err
	}
	return f.layout.read(in, yield)
}

// Rows reads the file again, in order. An error means that it could not be read, and is the last thing given.
// Passes may follow one another, but not overlap.
func (f *File) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		in, repeats, count, wanted := f.interpreter, f.repeats, 0, true
		var entries []entry
		err := f.read(func(r record) bool {
			if r.aside != "" {
				return true
			}
			entries = in.entries(entries[:0], r)
			for _, e := range entries {
				if !in.wants(e) {
					continue
				}
				if len(repeats) > 0 && int(repeats[0].row) == count {
					if e.Earlier = int(repeats[0].earlier); repeats[0].conflict != nil {
						e.refuse(repeats[0].conflict.refusal(e.Row))
					}
					repeats = repeats[1:]
				}
				count++
				if wanted = yield(e.Row, nil); !wanted {
					return false
				}
			}
			return true
		})
		if err == nil && count != f.Total {
			err = errors.New("the file changed while it was being read")
		}
		if err != nil && wanted {
			yield(Row{}, err)
		}
	}
}
