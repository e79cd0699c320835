package domain

import (
	"encoding/hex"
	"regexp"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Canonical gives the destination as it is compared with lists of bad URLs and with an auditor's search: the host, any
// unusual port, and the path and query as a server would read them. The scheme, the fragment, dot segments and
// percent-encoding make no difference.
func (d Destination) Canonical() string {
	if host, path, query, plain := splitPlain(string(d)); plain {
		return canonical(host, path, query)
	}
	parsed, err := whatwg.Parse(string(d))
	if err != nil {
		return ""
	}
	address := hostOf(parsed)
	if parsed.Port() != "" {
		address += ":" + parsed.Port()
	}
	return canonical(address, parsed.Pathname(), parsed.Search())
}

// canonical takes a query with its question mark, or an empty one.
func canonical(address, path, query string) string {
	path = unescape(path)
	if strings.Contains(path, "//") {
		path = repeatedSlashes.ReplaceAllString(path, "/")
	}
	return address + path + unescape(query)
}

// splitPlain takes apart the usual kind of URL, in which the full parser would change nothing that matters. That parser
// is too slow to run for every link in a rebuild.
func splitPlain(text string) (host, path, query string, plain bool) {
	host, plain = plainHost(text)
	isUnusual := func(r rune) bool { return r <= ' ' || r > '~' || r == '\\' }
	if !plain || strings.ContainsFunc(text, isUnusual) {
		return "", "", "", false
	}
	_, rest, _ := strings.Cut(text, "://"+host)
	rest, _, _ = strings.Cut(rest, "#")
	path, query, _ = strings.Cut(rest, "?")
	if path == "" {
		path = "/"
	}
	if query != "" {
		query = "?" + query
	}
	mayHaveDotSegment := strings.Contains(path, "/.") || strings.Contains(path, "/%2")
	return host, path, query, !mayHaveDotSegment
}

var repeatedSlashes = regexp.MustCompile(`//+`)

// unescape decodes each escape on its own, so that one bad escape cannot keep the others hidden.
func unescape(text string) string {
	before, rest, isEscaped := strings.Cut(text, "%")
	if !isEscaped {
		return text
	}
	decoded := []byte(before)
	for part := range strings.SplitSeq(rest, "%") {
		withByte, err := hex.AppendDecode(decoded, []byte(part[:min(2, len(part))]))
		if err == nil && part != "" {
			decoded = withByte
			decoded = append(decoded, part[2:]...)
		} else {
			decoded = append(append(decoded, '%'), part...)
		}
	}
	return string(decoded)
}
