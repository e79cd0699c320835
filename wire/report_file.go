package wire

import "linkledger/domain"

// FileReport is the body of POST /reports. The answer is a Receipt.
type FileReport struct {
	// Link is a code or a short URL.
	Link     string `json:"link"`
	Reason   string `json:"reason"`
	Category string `json:"category,omitempty"`
	Contact  string `json:"contact"`
}

// A Receipt is all that a reporter is told.
type Receipt struct {
	ID domain.ReportID `json:"id"`
	// URL is that of the page with the outcome.
	URL string `json:"receiptUrl"`
}
