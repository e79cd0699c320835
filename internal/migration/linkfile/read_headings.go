package linkfile

import (
	"regexp"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/wire"
)

const (
	closedWords = "banned ban bans blocked blacklist blacklisted blocklist spam suspended flagged malicious phishing " +
		"malware abuse gesperrt disabled inactive deactivated retired revoked unpublished expired deleted removed " +
		"trash trashed purged password passwords passworded passwort"
	// everydayWords name a state only at the end of a heading or before "links": "Switched off" and "Private links"
	// do, but "20% off campaign" and "Private equity" do not.
	everydayWords = "paused off closed draft drafts protected locked private"
	openWords     = "active enabled live open published public"
)

// wordPattern also parts a key such as bannedLinks.
var wordPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)

// headings follows the headings of a file, since one such as "Banned links" may be all that closes the rows below it.
type headings struct {
	// closedBy is the heading in force, if it names a closed state.
	closedBy excerpt
}

// see takes a possible heading, and reports whether it names a state.
// Only one as plain as "Active links" ends a closed section: any other may be a subheading of it.
func (h *headings) see(line int, text string) bool {
	switch {
	case namesClosedState(text):
		h.closedBy = excerpt{line, text}
	case oneOf(strings.TrimSuffix(strings.TrimSuffix(fold(text), "links"), "urls"), openWords):
		h.closedBy = excerpt{}
	default:
		return false
	}
	return true
}

// namesClosedState recognises headings such as "Expired", "Private links" and "No longer active".
func namesClosedState(text string) bool {
	isNegation := func(word string) bool { return oneOf(word, "no not non never") }
	words := wordsOf(text)
	for i, word := range words {
		endsPhrase := i == len(words)-1 || oneOf(words[i+1], "links link urls")
		switch {
		case oneOf(word, closedWords),
			oneOf(word, everydayWords) && endsPhrase,
			oneOf(word, openWords) && slices.ContainsFunc(words[max(0, i-2):i], isNegation):
			return true
		}
	}
	return false
}

// seeRow takes a row with no destination, and reports whether it is nothing but a heading.
//
// If it has a code, it may be a link that lacks its destination. Such a row never reopens
// a section, and closes one only if it is a state and no more: "Banned" does, but "kick-off" does not.
func (h *headings) seeRow(r record) bool {
	if r.isPurged() || looksLikeURL(r.text(fieldURL)) {
		return false
	}
	cells := nonEmpty(r.cells)
	text := r.text(fieldCode)
	if _, isCode := domain.ParseCode(text); !isCode {
		return h.see(r.line, strings.Join(cells, " ")) && len(cells) == 1
	}
	if oneOf(strings.TrimSuffix(fold(text), "links"), closedWords+" "+everydayWords+" passwordprotected") {
		h.closedBy = excerpt{r.line, text}
	}
	return false
}

// wordsOf gives words in lower case. It leaves out URLs, whose words say nothing of other links.
func wordsOf(text string) []string {
	parts := slices.DeleteFunc(strings.Fields(text), func(part string) bool { return strings.Contains(part, "://") })
	return wire.Map(wordPattern.FindAllString(strings.Join(parts, " "), -1), strings.ToLower)
}
