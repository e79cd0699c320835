package api

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// maxBulkTokens is more than the largest valid request has. Decoded, a tiny value takes many times its size.
	maxBulkTokens = 400_000
	// maxTokenBytes is enough for an imported file's longest row, so that such a row fails only itself.
	maxTokenBytes = 2 << 20
)

// readBulk parses a body as it arrives, so as to stop as soon as it is past a limit or is not JSON.
func (r request) readBulk(body io.Reader) ([]byte, error) {
	in := bufio.NewReader(body)
	if start, _ := in.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
		_, _ = in.Discard(len(start)) // They are in the buffer.
	}
	text := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)))
	token := &io.LimitedReader{R: io.TeeReader(in, text)}
	decoder := newDecoder(token)
	for range maxBulkTokens {
		token.N = maxTokenBytes
		_, err := decoder.ReadToken()
		switch {
		case err != nil && token.N == 0:
			return nil, tooLarge(maxTokenBytes, "bytes for one JSON value")
		case errors.Is(err, io.EOF):
			return text.Bytes(), nil
		case errors.As(err, new(*jsontext.SyntacticError)):
			return nil, notJSON(bytes.TrimSpace(text.Bytes()))
		case err != nil:
			return nil, err
		}
	}
	return nil, tooLarge(maxBulkTokens, "JSON names, values and brackets")
}
