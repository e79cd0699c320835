package mail

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/internal/sidetable"
)

const (
	day = 24 * time.Hour

	historyPrefix = "mailed/"
	historyEnd    = historyPrefix + "z"
	// historyLength is the longest period of any limit.
	historyLength = 30 * day
)

// A limit is the most mails that one recipient is sent in any period of some length.
type limit struct {
	mails  int
	period time.Duration
}

// An admin gave an owner's address. Anyone may have typed a reporter's, so it is sent far less.
var (
	ownerLimits    = []limit{{20, time.Hour}}
	reporterLimits = []limit{{3, day}, {10, historyLength}}
)

// An allowance is a recipient's limits, and the times of the mails that count against them, oldest first.
type allowance struct {
	key    string
	limits []limit
	sent   []time.Time
}

// loadAllowance counts an owner's mail by account, and a reporter's by mailbox, however its address is spelt.
func (c Config) loadAllowance(ctx context.Context, l *letter, to domain.EmailAddress) (allowance, error) {
	a := allowance{key: historyPrefix + c.digest("owner "+string(l.Owner)), limits: ownerLimits}
	if l.Owner == "" {
		a = allowance{key: historyPrefix + c.digest("mailbox "+to.Mailbox()), limits: reporterLimits}
	}
	stored, err := c.Side.Get(ctx, a.key)
	a.sent = parseHistory(stored)
	return a, err
}

// parseHistory gives no times for a row that is missing or damaged.
func parseHistory(stored string) []time.Time {
	var sent []time.Time
	if json.Unmarshal([]byte(stored), &sent) != nil {
		return nil
	}
	return sent
}

// next gives the earliest time at which another mail may be sent.
func (a allowance) next() time.Time {
	var earliest time.Time
	for _, l := range a.limits {
		if len(a.sent) < l.mails {
			continue
		}
		if freed := a.sent[len(a.sent)-l.mails].Add(l.period); freed.After(earliest) {
			earliest = freed
		}
	}
	return earliest
}

// spent gives the row that counts one more mail. The last limit is the one that looks furthest back.
func (a allowance) spent(now time.Time) (sidetable.Row, error) {
	sent := append(slices.Clip(a.sent), now)
	needed := a.limits[len(a.limits)-1].mails
	text, err := json.Marshal(sent[max(0, len(sent)-needed):])
	return sidetable.Row{Key: a.key, Value: string(text)}, err
}

// ForgetOldMail deletes the histories that no limit looks at any more.
func (s *Sender) ForgetOldMail(ctx context.Context) error {
	for after := historyPrefix; ; {
		rows, err := s.Side.Between(ctx, after, historyEnd, outboxPage)
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			sent := parseHistory(row.Value)
			if len(sent) > 0 && s.Now().Sub(sent[len(sent)-1]) < historyLength {
				continue
			}
			if _, err := s.Side.Swap(ctx, row.Key, row.Value, ""); err != nil {
				return err
			}
		}
		after = rows[len(rows)-1].Key
	}
}
