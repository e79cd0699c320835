package linkfile

import (
	"fmt"
	"strings"
	"unicode"

	"linkledger/domain"
)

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
	return hasScheme(text) ||
		dot > 0 && dot < len(host)-2 && unicode.IsLetter(rune(host[dot+1])) && !strings.ContainsAny(host, " \t,;|\"")
}

// splitShortURL takes https://s.example/menu, s.example/menu, /menu or menu.
func splitShortURL(text string) (host, path string) {
	rest, whole := cutScheme(text)
	host, path, _ = strings.Cut(rest, "/")
	if !whole && host != "" && !strings.ContainsAny(host, ".:") {
		return "", text
	}
	return host, path
}

// domainOf makes the spellings of a domain equal.
func domainOf(text string) string {
	rest, _ := cutScheme(text)
	host, _, _ := strings.Cut(rest, "/")
	if colon := strings.LastIndexByte(host, ':'); colon >= 0 && isDigits(host[colon+1:]) {
		host = host[:colon]
	}
	return strings.ToLower(strings.TrimSuffix(host, "."))
}

// readAddress sets the code and the old domain.
func (e *entry) readAddress(r record) {
	code, short := r.text(fieldCode), r.value(fieldShortURL)
	switch {
	case code == `\N`:
		code = ""
	case hasScheme(code):
		code, short = "", code
	case r.columns.dialect.slashes && code != "":
		if code = strings.TrimSuffix(strings.TrimPrefix(code, "/"), "/"); code == "" {
			e.refuseRoot(r.text(fieldCode))
		}
	case (r.columns.codeIsPath || r.columns.codeMapped) && strings.HasPrefix(code, "/"):
		if code = code[1:]; code == "" {
			e.refuseRoot("/")
		}
	}
	host, path := splitShortURL(short)
	switch {
	case short == "":
	case code == "" && path == "":
		e.refuseRoot(short)
	// YOURLS may be in a folder, and its keywords hold no slash.
	case code == "" && r.columns.dialect.product == "YOURLS" && !strings.HasSuffix(path, "/"):
		code = path[strings.LastIndexByte(path, '/')+1:]
	case code == "":
		code = path
	// A spreadsheet turns the code 007 into 7, but leaves the short URL alone.
	case isPlain(code) && !r.columns.codeMapped && !strings.HasSuffix("/"+strings.TrimSuffix(path, "/"), "/"+code):
		e.refuse(
			fmt.Sprintf(
				"the code %s is not that of the short URL %s; choose one with --map code= or --map shortUrl=, which ignore that column",
				shown(code), shown(short),
			),
		)
	}
	e.Code, e.domain = code, domainOf(r.value(fieldDomain))
	e.onDefault = e.domain == "" && (host == "" || r.columns.has(fieldDomain))
	if e.domain == "" {
		e.domain = domainOf(host)
	}
}

// isPlain reports whether a code could pass the server unnoticed.
func isPlain(code string) bool {
	return !strings.ContainsFunc(code, func(r rune) bool {
		return r > unicode.MaxASCII || r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func (e *entry) refuseRoot(short string) {
	e.isRoot = true
	e.refuse(fmt.Sprintf("the short URL %s has no path: a domain's root cannot be imported", shown(short)))
}
