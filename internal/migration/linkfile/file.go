// Package linkfile reads files of links, as other shorteners and spreadsheets write them. It judges only what a file
// says: whether a code or a destination is acceptable is for the server.
//
// A file goes through these steps, each of which has its own files here:
//
//	read*      cut a table, a list, a workbook or JSON into records, whose cells are still text
//	columns*   say which cell of a record holds which field, by a table of column names
//	map*       turn one record into one link, or into the reason why it is refused
//	survey*    learn what no single row shows, such as the order of dates, or a code that is used twice
//
// No step holds all of a file's rows. Open reads the file to survey it, and Rows reads it again.
package linkfile

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"math"
	"strings"
)

// A File is a file of links that has been recognised and surveyed.
type File struct {
	// Format is a phrase such as "Shlink CSV".
	Format string
	// Total counts the rows that Rows gives, and Skipped those that Options.Domain leaves out.
	Total, Skipped int
	// Notes are sentences on each guess that the user should know of.
	Notes []string
	// Risk, unless empty, says why links may arrive more open than they were. An import then needs the user's yes.
	Risk string
	// Owners counts the links of each owner that the file names.
	Owners map[string]int

	reader  reader
	mapper  mapper
	maxRows int
	repeats repeatFinder
}

// An Input is a file that can be read anywhere, and whose end can be found.
type Input interface {
	io.ReaderAt
	io.Seeker
}

// Open recognises a file by its content and surveys all of it. An error is a problem of the whole file.
func Open(file Input, options Options) (*File, error) {
	mapped, mapErr := parseMapping(options.Map)
	order, orderErr := parseOrder(options.Dates)
	zone, zoneErr := parseZone(options.Zone)
	named, encodingErr := parseEncoding(options.Encoding)
	if err := errors.Join(mapErr, orderErr, zoneErr, encodingErr); err != nil {
		return nil, err
	}
	f := &File{
		mapper: mapper{
			times:         timeParser{zone: zone, order: order},
			domain:        domainOf(trim(options.Domain)),
			hosts:         newRegisteredHosts(options.ShortDomains),
			knowsEncoding: named != nil,
		},
		maxRows: cmp.Or(options.MaxRows, math.MaxInt),
	}
	var err error
	if f.reader, err = chooseReader(source{file, named}, trim(options.Sheet), mapped); err != nil {
		return nil, err
	}
	if err := f.learnFromRows(mapped); err != nil {
		return nil, err
	}
	return f, nil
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
	f.mapper.sawOtherEncoding = s.sawOtherEncoding
	f.mapper.times.order = cmp.Or(order, f.mapper.times.order)
	// The survey read the day first, so it may have been wrong about which times are past.
	if order == monthFirst {
		if s, err = f.survey(); err != nil {
			return err
		}
	}
	product := cmp.Or(s.example, f.reader.columns, &columns{}).dialect
	f.Format = formatName(product, f.reader.kind)
	f.Total, f.Skipped = s.total, s.skipped
	f.Owners = s.owners
	f.repeats = repeatFinder{seed: s.repeats.seed, repeated: s.repeats.repeated}
	f.Notes = nonEmpty(append(s.notes(mapped), orderNote, f.reader.note, product.omitted))
	if product.risk != "" && !s.found[fieldPassword] {
		f.Risk = product.risk
		f.Notes = append(f.Notes, "So importing it needs --yes, or a password column.")
	}
	return nil
}

// formatName calls a product's file what the product does, however it has been saved since.
func formatName(d dialect, kind string) string {
	switch {
	case d.product == "":
		return kind
	case kind == "TSV":
		kind = "CSV"
	case !d.isOurs():
		kind = strings.TrimSuffix(kind, " Lines")
	}
	return d.product + " " + kind
}

// Rows reads the file again, in order. An error means that it could not be read, and is the last thing given.
// Passes may follow one another, but not overlap.
func (f *File) Rows() iter.Seq2[Row, error] { return f.yieldRows }

func (f *File) yieldRows(yield func(Row, error) bool) {
	mapper := f.mapper
	count := 0
	earlier := map[rowKey]int{}
	err := f.reader.read(func(r record) error {
		for _, row := range mapper.mapRecord(r) {
			if !mapper.isWanted(row) {
				continue
			}
			f.repeats.apply(&row, earlier)
			count++
			if !yield(row.Row, nil) {
				return errStopped
			}
		}
		return nil
	})
	if err == nil && count != f.Total {
		err = errors.New("the file changed while it was being read")
	}
	if err != nil && !errors.Is(err, errStopped) {
		yield(Row{}, err)
	}
}
