package audit

import (
	"bytes"
	"encoding/json"
	"io"
)

// A jsonWriter writes a document in parts, so that it is never in memory whole. It does nothing after its first error.
type jsonWriter struct {
	out     io.Writer
	encoded *bytes.Buffer
	encoder *json.Encoder
	err     error
}

func newJSONWriter(out io.Writer, escapeHTML bool) *jsonWriter {
	encoded := new(bytes.Buffer)
	encoder := json.NewEncoder(encoded)
	encoder.SetEscapeHTML(escapeHTML)
	return &jsonWriter{out: out, encoded: encoded, encoder: encoder}
}

// text writes punctuation and names as they are.
func (w *jsonWriter) text(text string) {
	if w.err == nil {
		_, w.err = io.WriteString(w.out, text)
	}
}

// field writes some text, and then a value.
func (w *jsonWriter) field(before string, value any) {
	w.text(before)
	w.encoded.Reset()
	if w.err == nil {
		w.err = w.encoder.Encode(value)
	}
	if w.err == nil {
		_, w.err = w.out.Write(bytes.TrimSuffix(w.encoded.Bytes(), []byte("\n")))
	}
}

// item writes the value at an index of an array.
func (w *jsonWriter) item(index int, value any) {
	separator := ","
	if index == 0 {
		separator = ""
	}
	w.field(separator, value)
}
