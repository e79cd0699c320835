package console

import (
	"strings"

	"linkledger/domain"
)

// linkName gives what people call a link: its short URL with no scheme or, for a plain path of the default short
// domain, that path alone. Text that is no code, as in a refused row of an import, comes back as it is.
func (s *server) linkName(code domain.Code) string {
	if _, isCode := domain.ParseCode(string(code)); !isCode || string(code.Path()) == string(code) {
		return string(code)
	}
	return s.Queries.ShortLabel(code)
}

// shortPrefix gives what comes before a link's path in its short URL, with no scheme.
func (s *server) shortPrefix(code domain.Code) string {
	return strings.TrimSuffix(s.Queries.ShortLabel(code), string(code.Path()))
}

// fileName gives the start of the name of a file that is about a link.
func (s *server) fileName(code domain.Code) string {
	return strings.NewReplacer("/", "-", ":", "-").Replace(s.linkName(code))
}

// noticeHeading gives a notice's heading, with the link's name in place of its code.
func (s *server) noticeHeading(told domain.Notice) string {
	return strings.Replace(told.Heading(), string(told.Code), s.linkName(told.Code), 1)
}
