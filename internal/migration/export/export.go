// Package export writes links in our own two formats, CSV and JSON Lines. Package linkfile reads both back exactly.
package export

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"linkledger/domain"
	"linkledger/internal/migration/linkfile"
	"linkledger/wire"
)

// A Format is one of our own formats.
type Format string

// The formats that a Writer writes.
const (
	CSV       Format = "csv"
	JSONLines Format = "jsonl"
)

const (
	bufferSize = 64 << 10
	// byteOrderMark tells Excel that a CSV file is UTF-8. Without it, Größe opens as GrÃ¶ÃŸe.
	byteOrderMark = "\ufeff"
)

// A Writer writes a file of links.
type Writer struct {
	out    *bufio.Writer
	format Format
}

// NewWriter returns a Writer, which must be flushed after the last link.
func NewWriter(out io.Writer, format Format) Writer {
	w := Writer{bufio.NewWriterSize(out, bufferSize), format}
	if format == CSV {
		_, _ = w.out.WriteString(byteOrderMark + csvHeader) // It fits in the buffer.
	}
	return w
}

// Write adds a link.
func (w Writer) Write(link wire.Link) error {
	line := row.csv
	if w.format == JSONLines {
		line = jsonText[row]
	}
	_, err := w.out.WriteString(line(newRow(link)) + "\n")
	return err
}

// Flush writes what is buffered.
func (w Writer) Flush() error { return w.out.Flush() }

// csvHeader ends with a column that is never empty, since some editors drop empty cells at the end of a row.
const csvHeader = "code,shortUrl,url,status,owner,title,tags,permanent,createdAt,expiresAt," +
	"disabled,deleted,purged,protected,blocks,clicks,importedClicks," +
	"shortDomain,path,startsAt,maxVisits,visitsTaken,fallbackUrl,targets,externalId,forwardQuery\n"

// A row is one line of an export. Its fields are in the order of csvHeader.
type row struct {
	Code      domain.Code        `json:"code"`
	ShortURL  string             `json:"shortUrl"`
	URL       domain.Destination `json:"url"`
	Status    domain.Status      `json:"status"`
	Owner     domain.OwnerID     `json:"owner"`
	Title     domain.Title       `json:"title"`
	Tags      []string           `json:"tags"`
	Permanent bool               `json:"permanent"`
	CreatedAt string             `json:"createdAt,omitempty"`
	ExpiresAt string             `json:"expiresAt,omitempty"`
	Disabled  bool               `json:"disabled"`
	Deleted   bool               `json:"deleted"`
	Purged    bool               `json:"purged"`
	// Protected means that the link has a password, which is never exported.
	Protected bool    `json:"protected"`
	Blocks    []block `json:"blocks"`
	// Clicks is nil if they are not known, since 0 would pass for a count.
	Clicks         *int64 `json:"clicks"`
	ImportedClicks int64  `json:"importedClicks"`

	ShortDomain  domain.ShortDomainName `json:"shortDomain"`
	Path         domain.Path            `json:"path"`
	StartsAt     string                 `json:"startsAt,omitempty"`
	MaxVisits    *int                   `json:"maxVisits"`
	VisitsTaken  *int                   `json:"visitsTaken"`
	FallbackURL  domain.Destination     `json:"fallbackUrl"`
	Targets      []wire.Target          `json:"targets"`
	ExternalID   domain.ExternalID      `json:"externalId,omitempty"`
	ForwardQuery bool                   `json:"forwardQuery"`
}

type block struct {
	Reason     domain.Reason `json:"reason"`
	Ground     domain.Ground `json:"ground,omitempty"`
	Unverified bool          `json:"unverified,omitempty"`
}

func newBlock(b wire.Block) block { return block{b.Reason, b.Ground, b.Unverified} }

func newRow(link wire.Link) row {
	return row{
		Code:           link.Code,
		ShortURL:       link.ShortURL,
		Status:         link.Status,
		Owner:          link.Owner,
		Title:          link.Title,
		Tags:           wire.Map(link.Tags, func(tag domain.Tag) string { return string(tag) }),
		Permanent:      link.Permanent,
		CreatedAt:      timeText(&link.CreatedAt),
		ExpiresAt:      timeText(link.ExpiresAt),
		Disabled:       link.Disabled,
		Deleted:        link.DeletedAt != nil,
		Purged:         link.Status == domain.StatusPurged,
		Blocks:         wire.Map(link.Blocks, newBlock),
		Clicks:         link.Clicks,
		ImportedClicks: link.ImportedClicks,
		Protected:      link.HasPassword,
		ShortDomain:    link.Code.ShortDomain(),
		Path:           link.Code.Path(),
		StartsAt:       timeText(link.StartsAt),
		MaxVisits:      link.MaxVisits,
		VisitsTaken:    link.VisitsTaken,
		Targets:        wire.TargetsOf(link.Targets),
		ForwardQuery:   link.ForwardQuery,
		URL:            wire.OrZero(link.URL),
		FallbackURL:    wire.OrZero(link.FallbackURL),
		ExternalID:     wire.OrZero(link.ExternalID),
	}
}

func (r row) csv() string {
	flag := strconv.FormatBool
	cells := []string{
		string(r.Code), r.ShortURL, string(r.URL), string(r.Status), string(r.Owner), string(r.Title),
		tagsCell(r.Tags), flag(r.Permanent), r.CreatedAt, r.ExpiresAt,
		flag(r.Disabled), flag(r.Deleted), flag(r.Purged), flag(r.Protected),
		listCell(r.Blocks), countCell(r.Clicks), strconv.FormatInt(r.ImportedClicks, 10),
		string(r.ShortDomain), string(r.Path), r.StartsAt, countCell(r.MaxVisits), countCell(r.VisitsTaken),
		string(r.FallbackURL), listCell(r.Targets), string(r.ExternalID), flag(r.ForwardQuery),
	}
	return strings.Join(wire.Map(cells, escapeCell), ",")
}

// escapeCell also quotes a cell that has a semicolon or a tab. Otherwise a spreadsheet that splits on those
// could find a formula in the middle of it.
func escapeCell(cell string) string {
	cell = wire.EscapeFormula(cell)
	if strings.ContainsAny(cell, ",;\t\"\r\n") {
		return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return cell
}

// tagsCell writes food|print if that reads back exactly, and otherwise a JSON array.
func tagsCell(tags []string) string {
	if slices.ContainsFunc(tags, linkfile.TagNeedsQuotes) {
		return jsonText(tags)
	}
	return strings.Join(tags, "|")
}

func listCell[T any](items []T) string {
	if len(items) == 0 {
		return ""
	}
	return jsonText(items)
}

func countCell[T int | int64](count *T) string {
	if count == nil {
		return ""
	}
	return strconv.FormatInt(int64(*count), 10)
}

func timeText(t *time.Time) string {
	if t == nil || t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// jsonText leaves the ampersands of URLs readable.
func jsonText[T any](value T) string {
	// Strings, flags and whole numbers always encode.
	text, _ := json.Marshal(value, jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false))
	return string(text)
}
