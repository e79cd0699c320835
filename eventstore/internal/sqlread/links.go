package sqlread

import "linkledger/eventstore"

// LinksQuery gives the names of streams that follow one, from the index alone.
const LinksQuery = "SELECT stream FROM events " +
	"WHERE stream > $1 AND stream < $2 AND revision = 0 ORDER BY stream LIMIT $3"

// LinksArguments gives the arguments of LinksQuery.
func LinksArguments(after eventstore.LinkCursor, limit int) []any {
	// This is the last character of Unicode, which no code begins with.
	const pastEveryCode = "\U0010FFFF"
	return []any{string(eventstore.LinkStream(after.Code)), string(eventstore.LinkStream(pastEveryCode)), limit}
}

// LinkPageOf takes what LinksQuery gave.
func LinkPageOf(streams []string, limit int) eventstore.LinkPage {
	page := eventstore.LinkPage{IsLast: len(streams) < limit}
	for _, stream := range streams {
		code, _ := eventstore.Stream(stream).Link()
		page.Codes = append(page.Codes, code)
		page.Next.Code = code
	}
	return page
}
