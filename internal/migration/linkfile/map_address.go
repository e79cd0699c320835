package linkfile

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"linkledger/domain"
)

var (
	// schemeless matches what can only be a web address, unlike notes.md or ada@example.org.
	schemeless = regexp.MustCompile(
		`^(?i:www\.[\pL\d.-]+(?:$|[/?#])|(?:[\pL\d-]+\.)+(?:\pL{2,}/|(?:com|org|net)(?:$|[?#])))`)
	// template matches an action of golink's, such as {{if .Path}}, but not an advertiser's {{campaign.name}}.
	template = regexp.MustCompile(`\{\{(?:[^{}]*[\s(-])?\.\pL|\{\*\}`)
	// wildcard matches a path such as /docs/* or /news/:year.
	wildcard = regexp.MustCompile(`\*|/:\pL`)
	// spoiltCode matches what spreadsheets make of codes that they take for dates or numbers.
	spoiltCode = regexp.MustCompile(`^(?:\d\d?-` + months + `(?:-\d\d)?|` + months + `-\d\d|` +
		`\d\d?[/.]\d\d?[/.]\d{2,4}|\d\d-\d\d-\d\d|\d(?:[.,]\d+)?E\+\d+)$`)
)

const months = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"

// readDestination changes only a URL that the server would refuse, since a row with no code is known by its text.
func (m *mapper) readDestination(row *mappedRow, r record) {
	row.URL = r.value(fieldURL)
	if strings.Contains(row.URL, "{") && template.MatchString(row.URL) && !r.columns.dialect.isOurs() ||
		r.columns.dialect.product == golink.product && strings.Contains(row.URL, "{{") {
		row.refuse("its destination %s is a template, which is not filled in here; give it one URL", quote(row.URL))
	}
	if !hasScheme(row.URL) && schemeless.MatchString(domain.CleanPastedURL(row.URL)) {
		row.URL = "https://" + domain.CleanPastedURL(row.URL)
		m.note("https:// was added to destinations that have no scheme", r.excerpt(fieldURL))
	}
}

// cutScheme gives what follows the :// of a URL. It sees past invisible characters, as the server does.
func cutScheme(text string) (rest string, found bool) {
	scheme, rest, found := strings.Cut(domain.CleanPastedURL(text), "://")
	if !found || scheme == "" || strings.ContainsFunc(scheme, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return text, false
	}
	return rest, true
}

func hasScheme(text string) bool {
	_, found := cutScheme(text)
	return found
}

// looksLikeURL tells data from headings. It also accepts example.org/page.
func looksLikeURL(text string) bool {
	host, _, _ := strings.Cut(text, "/")
	dot := strings.LastIndexByte(host, '.')
	endsLikeHost := dot > 0 && dot < len(host)-2 && unicode.IsLetter(rune(host[dot+1]))
	return hasScheme(text) || endsLikeHost && !strings.ContainsAny(host, " \t,;|\"")
}

// splitShortURL takes https://s.example/menu, s.example/menu, /menu or menu. It decodes the path, as a visit does.
func splitShortURL(text string) (host, path string) {
	rest, isURL := cutScheme(text)
	host, path, _ = strings.Cut(rest, "/")
	if !isURL && host != "" && !strings.ContainsAny(host, ".:") {
		host, path = "", text
	}
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	return host, path
}

// domainOf makes the spellings of a domain equal: https://S.example.:8080/menu gives s.example.
func domainOf(text string) string {
	rest, _ := cutScheme(text)
	host, _, _ := strings.Cut(rest, "/")
	return string(domain.VisitedHost(host))
}

// readCode sets the code and the old domain, from the columns of codes, of short URLs and of domains.
func (m *mapper) readCode(row *mappedRow, r record) {
	code, shortURL := r.text(fieldCode), r.value(fieldShortURL)
	hasPatterns := r.columns.codeIsPath || r.columns.dialect.codeHasSlashes ||
		oneOf(r.columns.nameOf(fieldShortURL), sourceHeaders)
	if hasPatterns && wildcard.MatchString(code+shortURL) {
		row.refuse("%s has a wildcard or a placeholder, but a link has one exact path", quote(code+shortURL))
	}
	row.ShortDomain = r.text(fieldShortDomain)
	host, path := splitShortURL(shortURL)
	switch {
	case code == "":
		code = r.text(fieldPath)
	// NAME~PATH is a link's key in our own export, and where the short URL agrees. Elsewhere it is just a path.
	case isEncodedCode(code) && (r.columns.dialect.isOurs() || endsWithCode(path, string(domain.Code(code).Path()))):
		row.ShortDomain = cmp.Or(row.ShortDomain, string(domain.Code(code).ShortDomain()))
		code = string(domain.Code(code).Path())
	// Of the ways to print a missing value, only this could not be a code.
	case code == `\N`:
		code = ""
	case hasScheme(code):
		code, shortURL = "", code
		host, path = splitShortURL(shortURL)
	// A visit to /caf%C3%A9/ reaches the path café. Shlink can list a code that is encoded so, too.
	case r.columns.dialect.codeHasSlashes || r.columns.codeIsPath || code != path && code == url.PathEscape(path):
		_, decoded := splitShortURL("/" + strings.TrimPrefix(code, "/"))
		code = row.refuseIfRoot(strings.TrimSuffix(decoded, "/"), code)
	case r.columns.codeMapped:
		code = row.refuseIfRoot(strings.TrimPrefix(code, "/"), code)
	}
	switch {
	// The link had an address, so a generated code would lose it.
	case code == "" && oneOf(r.text(fieldShortURL), formulaErrors):
		row.refuse("the short URL is %s, from a formula that failed; correct the cell, or empty it for a new code",
			quote(r.text(fieldShortURL)))
	case shortURL == "":
		if !r.columns.isJSON && spoiltCode.MatchString(code) {
			m.note("A spreadsheet may have changed codes into dates or numbers, so check them", r.excerpt(fieldCode))
		}
	// YOURLS may be in a folder, and its keywords hold no slash.
	case code == "" && r.columns.dialect.product == "YOURLS" && !strings.HasSuffix(path, "/"):
		code = row.refuseIfRoot(path[strings.LastIndexByte(path, '/')+1:], shortURL)
	// Dub calls the link of a domain's root _root. A visit drops a last slash.
	case code == "" || code == "_root" && path == "":
		code = row.refuseIfRoot(strings.TrimSuffix(path, "/"), shortURL)
	// A spreadsheet turns the code 007 into 7, but leaves the short URL alone.
	case !r.columns.codeMapped && !endsWithCode(path, code) &&
		(hasOnlyCodeCharacters(code) || spoiltCode.MatchString(code)):
		row.refuse("the code %s is not that of the short URL %s; "+
			"choose one with --map code= or --map shortUrl=, which ignore that column", quote(code), quote(shortURL))
	}
	row.Code = code
	row.setOldDomain(host, domainOf(r.value(fieldDomain)), r.columns.has(fieldDomain))
}

// setOldDomain takes the host of the short URL, and the domain that the row names. Where the file has a column of
// domains, an empty cell means the default one.
func (row *mappedRow) setOldDomain(host, named string, hasColumn bool) {
	row.printedHost = domainOf(host)
	row.domain = cmp.Or(named, row.printedHost)
	row.onDefaultDomain = named == "" && (host == "" || hasColumn)
}

func isEncodedCode(text string) bool {
	code, isCode := domain.ParseCode(text)
	return isCode && string(code.Path()) != text
}

// withShortURL gives the same link under another name.
func (row mappedRow) withShortURL(shortURL string) mappedRow {
	host, path := splitShortURL(trim(shortURL))
	row.Code = row.refuseIfRoot(path, shortURL)
	row.ShortDomain = ""
	row.setOldDomain(host, "", false)
	return row
}

// refuseIfRoot gives back the path that was taken from a cell. If that is empty, it refuses the row.
func (row *mappedRow) refuseIfRoot(path, cell string) string {
	if path == "" {
		row.isRoot = true
		row.refuse("the short URL %s has no path: a domain's root cannot be imported", quote(cell))
	}
	return path
}

// hasOnlyCodeCharacters reports whether a code is plain. Products encode any other in ways of their own, so it cannot
// be compared with its short URL.
func hasOnlyCodeCharacters(code string) bool {
	return strings.TrimLeft(code, "-_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

func endsWithCode(path, code string) bool {
	return strings.HasSuffix("/"+strings.TrimSuffix(path, "/"), "/"+code)
}
