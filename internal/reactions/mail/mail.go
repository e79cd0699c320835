// Package mail sends notices to owners, and outcomes to reporters, by SMTP.
//
// It has two halves, with an outbox in the side table between them. The collector follows the log and fills the
// outbox. The sender empties it, and joins all that waits for one recipient into one mail. So a recipient who cannot be
// reached holds up neither the log nor anyone else.
package mail

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
)

const storeTimeout = 10 * time.Second

// Owners finds the owners of many links at once. It may lack the newest links.
type Owners interface {
	Owners(ctx context.Context, codes []domain.Code) (map[domain.Code]domain.OwnerID, error)
	// Managers are those who hear of a team's links.
	Managers(ctx context.Context, team domain.TeamID) ([]domain.AccountID, error)
}

// Config is what both halves need.
type Config struct {
	Log    eventstore.Reader
	Side   *sidetable.Table
	Owners Owners
	Ledger domain.LogStarted
	// Start is where the collector begins if mail has never been on.
	Start    eventstore.Bookmark
	Server   Server
	Receipts domain.Receipts
	// BaseURL and ConsoleURL have no final slash.
	BaseURL, ConsoleURL string
	// ShortURL gives a link's short URL, or nothing if its short domain cannot be found.
	ShortURL func(domain.Code) string
	// Contact is how to reach the operator. It may be empty.
	Contact string
	Logger  *slog.Logger
	Now     func() time.Time
}

// digest stands for a recipient in the side table, so that erasing an address leaves no copy of it.
func (c Config) digest(recipient string) string {
	mac := hmac.New(sha256.New, []byte(c.Ledger.PermutationKey))
	mac.Write([]byte("mail " + recipient))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// failureKey holds why the SMTP server cannot be used, while it cannot.
func (c Config) failureKey() string { return "failure/mail/" + string(c.Ledger.Epoch) }

func (c Config) paused(ctx context.Context) (bool, error) {
	deliveries, err := eventstore.Load[domain.Deliveries](ctx, c.Log, eventstore.DeliveryStream)
	return deliveries.Paused(), err
}

// reporterAddress gives the e-mail address that a report's contact holds now, or "".
func (c Config) reporterAddress(ctx context.Context, id domain.ReportID) (domain.EmailAddress, error) {
	contact, err := c.Side.Contact(ctx, id)
	address, _ := contact.EmailAddress()
	return address, err
}
