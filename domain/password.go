package domain

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type (
	// A Password opens a link. It is never stored, and goes into no hash but its own.
	Password string
	// A PasswordHash is a password's slow, salted hash. It is a secret, since guesses can be tried against it.
	PasswordHash string
)

// maxPasswordBytes is as much as bcrypt reads.
const maxPasswordBytes = 72

// ParsePassword checks a password. Accents match however a keyboard composes them; nothing else is changed.
func ParsePassword(text string) (Password, error) {
	text = norm.NFC.String(text)
	switch {
	case strings.TrimSpace(text) == "":
		return "", InvalidValue("password", "must hold more than spaces")
	case len(text) > maxPasswordBytes:
		return "", invalid("too-long", "password", "has %d bytes; the limit is %d", len(text), maxPasswordBytes)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return "", InvalidValue("password", "must be text that a visitor can type, with no tab or line break")
	}
	return Password(text), nil
}

// ErrWrongPassword refuses a visit.
var ErrWrongPassword = &Refusal{
	Kind:    Forbidden,
	Cause:   "password-wrong",
	Field:   "password",
	Message: "password is not the link's",
}
