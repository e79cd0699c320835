package cli

import (
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"strconv"

	"linkledger/internal/importer"
)

// A resultsFile says what became of each row, which is how a row with no code learns its link. A nil one writes nothing.
type resultsFile struct {
	file *os.File
	rows *csv.Writer
}

func createResults(path string) (*resultsFile, error) {
	if path == "" {
		return nil, nil //nolint:nilnil // None was asked for.
	}
	// Never over another file, which might be the one being imported.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // The user's own file.
	if err != nil {
		return nil, fmt.Errorf("--results: %w", err)
	}
	results := &resultsFile{file: file, rows: csv.NewWriter(file)}
	return results, results.rows.Write([]string{"line", "outcome", "shortUrl", "url", "reason"})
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
