package domain

import (
	"regexp"
	"strings"
)

var (
	errNotAShortURL = InvalidValue("link", "must be a short link of this service, or its code")
	// urlStart matches the start of a URL that has its scheme, or at least the two slashes after it.
	urlStart = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+-]*:[/\\]|//)`)
)

// Read finds the link that a person means, whether they give its code or paste its short URL. Everything that takes a
// link from a person uses it, so that another site's link is never taken for one of ours. It does not say whether the
// link exists.
// requestHost is the Host by which the person reached us. It is ours too, as an old domain that leads here is.
func (u ShortURLs) Read(text, requestHost string) (Sought, error) {
	if len(text) > maxDestinationBytes {
		return Sought{}, errNotAShortURL
	}
	text = strings.TrimLeftFunc(withoutInvisible(text), isOpening)
	if end := strings.IndexAny(text, "?#"); end >= 0 {
		text = text[:end]
	}
	switch {
	case strings.HasPrefix(text, "//"):
		return u.readURL("https:"+text, requestHost)
	case urlStart.MatchString(text):
		return u.readURL(text, requestHost)
	case strings.HasPrefix(text, "/"):
		return u.seekAt(u.Default(), unescape(text))
	}
	return u.readBare(text, requestHost)
}

// readBare reads what begins with neither a scheme nor a slash: a code, a host and a path, or one word that is a path
// of the default short domain. What could be another site's address is never taken for a path.
func (u ShortURLs) readBare(text, requestHost string) (Sought, error) {
	code, isCode := ParseCode(strings.TrimSuffix(strings.TrimRightFunc(text, isClosing), "+"))
	if isCode {
		named, _ := u.Named(code.ShortDomain())
		return named.Seek(code.Path()), nil
	}
	if path, _, isPath := ParseVisitPath(unescape(text)); isPath && !strings.ContainsAny(string(path), "/.:") {
		return u.Default().Seek(path), nil
	}
	if !strings.Contains(text, "/") {
		return Sought{}, errNotAShortURL
	}
	return u.readURL("https://"+text, requestHost)
}

func (u ShortURLs) readURL(text, requestHost string) (Sought, error) {
	address, ok := parseWebURL(text)
	if !ok {
		return Sought{}, errNotAShortURL
	}
	named, path := siteOf(address), unescape(address.Pathname())
	if registered, isRegistered := u.domains.WithHost(Domain(named.host)); isRegistered {
		return u.seekAt(u.completed(registered), path)
	}
	reached, ok := parseWebURL("http://" + requestHost)
	isOurs := named == u.base || (ok && named == siteOf(reached))
	// On a public host, what is outside the base path belongs to another application. A process's own address has no
	// other application, and serves visits with or without the base path.
	_, isAddress := parseAddress(named.host)
	inBasePath := strings.HasPrefix(path+"/", u.basePath+"/") || (isAddress && named != u.base)
	if !isOurs || !inBasePath {
		return Sought{}, u.notOurs()
	}
	if path == u.basePath {
		return Sought{}, errNotAShortURL
	}
	return u.seekAt(u.Default(), path)
}

func (u ShortURLs) notOurs() error {
	where := u.base.host
	if u.base.port != "" {
		where += ":" + u.base.port
	}
	where += u.basePath
	if len(u.domains.List) > 0 {
		where += ", or at another of this service's short domains"
	}
	return invalid("link-not-ours", "link", "is not at %s. If it is another site's, deal with it there. "+
		"If it is an older address of this service, give only its code. A path with a slash needs its host", where)
}

// seekAt gives what a visit to a decoded path looks for. Like a visit, it takes the base path off.
func (u ShortURLs) seekAt(d ShortDomain, visited string) (Sought, error) {
	if rest, found := strings.CutPrefix(visited, u.basePath+"/"); found {
		visited = "/" + rest
	}
	path, _, ok := ParseVisitPath(visited)
	if !ok {
		return Sought{}, errNotAShortURL
	}
	return d.Seek(path), nil
}
