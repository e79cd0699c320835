package mail

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/reactions"
	"linkledger/internal/sidetable"
)

// maxAge keeps mail that is switched on again, long after it was switched off, from telling of all that time.
const maxAge = 7 * day

// A Collector is the projections.Model that fills the outbox. It commits letters and its cursor together, so no crash
// and no second worker can lose or repeat one.
type Collector struct {
	*reactions.Reactor
	config Config
}

// NewCollector makes a Collector.
func NewCollector(config Config) *Collector {
	start := func(context.Context) (eventstore.Bookmark, error) { return config.Start, nil }
	// The reactor only keeps the cursor, since Apply is the collector's own.
	reactor := reactions.NewReactor(config.Side, "mail", config.Ledger.Epoch, start, 0, nil)
	return &Collector{Reactor: reactor, config: config}
}

// Apply queues one letter for each recipient that the records concern, however many of them do.
func (c *Collector) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	toOwners, err := c.ownersLetters(ctx, records)
	if err != nil {
		return err
	}
	toReporters, err := c.reportersLetters(ctx, records)
	if err != nil {
		return err
	}
	now := c.config.Now()
	var rows []sidetable.Row
	for _, queued := range slices.Concat(toOwners, toReporters) {
		queued.QueuedAt = now
		queued.DueAt = now
		row, err := queued.row()
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	return c.Commit(ctx, from, records[len(records)-1].Bookmark(), rows)
}

func (c *Collector) isNews(at time.Time) bool { return c.config.Now().Sub(at) < maxAge }

func (c *Collector) ownersLetters(ctx context.Context, records []eventstore.Record) ([]letter, error) {
	var letters []letter
	var codes []domain.Code
	for _, record := range records {
		notice, found, err := eventstore.DecodeNotice(record)
		if err != nil {
			return nil, err
		}
		if found && c.isNews(notice.At) {
			letters = append(letters, letter{ID: record.ID, Notices: []domain.Notice{notice}})
			codes = append(codes, notice.Code)
		}
	}
	if len(letters) == 0 {
		return nil, nil
	}
	owners, err := c.ownersOf(ctx, codes)
	if err != nil {
		return nil, err
	}
	var addressed []letter
	recipients := map[domain.OwnerID][]domain.AccountID{}
	for i, code := range codes {
		owner := owners[code]
		if _, known := recipients[owner]; !known {
			if recipients[owner], err = c.recipientsFor(ctx, owner); err != nil {
				return nil, err
			}
		}
		for _, account := range recipients[owner] {
			id := uuid.NewSHA1(letters[i].ID, []byte(account))
			addressed = append(addressed, letter{ID: id, Owner: account, Notices: letters[i].Notices})
		}
	}
	return c.withAddresses(ctx, byRecipient(addressed))
}

// recipientsFor gives an account itself, a team's managers, and nobody for an anonymous link.
func (c *Collector) recipientsFor(ctx context.Context, owner domain.OwnerID) ([]domain.AccountID, error) {
	if team, isTeam := owner.Team(); isTeam {
		return c.config.Owners.Managers(ctx, team)
	}
	if account, isAccount := owner.Account(); isAccount {
		return []domain.AccountID{account}, nil
	}
	return nil, nil
}

// ownersOf asks the dashboard, since reading the log for each link of a sweep would delay the notices behind it.
// It reads the log for whatever the dashboard cannot say.
func (c *Collector) ownersOf(ctx context.Context, codes []domain.Code) (map[domain.Code]domain.OwnerID, error) {
	owners, err := c.config.Owners.Owners(ctx, codes)
	if err != nil {
		owners = map[domain.Code]domain.OwnerID{}
	}
	for _, code := range codes {
		if owners[code] != "" {
			continue
		}
		link, err := eventstore.LoadLink(ctx, c.config.Log, code)
		if err != nil {
			return nil, err
		}
		owners[code] = link.Owner
	}
	return owners, nil
}

// withAddresses leaves out the letters of owners who have no e-mail address.
func (c *Collector) withAddresses(ctx context.Context, letters []letter) ([]letter, error) {
	ids := make([]domain.AccountID, len(letters))
	for i := range letters {
		ids[i] = letters[i].Owner
	}
	addresses, err := c.config.Side.Emails(ctx, ids)
	return slices.DeleteFunc(letters, func(l letter) bool { return addresses[l.Owner] == "" }), err
}

func (c *Collector) reportersLetters(ctx context.Context, records []eventstore.Record) ([]letter, error) {
	var letters []letter
	for _, record := range records {
		id, isReport := record.Stream.Report()
		if !isReport || record.Type != (domain.ReportDecided{}).Type() {
			continue
		}
		event, err := eventstore.Decode(record)
		if err != nil {
			return nil, err
		}
		address, err := c.config.reporterAddress(ctx, id)
		if err != nil {
			return nil, err
		}
		if decided, ok := event.Body.(domain.ReportDecided); ok && address != "" && c.isNews(event.Time) {
			letters = append(letters, letter{
				ID:       record.ID,
				Reporter: c.config.digest(string(address)),
				Outcomes: []outcome{{Report: id, Status: decided.Outcome}},
			})
		}
	}
	return byRecipient(letters), nil
}
