package dashboard

import (
	"encoding/hex"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"linkledger/domain"
)

// searchText gives the text that searches look in for a link. If the tables are sealed, it has only the hosts of the
// destinations, and no title.
func (t *Tables) searchText(link domain.Link) string {
	lines := []string{string(link.Code)}
	if path := link.Code.Path(); !path.IsPlain() {
		lines = append(lines, string(path))
	}
	if t.sealer == nil {
		lines = append(lines, string(link.Title))
	}
	for _, destination := range append([]domain.Destination{link.URL}, otherDestinations(link)...) {
		if t.sealer != nil {
			destination = originOf(destination)
		}
		lines = append(lines, searchable(destination))
	}
	return foldForSearch(strings.Join(append(lines, tagText(link.Tags)), "\n"))
}

// originOf gives a destination's scheme and host, or nothing if it has no host.
func originOf(destination domain.Destination) domain.Destination {
	scheme, _, _ := strings.Cut(string(destination), ":")
	if host := destination.Host(); host != "" {
		return domain.Destination(scheme + "://" + host)
	}
	return ""
}

// hasSameWords reports whether two states of a link have the same search text, without the cost of folding it.
func hasSameWords(a, b domain.Link) bool {
	return a.Title == b.Title && slices.Equal(a.Tags, b.Tags) && slices.Equal(a.Destinations(), b.Destinations())
}

// searchable gives a destination as stored and as people read it, so that "bücher" finds xn--bcher-kva and "größe"
// finds gr%C3%B6%C3%9Fe. A pasted URL may have its host in one form and its path in the other, so every pair is given.
func searchable(destination domain.Destination) string {
	text := string(destination)
	if readable, differs := withUnicodeHost(text); differs {
		text += "\n" + readable
	}
	if decoded := percentDecoded(text); decoded != text {
		text += "\n" + decoded
	}
	return text
}

// withUnicodeHost decodes the punycode in a URL's host, and reports whether there was any.
func withUnicodeHost(url string) (string, bool) {
	scheme, rest, _ := strings.Cut(url, "://")
	end := strings.IndexAny(rest, ":/?#")
	if end < 0 {
		end = len(rest)
	}
	host := strings.ToLower(rest[:end])
	// An old link may have a host that is too long for DNS, and decoding time grows with the square of the length.
	if !strings.Contains(host, "xn--") || len(host) > domain.MaxHostBytes+len(".") {
		return url, false
	}
	// The error only says that a label is not valid punycode. That label is left as it is, and the others are decoded.
	readable, _ := idna.Punycode.ToUnicode(host)
	return scheme + "://" + readable + rest[end:], readable != host
}

// percentDecoded decodes a URL's escapes. Unlike net/url, it allows a percent sign that begins none, as browsers do.
// It drops what PostgreSQL cannot store: NUL and invalid UTF-8.
func percentDecoded(url string) string {
	if !strings.Contains(url, "%") {
		return url
	}
	const escapeLength = len("%FF")
	decoded := make([]byte, 0, len(url))
	for rest := url; rest != ""; {
		if rest[0] == '%' && len(rest) >= escapeLength {
			if value, err := hex.DecodeString(rest[1:escapeLength]); err == nil {
				decoded = append(decoded, value...)
				rest = rest[escapeLength:]
				continue
			}
		}
		decoded = append(decoded, rest[0])
		rest = rest[1:]
	}
	return strings.ReplaceAll(strings.ToValidUTF8(string(decoded), ""), "\x00", "")
}

// words gives the folded words of a search, without those that fold to nothing. It splits before it folds, since
// folding can add spaces, and each word costs a condition.
func (f Filter) words() []string {
	var words []string
	for typed := range strings.FieldsSeq(f.Search) {
		if word := strings.TrimSpace(foldForSearch(typed)); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// foldsToNothing reports whether something was typed, but only what a search ignores, such as a lone accent.
// Such a search finds nothing, whereas an empty one finds everything.
func foldsToNothing(typed string) bool {
	return strings.TrimSpace(typed) != "" && strings.TrimSpace(foldForSearch(typed)) == ""
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// searchCondition matches the rows whose search column holds a folded text.
func searchCondition(args *arguments, folded string) string {
	return "search LIKE " + args.add("%"+likeEscaper.Replace(folded)+"%") + ` ESCAPE '\'`
}
