package linkfile

import (
	"regexp"
	"slices"
	"strings"

	"linkledger/domain"
)

const (
	closedWords = "banned ban bans blocked blacklist blacklisted blocklist spam suspended flagged malicious phishing malware abuse gesperrt " +
		"disabled inactive deactivated retired revoked unpublished expired deleted removed trash trashed purged password passwords passworded passwort"
	// everydayWords name a state only at the end of a heading or before "links", and not in "Private equity" or "20%
	// off campaign".
	everydayWords = "paused off closed draft drafts protected locked private"
	openWords     = "active enabled live open published public"
)

// wordPattern also parts a key such as bannedLinks.
var wordPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)

// A section follows the headings of a file, since one such as "Banned links" may be all that closes the rows below it.
type section struct {
	// closedBy is the heading in force, if it names a closed state.
	closedBy sighting
}

// see takes a possible heading, and reports whether it names a state.
// Only one as plain as "Active links" ends a closed section: any other may be a subheading of it.
func (s *section) see(line int, text string) bool {
	switch {
	case namesClosedState(text):
		s.closedBy = sighting{line, text}
	case oneOf(strings.TrimSuffix(strings.TrimSuffix(fold(text), "links"), "urls"), openWords):
		s.closedBy = sighting{}
	default:
		return false
	}
	return true
}

func namesClosedState(text string) bool {
	words := append(wordsOf(text), "links")
	for i, word := range words[:len(words)-1] {
		negated := slices.ContainsFunc(
			words[max(0, i-2):i], func(before string) bool { return oneOf(before, "no not non never") },
		)
		if oneOf(word, closedWords) || oneOf(word, everydayWords) && oneOf(words[i+1], "links link urls") ||
			oneOf(word, openWords) && negated {
			return true
		}
	}
	return false
}

// seeRow takes a row with no destination, and reports whether it is nothing but a heading. A cell that could be the
// code of such a link is not: it reopens nothing, and closes only if it is a state and no more, unlike "kick-off".
func (s *section) seeRow(r record) bool {
	text := headingOf(r)
	if _, isCode := domain.ParseCode(text); isCode && text == r.text(fieldCode) {
		if oneOf(strings.TrimSuffix(fold(text), "links"), closedWords+" "+everydayWords+" passwordprotected") {
			s.closedBy = sighting{r.line, text}
		}
		return false
	}
	return s.see(r.line, text) && len(values(r.cells)) == 1
}

// wordsOf leaves out URLs, whose words say nothing of other links.
func wordsOf(text string) []string {
	var words []string
	for part := range strings.FieldsSeq(text) {
		if !strings.Contains(part, "://") {
			words = append(words, wordPattern.FindAllString(part, -1)...)
		}
	}
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

// headingOf gives the text by which a row of a table may head those below it. A link has none.
func headingOf(r record) string {
	purged, _ := parseFlag(r.text(fieldPurged))
	if r.problem != "" || r.aside == "" && (purged || looksLikeURL(r.text(fieldURL))) {
		return ""
	}
	cells := values(r.cells)
	// The other cells may be those of a link that lacks its destination.
	if r.aside == "" && cells[0][0] != '#' && !strings.HasSuffix(cells[0], ":") {
		return cells[0]
	}
	return strings.Join(cells, " ")
}

// readSection refuses a link that its heading closes and its row does not. Which state was meant is not guessed.
func (e *entry) readSection(r record) {
	if r.under.seen() && e.Redirects() {
		e.unknownState = true
		e.refuse("it is under " + r.under.String() + ", but its row leaves it open; " +
			"give its state in a column such as status or, if it is open, remove that heading")
	}
}
