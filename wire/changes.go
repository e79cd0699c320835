package wire

import "linkledger/domain"

// Changes answers GET /changes.
type Changes struct {
	Items []Change `json:"items"`
	// Cursor is the next request's "after". It is never empty.
	Cursor string `json:"cursor"`
	// HasMore means that the next request need not wait.
	HasMore bool `json:"hasMore"`
}

// A Change is one of a link's events.
type Change struct {
	Entry
	Code domain.Code `json:"code"`
	// Link is as it is now. It is null if it is no longer among the links that are followed.
	Link *Link `json:"link"`
}
