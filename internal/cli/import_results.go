package cli

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"linkledger/internal/importer"
)

const resultsHeader = "line,outcome,shortUrl,url,reason\n"

// A resultsFile says what became of each row, which is how a row with no code learns its link. A nil one writes nothing.
type resultsFile struct {
	file *os.File
	rows *csv.Writer
}

func createResults(path string, source *os.File) (*resultsFile, error) {
	if path == "" {
		return nil, nil //nolint:nilnil // None was asked for.
	}
	mode := os.O_CREATE | os.O_EXCL
	if isEarlierResults(path, source) {
		mode = os.O_TRUNC
	}
	file, err := os.OpenFile(path, os.O_WRONLY|mode, 0o600) //nolint:gosec // The user's own file.
	if errors.Is(err, os.ErrExist) {
		return nil, fmt.Errorf("--results: %s exists, and is either being imported or not an earlier results file; name another", path)
	} else if err != nil {
		return nil, fmt.Errorf("--results: %w", err)
	}
	// It is not buffered, so that a run which is killed leaves a file that the next one recognises.
	if _, err := file.WriteString(resultsHeader); err != nil {
		return nil, fmt.Errorf("--results: %w", errors.Join(err, file.Close()))
	}
	return &resultsFile{file: file, rows: csv.NewWriter(file)}, nil
}

// isEarlierResults reports whether a file may be replaced. Results can themselves be imported, and are then kept.
func isEarlierResults(path string, source *os.File) bool {
	info, err := os.Stat(path)
	imported, sourceErr := source.Stat()
	if err != nil || sourceErr != nil || !info.Mode().IsRegular() || os.SameFile(info, imported) {
		return false
	}
	file, err := os.Open(path) //nolint:gosec // The user's own file.
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // It was only read.
	head := make([]byte, len(resultsHeader))
	_, err = io.ReadFull(file, head)
	return err == nil && string(head) == resultsHeader
}

func (r *resultsFile) write(result importer.Result) {
	if r == nil {
		return
	}
	if result.Reason != "" {
		result.URL = "" // It may be anything, even a formula.
	}
	_ = r.rows.Write([]string{strconv.Itoa(result.Line), string(result.Outcome), result.ShortURL, result.URL, result.Reason}) // close reports a failure.
}

func (r *resultsFile) close() error {
	if r == nil {
		return nil
	}
	r.rows.Flush()
	return errors.Join(r.rows.Error(), r.file.Close())
}
