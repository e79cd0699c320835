package linkfile

import (
	"bufio"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"time"
)

// A WriteFormat is one of our own formats.
type WriteFormat int

// The formats that a Writer writes.
const (
	CSV WriteFormat = iota
	JSONLines
)

// csvHeader ends with a column that is never empty, since some editors drop empty cells at the end of a row.
const csvHeader = "code,shortUrl,url,status,owner,title,tags,permanent,createdAt,expiresAt,disabled,deleted,purged,protected,blocks,clicks,importedClicks\n"

// Exported is a link with what only its server knows. Its Clicks are the counted ones.
type Exported struct {
	Link
	ShortURL, Status string
	ImportedClicks   int64
	// Uncounted means that its clicks are not known. They are then left empty, since 0 would pass for a count.
	Uncounted bool
}

// A Writer writes links in one of our own formats.
type Writer struct {
	out    *bufio.Writer
	format WriteFormat
}

// NewWriter returns a Writer, which must be closed.
func NewWriter(out io.Writer, format WriteFormat) *Writer {
	w := &Writer{bufio.NewWriterSize(out, bufferSize), format}
	if format == CSV {
		_, _ = w.out.WriteString(csvHeader) // It fits in the buffer.
	}
	return w
}

// Write adds a link.
func (w *Writer) Write(link Exported) error {
	line := csvLine
	if w.format == JSONLines {
		line = jsonLine
	}
	_, err := w.out.WriteString(line(link) + "\n")
	return err
}

// Close writes what is buffered. It does not close the underlying writer.
func (w *Writer) Close() error { return w.out.Flush() }

func csvLine(l Exported) string {
	blocks, flag := "", strconv.FormatBool
	if len(l.Blocks) > 0 {
		blocks = jsonText(l.Blocks)
	}
	clicks := ""
	if !l.Uncounted {
		clicks = strconv.FormatInt(l.Clicks, 10)
	}
	cells := []string{
		l.Code,
		l.ShortURL,
		l.URL,
		l.Status,
		l.Owner,
		l.Title,
		joinTags(l.Tags),
		flag(l.Permanent),
		timeText(l.CreatedAt),
		timeText(l.ExpiresAt),
		flag(
			l.Disabled,
		),
		flag(l.Deleted),
		flag(l.Purged),
		flag(l.Protected),
		blocks,
		clicks,
		strconv.FormatInt(l.ImportedClicks, 10),
	}
	for i, cell := range cells {
		// Other delimiters are quoted too, or a spreadsheet that splits on them could find a formula in mid-cell.
		if cells[i] = guard(cell); strings.ContainsAny(cell, ",;\t\"\r\n") {
			cells[i] = `"` + strings.ReplaceAll(cells[i], `"`, `""`) + `"`
		}
	}
	return strings.Join(cells, ",")
}

func jsonLine(l Exported) string {
	var clicks *int64
	if !l.Uncounted {
		clicks = &l.Clicks
	}
	return jsonText(struct {
		Code           string   `json:"code"`
		ShortURL       string   `json:"shortUrl"`
		URL            string   `json:"url"`
		Status         string   `json:"status"`
		Owner          string   `json:"owner"`
		Title          string   `json:"title"`
		Tags           []string `json:"tags"`
		Permanent      bool     `json:"permanent"`
		CreatedAt      string   `json:"createdAt,omitempty"`
		ExpiresAt      string   `json:"expiresAt,omitempty"`
		Disabled       bool     `json:"disabled"`
		Deleted        bool     `json:"deleted"`
		Purged         bool     `json:"purged"`
		Protected      bool     `json:"protected"`
		Blocks         []Block  `json:"blocks"`
		Clicks         *int64   `json:"clicks"`
		ImportedClicks int64    `json:"importedClicks"`
	}{
		l.Code,
		l.ShortURL,
		l.URL,
		l.Status,
		l.Owner,
		l.Title,
		append([]string{}, l.Tags...),
		l.Permanent,
		timeText(l.CreatedAt),
		timeText(l.ExpiresAt),
		l.Disabled,
		l.Deleted,
		l.Purged,
		l.Protected,
		append([]Block{}, l.Blocks...),
		clicks,
		l.ImportedClicks,
	})
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// jsonText leaves the ampersands of URLs readable.
func jsonText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Strings, flags and whole numbers always encode.
	return strings.TrimSuffix(text.String(), "\n")
}
