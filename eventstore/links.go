package eventstore

import "linkledger/domain"

// IssuedLink gives the link whose first event this is, if it is one.
func (r Record) IssuedLink() (domain.Code, bool) {
	code, isLink := r.Stream.Link()
	return code, isLink && r.Revision == 0
}

// A LinkCursor is where a list of links goes on. A store uses whichever field suits it.
type LinkCursor struct {
	Code     domain.Code
	Position Position
}

// A LinkPage is a part of the list of links. It may be empty and yet not be the last.
type LinkPage struct {
	Codes  []domain.Code
	Next   LinkCursor
	IsLast bool
}

// LinkPageOf gives the links that begin among the records of one ReadAll. It is for a store with no index of streams.
func LinkPageOf(records []Record, limit int) LinkPage {
	page := LinkPage{IsLast: len(records) < limit}
	for _, record := range records {
		if code, issues := record.IssuedLink(); issues {
			page.Codes = append(page.Codes, code)
		}
		page.Next.Position = record.Position
	}
	return page
}
