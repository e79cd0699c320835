package textfile_test

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"linkledger/internal/textfile"
)

func TestAFileBecomesUTF8WithLF(t *testing.T) {
	for _, c := range []struct {
		file  string
		named encoding.Encoding
		want  string
	}{
		{"", nil, ""},
		{"a\r\nb\rc\n\r\r\n", nil, "a\nb\nc\n\n\n"},
		{"caf\xe9", nil, "caf\xe9"},
		{"caf\xe9", charmap.Windows1252, "café"},
		{"\ufeffcafé", charmap.Windows1252, "café"},
		{"\xff\xfe\xe9\x00\r\x00", nil, "é\n"},
		{"\xe9\x00a\x00", nil, "éa"},
		{"\x00\xe9\x00a", nil, "éa"},
	} {
		// A byte at a time parts each CR from its LF.
		got, err := io.ReadAll(iotest.OneByteReader(textfile.NewReader(strings.NewReader(c.file), c.named)))
		if string(got) != c.want || err != nil {
			t.Errorf("%q gave %q, %v; want %q", c.file, got, err, c.want)
		}
	}
}
