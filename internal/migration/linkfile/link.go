// Package linkfile reads files of links, as other shorteners and spreadsheets write them, and writes our own.
// It judges only what a file says. Whether a code or a destination is acceptable is for the server.
package linkfile

import (
	"time"

	"linkledger/domain"
)

// A Link is what a file says of one link.
type Link struct {
	// Code is exactly as the file has it, or empty if it has none.
	Code string
	// URL is empty only if the link is purged.
	URL                  string
	Title                string
	Tags                 []string
	CreatedAt, ExpiresAt time.Time
	// Clicks is the total so far.
	Clicks                               int64
	Permanent, Disabled, Deleted, Purged bool
	// Protected means that it had a password.
	Protected    bool
	Restrictions []domain.Restriction
	Blocks       []Block
	// Owner is as the file has it, or empty. It need not be an account here.
	Owner string
}

// switchedOff reports whether a state, rather than a time, closes the link.
func (l Link) switchedOff() bool {
	return l.Disabled || l.Deleted || l.Purged || l.Protected || len(l.Restrictions) > 0 || len(l.Blocks) > 0
}

// Redirects reports whether the link should redirect once it is imported.
func (l Link) Redirects() bool {
	return !l.switchedOff() && (l.ExpiresAt.IsZero() || l.ExpiresAt.After(time.Now()))
}

// A Block is one reason for which a link was banned.
type Block struct {
	Reason string `json:"reason"`
	// Ground is law, policy or empty.
	Ground string `json:"ground,omitempty"`
}

// A Row is one link of a file, or the reason why it cannot be read.
type Row struct {
	Link
	// Line is where it begins, counted from 1.
	Line int
	// Earlier counts the rows before it that have its code and are not refused or, if it has none, that have its URL
	// and no code.
	Earlier int
	// Refusal, unless empty, says what is wrong with the row, and which flag settles it if one does.
	Refusal string
}
