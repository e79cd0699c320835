package wire

import "linkledger/domain"

// ProblemTypePrefix is followed by a domain.Cause in the Type of a Problem.
const ProblemTypePrefix = "urn:linkledger:problem:"

// A Problem is an error as a client sees it, in the form of RFC 9457.
type Problem struct {
	Type        string        `json:"type"`
	Title       string        `json:"title"`
	Status      int           `json:"status"`
	Detail      string        `json:"detail"`
	Field       string        `json:"field,omitempty"`
	Suggestions []domain.Path `json:"suggestions,omitempty"`
	// RetryAfter repeats the header of a 429, for an item of a bulk request, which has no headers.
	RetryAfter int `json:"retryAfter,omitempty"`
}

func (p *Problem) Error() string { return p.Detail }
