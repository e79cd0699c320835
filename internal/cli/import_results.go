package cli

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"linkledger/internal/migration/importer"
)

const resultsHeader = "line,outcome,shortUrl,url,reason\n"

// A resultsFile says what became of each row, which is how a row with no code learns its link. A nil one writes
// nothing.
type resultsFile struct {
	// path is the name that the user gave. If earlier results are there, file is a draft beside them.
	path string
	file *os.File
	rows *csv.Writer
	// earlierImport means that those results list imported links.
	earlierImport bool
}

func createResults(path string, source *os.File, mode importer.Mode) (*resultsFile, error) {
	if path == "" {
		return nil, nil //nolint:nilnil // None was asked for.
	}
	results := &resultsFile{path: path}
	var err error
	//nolint:gosec // The user's own file.
	results.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		err = results.createDraft(source, mode)
	}
	if err != nil {
		return nil, fmt.Errorf("--results: %w", err)
	}
	// It is not buffered, so that a run which is killed leaves a file that the next one recognises.
	if _, err := results.file.WriteString(resultsHeader); err != nil {
		return nil, fmt.Errorf("--results: %w", errors.Join(err, results.file.Close(), os.Remove(results.file.Name())))
	}
	results.rows = csv.NewWriter(results.file)
	return results, nil
}

// createDraft prepares to replace the file, if it holds results that this run may replace.
// Results can themselves be imported, and are then kept.
func (r *resultsFile) createDraft(source *os.File, mode importer.Mode) error {
	notResults := fmt.Errorf(
		"%s exists, and is either being imported or not an earlier results file; name another", r.path)
	info, err := os.Stat(r.path)
	imported, sourceErr := source.Stat()
	if err != nil || sourceErr != nil || !info.Mode().IsRegular() || os.SameFile(info, imported) {
		return notResults
	}
	earlier, err := os.Open(r.path)
	if err != nil {
		return err
	}
	defer earlier.Close() //nolint:errcheck // It is only read.
	head := make([]byte, len(resultsHeader))
	if _, err := io.ReadFull(earlier, head); err != nil || string(head) != resultsHeader {
		return notResults
	}
	r.earlierImport = listsImportedLinks(earlier)
	if r.earlierImport && mode != importer.Import {
		return fmt.Errorf("%s holds the results of an import, which only another import replaces; name another", r.path)
	}
	r.file, err = os.CreateTemp(filepath.Dir(r.path), filepath.Base(r.path)+".*.partial")
	return err
}

// listsImportedLinks tells the rows of an import from those of a dry run or a check. When unsure, it says yes.
func listsImportedLinks(in io.Reader) bool {
	rows := csv.NewReader(in)
	listsLinks := false
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return listsLinks
		}
		if err != nil || len(row) < 2 {
			return true
		}
		switch importer.Outcome(row[1]) {
		case importer.Created:
			return true
		case importer.WouldCreate, importer.Verified, importer.Failed:
			return false
		case importer.Existing:
			listsLinks = true
		}
	}
}

func (r *resultsFile) write(result importer.Result) {
	if r == nil {
		return
	}
	if result.Reason != "" {
		result.URL = "" // It may be anything, even a formula.
	}
	// finish reports a failure.
	_ = r.rows.Write([]string{
		strconv.Itoa(result.Line), string(result.Outcome), result.ShortURL, result.URL, result.Reason,
	})
}

// finish closes the file. Earlier results are replaced only by those of a run that came to its end. If they list
// imported links, the run must have links to list too: one that the server refused knows less than they do.
func (r *resultsFile) finish(summary importer.Summary, completed bool, log io.Writer) error {
	if r == nil {
		return nil
	}
	r.rows.Flush()
	err := errors.Join(r.rows.Error(), r.file.Sync(), r.file.Close())
	isDraft := r.file.Name() != r.path
	wouldLoseLinks := r.earlierImport && summary.Created+summary.Existing == 0
	switch {
	case !isDraft && !completed && summary.Finished() == 0:
		return errors.Join(err, os.Remove(r.path))
	case !isDraft:
		return err
	case err != nil || !completed || wouldLoseLinks:
		fmt.Fprintf(log, "The earlier results in %s were kept.\n", r.path)
		return errors.Join(err, os.Remove(r.file.Name()))
	}
	return os.Rename(r.file.Name(), r.path)
}
