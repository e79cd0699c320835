package domain

import (
	"encoding/hex"
	"fmt"
	"strings"
)

// A Code is a link's one key, in streams, routes, webhooks and clicks. On the default short domain, a plain path is its
// own code. Any other code is NAME~PATH, where NAME is empty for the default domain, and each byte of the path that is
// not plain is ~ and two upper-case hexadecimal digits: bolt~sale, ~docs~2Fsetup.
type Code string

const (
	codeMark = "~"
	// maxCodeBytes is the length of a code with the longest name, and the longest path with every byte escaped.
	maxCodeBytes = maxShortDomainNameLength + 1 + 3*maxPathBytes
)

// NewCode gives the code of the link at a path of a short domain.
func NewCode(name ShortDomainName, path Path) Code {
	isPlain := path.IsPlain()
	switch {
	case name == DefaultShortDomain && isPlain:
		return Code(path)
	case isPlain:
		return Code(string(name) + codeMark + string(path))
	}
	var code strings.Builder
	if name != DefaultShortDomain {
		code.WriteString(string(name))
	}
	code.WriteString(codeMark)
	for _, c := range []byte(path) {
		if isPlainByte(c) {
			code.WriteByte(c)
		} else {
			fmt.Fprintf(&code, "%s%02X", codeMark, c)
		}
	}
	return Code(code.String())
}

// ParseCode reads the key of a link that may exist. Each link has one spelling: ~menu and default~menu are not codes.
func ParseCode(text string) (Code, bool) {
	if len(text) > maxCodeBytes {
		return "", false
	}
	code := Code(text)
	if Path(text).isPlainAndFits() {
		return code, true
	}
	name, path := code.ShortDomain(), code.Path()
	if !name.isValid() || path.fault() != "" || NewCode(name, path) != code {
		return "", false
	}
	return code, true
}

// ShortDomain gives the name of the link's short domain.
func (c Code) ShortDomain() ShortDomainName {
	name, _, isEncoded := strings.Cut(string(c), codeMark)
	if !isEncoded || name == "" {
		return DefaultShortDomain
	}
	return ShortDomainName(name)
}

// Path gives what follows the host in the link's short URL. It is empty for a code that is malformed.
func (c Code) Path() Path {
	_, rest, isEncoded := strings.Cut(string(c), codeMark)
	if !isEncoded {
		return Path(c)
	}
	path, rest, isEscape := strings.Cut(rest, codeMark)
	if !isEscape {
		return Path(path)
	}
	decoded := []byte(path)
	for part := range strings.SplitSeq(rest, codeMark) {
		escaped, err := hex.DecodeString(part[:min(2, len(part))])
		if err != nil || len(escaped) == 0 {
			return ""
		}
		decoded = append(decoded, escaped[0])
		decoded = append(decoded, part[2:]...)
	}
	return Path(decoded)
}

// On gives a generated code's counterpart on a short domain.
func (c Code) On(name ShortDomainName) Code { return NewCode(name, c.Path()) }
