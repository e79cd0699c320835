package linkfile

import (
	"time"

	"linkledger/wire"
)

// A Row is one link of a file, or the reason why it cannot be read.
type Row struct {
	// ImportLink has the code exactly as the file does. Its Owner and Occurrence are left for the importer to set.
	wire.ImportLink
	// OldOwner is the owner that the file names, or empty. It need not be an account here.
	OldOwner string
	// Line is where the row begins, counted from 1.
	Line int
	// Earlier counts the rows before this one that have its code and are not refused.
	// For a row with no code, it counts those that have its URL and no code either.
	Earlier int
	// Refusal, unless empty, says what is wrong with the row, and which flag settles it if one does.
	Refusal string
}

// Redirects reports whether the link should redirect once it is imported.
func (r Row) Redirects() bool {
	return !r.closedByState() && (r.ExpiresAt.IsZero() || r.ExpiresAt.After(time.Now()))
}

// closedByState reports whether something other than its expiry stops the link from redirecting.
func (r Row) closedByState() bool {
	return r.Disabled || r.Deleted || r.Purged || r.Protected || len(r.Restrictions) > 0 || len(r.Blocks) > 0
}
