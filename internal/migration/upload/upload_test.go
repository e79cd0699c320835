package upload_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"linkledger/handlers/console"
	"linkledger/internal/migration/upload"
	"linkledger/internal/testing/core"
)

// A watchedFile calls a function after each read.
type watchedFile struct {
	*strings.Reader
	read    int
	onwards func(read int)
}

func (f *watchedFile) ReadAt(into []byte, offset int64) (int, error) {
	n, err := f.Reader.ReadAt(into, offset)
	f.read += n
	f.onwards(f.read)
	return n, err
}

const tinyRow = "a,http://a.b\n"

// importTinyRows imports two million rows, and gives how many bytes of them it read.
func importTinyRows(ctx context.Context, t *testing.T, onwards func(read int)) (int, error) {
	c := core.New(t)
	file := &watchedFile{
		Reader:  strings.NewReader("code,url\n" + strings.Repeat(tinyRow, 2_000_000)),
		onwards: onwards,
	}
	importer := upload.Importer{Commands: c.Commands, Queries: c.Queries}
	_, err := importer.Import(ctx, c.Admin.Caller, console.Upload{File: file, Encoding: "utf-8"},
		func(row console.ImportedRow) { t.Fatalf("line %d was imported", row.Line) })
	return file.read, err
}

func TestAFileOfTooManyRowsIsRefusedBeforeItsEnd(t *testing.T) {
	t.Parallel()
	read, err := importTinyRows(t.Context(), t, func(int) {})
	if err == nil || !strings.Contains(err.Error(), "limit of 250000 rows") || read > 500_000*len(tinyRow) {
		t.Errorf("after %d bytes: %v", read, err)
	}
}

func TestReadingStopsWhenTheClientLeaves(t *testing.T) {
	t.Parallel()
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	readThen := 0
	read, err := importTinyRows(ctx, t, func(read int) {
		if read > 2<<20 && readThen == 0 {
			readThen = read
			leave()
		}
	})
	if !errors.Is(err, context.Canceled) || read != readThen {
		t.Errorf("the client left at %d bytes, and reading ended at %d with %v", readThen, read, err)
	}
}
