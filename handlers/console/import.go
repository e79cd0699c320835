package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/handlers/admission"
	"linkledger/handlers/problem"
)

const (
	maxUploadBytes = 32 << 20
	uploadMemory   = 1 << 20
	// importTimeout covers the upload and the import. It leaves time to answer before a proxy's five minutes are up.
	importTimeout = 280 * time.Second
	maxShownRows  = 500
)

// An Upload is a file of links, and how to read it. Its options are those of `linkledger import`.
type Upload struct {
	File interface {
		io.ReaderAt
		io.Seeker
	}
	Map                           []string
	Dates, Zone, Domain, Encoding string
	Sheet                         string
	Owner                         domain.OwnerID
	OwnerMap                      []string
	DryRun, Verify, Yes           bool
}

// An ImportedRow is what became of one row. It has a Problem if it was refused, or failed its check.
type ImportedRow struct {
	Line               int
	Code, URL, Problem string
}

// Link gives the row's code, which is not a valid one if that is its problem.
func (r ImportedRow) Link() domain.Code { return domain.Code(r.Code) }

// An ImportReport says how a file was read, and how far its import came.
type ImportReport struct {
	Format         string
	Notes, Summary []string
	Rows, Finished int
	// Risk, unless empty, is what the user must accept before the file is imported.
	Risk string
}

// An Importer imports an upload, and calls the function with each row in turn. If it fails, its report covers what was
// done by then.
type Importer func(context.Context, domain.Caller, Upload, func(ImportedRow)) (ImportReport, error)

type importData struct {
	ImportReport
	FileName string
	// Problems and Links are the first rows of each kind, and the counts are of the rest.
	Problems, Links         []ImportedRow
	MoreProblems, MoreLinks int
}

// add keeps a row for the page. A dry run or a check lists no links, since it made none.
func (d *importData) add(row ImportedRow, listLinks bool) {
	switch {
	case row.Problem != "" && len(d.Problems) == maxShownRows:
		d.MoreProblems++
	case row.Problem != "":
		d.Problems = append(d.Problems, row)
	case listLinks && len(d.Links) == maxShownRows:
		d.MoreLinks++
	case listLinks:
		d.Links = append(d.Links, row)
	}
}

func importPage(data importData) page {
	return page{
		view:    "import",
		Title:   "Import",
		Section: "/import",
		Data:    data,
		forms:   formValues{"import": {"zone": {"UTC"}}},
	}
}

func showImport(_ context.Context, r *request) (reply, error) {
	return importPage(importData{}), r.caller.MayCreate()
}

var errUploadRefused = domain.InvalidValue("file", fmt.Sprintf(
	"did not arrive whole, or is over %d MiB; linkledger import takes a file of any size", maxUploadBytes>>20))

func (s *server) importFile(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.MayCreate(); err != nil {
		return nil, err
	}
	connection := http.NewResponseController(r.writer)
	until := time.Now().Add(importTimeout)
	err := errors.Join(connection.SetReadDeadline(until), connection.SetWriteDeadline(until.Add(requestTimeout)))
	if err != nil {
		return nil, err
	}
	r.form = newForm("import", url.Values{"file": {""}})
	err = r.readUpload()
	if r.MultipartForm != nil {
		defer r.MultipartForm.RemoveAll() //nolint:errcheck // They are scratch files.
	}
	if err != nil {
		admission.CloseIfUnread(r.writer, r.Request)
		r.form.fail(err)
		return importPage(importData{}), nil
	}
	r.form.values = r.MultipartForm.Value
	r.form.values.Set("file", "")
	data, err := s.runImport(ctx, r)
	r.form.fail(err)
	return importPage(data), nil
}

// readUpload fills in r.MultipartForm.
func (r *request) readUpload() error {
	if r.ContentLength > maxUploadBytes {
		return errUploadRefused
	}
	r.Body = http.MaxBytesReader(r.writer, r.Body, maxUploadBytes)
	if r.ParseMultipartForm(uploadMemory) != nil {
		return errUploadRefused
	}
	// Until the very end of the body is read, net/http does not notice that the client has left.
	if _, err := io.Copy(io.Discard, r.Body); err != nil {
		return errUploadRefused
	}
	if len(url.Values(r.MultipartForm.Value).Encode()) > maxFormBytes {
		return errFormTooLarge
	}
	return nil
}

func (s *server) runImport(ctx context.Context, r *request) (data importData, err error) {
	file, header, err := r.FormFile("file")
	if err != nil {
		return data, domain.InvalidValue("file", "is required")
	}
	defer file.Close()
	upload := Upload{
		File:     file,
		Dates:    r.form.get("dates"),
		Zone:     r.form.get("zone"),
		Domain:   r.form.get("domain"),
		Encoding: r.form.get("encoding"),
		Sheet:    r.form.get("sheet"),
		Yes:      r.form.get("yes") != "",
		DryRun:   r.form.action() != "import",
		Verify:   r.form.action() == "verify",
		Map:      filledLines(r.form.get("map")),
		OwnerMap: filledLines(r.form.get("ownerMap")),
	}
	if upload.Owner, err = s.typedHeir(ctx, r, "owner"); err != nil {
		return data, err
	}
	data.FileName = header.Filename
	data.ImportReport, err = s.Import(ctx, r.caller, upload, func(row ImportedRow) { data.add(row, !upload.DryRun) })
	if err != nil && !errors.As(err, new(*domain.Refusal)) {
		detail := fmt.Sprintf(
			"it stopped after %s of %s rows, since %s. Send the file again to go on; that makes no duplicates",
			number(data.Finished), number(data.Rows), problem.From(err).Detail)
		err = problem.New(http.StatusServiceUnavailable, "import-unfinished", "", detail)
	}
	return data, err
}

func filledLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			lines = append(lines, trimmed)
		}
	}
	return lines
}
