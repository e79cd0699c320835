package extremes

import (
	"math"
	"math/rand/v2"
	"strings"
	"time"
)

const alphanumerics = "abcdefghijklmnopqrstuvwxyz0123456789"

// values draws what commands are given. Texts are random, so that no store can compress them below a limit of its own.
type values struct {
	*rand.Rand
	// round chooses the alphabet and the extreme, so that a few rounds cover them all.
	round int
}

func inTurn[T any](v values, choices ...T) T { return choices[v.round%len(choices)] }

func (v values) from(alphabet string, length int) string {
	characters := []rune(alphabet)
	text := make([]rune, length)
	for i := range text {
		text[i] = characters[v.IntN(len(characters))]
	}
	return string(text)
}

// text gives exactly length characters.
func (v values) text(length int) string {
	fourBytes := make([]rune, 500)
	for i := range fourBytes {
		fourBytes[i] = 0x10000 + v.Int32N(0x100000)
	}
	alphabet := inTurn(v,
		string(fourBytes),
		alphanumerics,
		// Lower case changes the length of these, or they are invisible, combine, or are not characters at all.
		"İȺȾẞ\u202e\u200b\u200d\u0301\ufeff\ufffd\ufffe\uffff\U0010ffff\u2028\u2029\ue000",
		`"'\%_{}[],$?*<>&;-`,
		// Each of these would be a fault if a store took it for syntax.
		`\u0000\xNULL`,
	)
	return "a" + v.from(alphabet, length-2) + "z"
}

// lines is text for a field that may have several.
func (v values) lines(length int) string { return v.text(length-8) + "\t\r\n" + v.text(5) }

func (v values) tags() []string {
	tags := []string{"NULL", `{"}`}
	for len(tags) < 32 {
		tags = append(tags, v.text(64))
	}
	return tags
}

// host gives a subdomain of example.org, of one long label or of many short ones.
func (v values) host(length int) string {
	const parent = ".example.org"
	name := []byte(v.from(alphanumerics, length-len(parent)))
	step := inTurn(v, length, 2, 63)
	for i := step - 1; i < len(name)-1; i += step {
		name[i] = '.'
	}
	return string(name) + parent
}

// url gives the longest destination. Its query decodes to bytes that are not text.
func (v values) url(host string) string {
	start := "https://" + host + "/?utm_source=%00%FF%ED%A0%80%0A&utm_campaign="
	rest := 8192 - len(start)
	var escapes strings.Builder
	for range rest / 3 {
		escapes.WriteString("%" + v.from("0123456789ABCDEF", 2))
	}
	return start + inTurn(v, v.from(alphanumerics, rest), escapes.String(), v.from(alphanumerics+`"'\%_{}<>;`, rest))
}

func year(n int) time.Time { return time.Date(n, time.December, 31, 23, 59, 59, 999_999_999, time.UTC) }

func (v values) future() time.Time { return inTurn(v, year(9999), year(2262), year(2299), year(2300)) }

func (v values) past() time.Time {
	return inTurn(v, year(0), year(1), year(1677), year(1899), year(1969), time.Unix(0, 0))
}

func (v values) count() int64 { return inTurn[int64](v, math.MaxInt64, math.MaxUint32+1, 0) }
