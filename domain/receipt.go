package domain

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// A ReceiptToken opens the page with one report's outcome. A report's ID would not do, since the link's owner sees it.
type ReceiptToken string

// A Receipt is how a reporter follows their report.
type Receipt struct {
	Token ReceiptToken
	URL   string
}

// Receipts makes and checks receipts. A token is the report's ID and a MAC of it, so nothing is stored, and a token
// lasts as long as the log's secret does: through every backup and restore.
type Receipts struct {
	Secret PermutationKey
	// ConsoleURL has no final slash.
	ConsoleURL string
}

// ErrReceiptNotFound does not tell a wrong token from a missing report.
var ErrReceiptNotFound = &Refusal{
	Kind:    NotFound,
	Cause:   "receipt-not-found",
	Message: "there is no such receipt; check that you have its whole address",
}

// Of gives a report's receipt.
func (r Receipts) Of(id ReportID) Receipt {
	const macBytes = 16
	mac := hmac.New(sha256.New, []byte(r.Secret))
	mac.Write([]byte("receipt " + id))
	token := string(id) + "-" + hex.EncodeToString(mac.Sum(nil)[:macBytes])
	return Receipt{Token: ReceiptToken(token), URL: r.ConsoleURL + "/receipts/" + token}
}

// Report gives the report that a token is for, if the token is genuine.
func (r Receipts) Report(token ReceiptToken) (ReportID, bool) {
	text, _, _ := strings.Cut(string(token), "-")
	id, valid := ParseReportID(text)
	return id, valid && hmac.Equal([]byte(token), []byte(r.Of(id).Token))
}

// ForReporter says what has become of a report. These fixed words are all that its reporter is told.
func (s ReportStatus) ForReporter() string {
	switch s {
	case ReportBlocked:
		return "The link was blocked."
	case ReportDismissed:
		return "A reviewer looked at the report and dismissed it."
	default:
		return "The report is waiting for a reviewer."
	}
}
