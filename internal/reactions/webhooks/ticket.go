package webhooks

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/internal/sidetable"
)

// A ticket says that a webhook has something to send, and when. Lanes read only tickets, so an idle webhook costs
// nothing.
type ticket struct {
	Webhook domain.WebhookID `json:"webhook"`
	// Sponsor is the account whose share of the lane it uses.
	Sponsor domain.AccountID `json:"sponsor"`
	Health  health           `json:"health,omitempty"`
	Issued  time.Time        `json:"issued"`
	Wait    time.Duration    `json:"wait,omitempty"`
	// Nonce differs each time that work is added, so that a turn which did not see that work cannot end the ticket.
	Nonce string `json:"nonce,omitempty"`
}

func ticketPrefix(kind laneKind) string { return "webhook/ticket/" + kind.name + "/" }

func ticketKey(id domain.WebhookID) string {
	if id.Owner() == domain.WholeService {
		return ticketPrefix(serviceLane) + digest(id)
	}
	return ticketPrefix(ownersLane) + digest(id)
}

// isDue takes the distance in time either way, since the ticket may come from a clock that ran ahead.
func (t ticket) isDue(now time.Time) bool { return now.Sub(t.Issued).Abs() >= t.Wait }

func (t ticket) dueAt() time.Time { return t.Issued.Add(t.Wait) }

// woken gives the row that gets a webhook a turn. One that is already waiting for its turn keeps its place.
func (s *Service) woken(ctx context.Context, id domain.WebhookID, sponsor domain.AccountID) (sidetable.Row, error) {
	held, stored, err := load[ticket](ctx, s.store, ticketKey(id))
	if err != nil {
		return sidetable.Row{}, err
	}
	progress, err := s.store.progress(ctx, id)
	if err != nil {
		return sidetable.Row{}, err
	}
	fresh := ticket{Webhook: id, Sponsor: sponsor, Health: healthOf(progress), Issued: s.Now(), Nonce: rand.Text()}
	if stored != "" && held.dueAt().Before(fresh.Issued) {
		fresh.Issued = held.dueAt()
	}
	return rowOf(ticketKey(id), fresh)
}

// dueTickets gives a lane's tickets whose time has come, the longest waiting first.
func (s store) dueTickets(ctx context.Context, kind laneKind, now time.Time) ([]ticket, error) {
	const pageSize = 500
	var due []ticket
	for after := ticketPrefix(kind); ; {
		rows, err := s.table.Between(ctx, after, ticketPrefix(kind)+keyEnd, pageSize)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			found, err := valueOf[ticket](row)
			if err != nil {
				return nil, err
			}
			if found.isDue(now) {
				due = append(due, found)
			}
			after = row.Key
		}
		if len(rows) < pageSize {
			slices.SortFunc(due, func(a, b ticket) int { return a.dueAt().Compare(b.dueAt()) })
			return due, nil
		}
	}
}
