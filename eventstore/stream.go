package eventstore

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"linkledger/domain"
)

// A Stream is the name of one thing's events: a category, a hyphen, and the thing's own name.
type Stream string

// The streams of the log itself.
const (
	EpochStream       Stream = "ledger-epoch"
	RuleStream        Stream = "ledger-rules"
	ShortDomainStream Stream = "ledger-domains"
	WebhookStream     Stream = "ledger-webhooks"
	DeliveryStream    Stream = "ledger-deliveries"
	AuditStream       Stream = "ledger-audit"
	SigningKeyStream  Stream = "ledger-keys"
	ErasureStream     Stream = "ledger-erasures"
	EncryptionStream  Stream = "ledger-encryption"
	IDStream          Stream = "ledger-ids"
)

const (
	linkPrefix    = "link-"
	accountPrefix = "account-"
	requestPrefix = "request-"
	reportPrefix  = "report-"
	sweepPrefix   = "sweep-"
	// New kinds of stream go under ledgerPrefix, since any other name may be another program's in a shared store.
	ledgerPrefix = "ledger-"
	casePrefix   = ledgerPrefix + "case-"
	visitPrefix  = ledgerPrefix + "visits-"
	teamPrefix   = ledgerPrefix + "team-"
	// webhookPrefix is for owners' webhooks. Those of the whole service are in WebhookStream.
	webhookPrefix = ledgerPrefix + "webhooks-"
)

// StreamPrefixes gives the beginnings of all our stream names, for a store that holds others too.
func StreamPrefixes() []string {
	return []string{linkPrefix, accountPrefix, requestPrefix, reportPrefix, sweepPrefix, ledgerPrefix}
}

// LinkStream names a link's stream.
func LinkStream(code domain.Code) Stream { return Stream(linkPrefix + code) }

// AccountStream names an account's stream.
func AccountStream(id domain.AccountID) Stream { return Stream(accountPrefix + id) }

// TeamStream names a team's stream.
func TeamStream(id domain.TeamID) Stream { return Stream(teamPrefix + id) }

// OwnerStream names the stream of an account or a team.
func OwnerStream(id domain.OwnerID) Stream {
	if team, isTeam := id.Team(); isTeam {
		return TeamStream(team)
	}
	return AccountStream(domain.AccountID(id))
}

// WebhookStreamOf names the stream of an owner's webhooks, or of those of the whole service.
func WebhookStreamOf(owner domain.OwnerID) Stream {
	if owner == domain.WholeService {
		return WebhookStream
	}
	return Stream(webhookPrefix + owner)
}

// ReportStream names a report's stream.
func ReportStream(id domain.ReportID) Stream { return Stream(reportPrefix + id) }

// CaseStream names the stream of the decisions on a link's reports.
func CaseStream(code domain.Code) Stream { return Stream(casePrefix + code) }

// VisitStream names the stream of the visits that a link's limit has let through.
func VisitStream(code domain.Code) Stream { return Stream(visitPrefix + code) }

// SweepStream names a sweep's stream.
func SweepStream(id domain.SweepID) Stream { return Stream(sweepPrefix + id) }

// SessionStream names a console session's stream, which exists only once it has ended.
func SessionStream(id domain.SessionID) Stream { return Stream(ledgerPrefix + "session-" + id) }

// RequestStream names the stream of one account's idempotency key.
func RequestStream(account domain.AccountID, key string) Stream {
	sum := sha256.Sum256([]byte(string(account) + "\n" + key))
	return Stream(requestPrefix + hex.EncodeToString(sum[:]))
}

// Ours reports whether the stream belongs to the log.
func (s Stream) Ours() bool {
	for _, prefix := range StreamPrefixes() {
		if strings.HasPrefix(string(s), prefix) {
			return true
		}
	}
	return false
}

// Link gives the link whose stream this is.
func (s Stream) Link() (domain.Code, bool) {
	code, ok := strings.CutPrefix(string(s), linkPrefix)
	return domain.Code(code), ok
}

// Account gives the account whose stream this is.
func (s Stream) Account() (domain.AccountID, bool) {
	id, ok := strings.CutPrefix(string(s), accountPrefix)
	return domain.AccountID(id), ok
}

// Team gives the team whose stream this is.
func (s Stream) Team() (domain.TeamID, bool) {
	id, ok := strings.CutPrefix(string(s), teamPrefix)
	return domain.TeamID(id), ok
}

// Webhooks gives the owner whose stream of webhooks this is.
func (s Stream) Webhooks() (domain.OwnerID, bool) {
	if s == WebhookStream {
		return domain.WholeService, true
	}
	owner, ok := strings.CutPrefix(string(s), webhookPrefix)
	return domain.OwnerID(owner), ok
}

// Report gives the report whose stream this is.
func (s Stream) Report() (domain.ReportID, bool) {
	id, ok := strings.CutPrefix(string(s), reportPrefix)
	return domain.ReportID(id), ok
}

// Case gives the link whose case's stream this is.
func (s Stream) Case() (domain.Code, bool) {
	code, ok := strings.CutPrefix(string(s), casePrefix)
	return domain.Code(code), ok
}

// Visits gives the link whose stream of visits this is.
func (s Stream) Visits() (domain.Code, bool) {
	code, ok := strings.CutPrefix(string(s), visitPrefix)
	return domain.Code(code), ok
}

// Sweep gives the sweep whose stream this is.
func (s Stream) Sweep() (domain.SweepID, bool) {
	id, ok := strings.CutPrefix(string(s), sweepPrefix)
	return domain.SweepID(id), ok
}

// ErasedStream names the stream to which an erasure is to be appended.
func ErasedStream(begun domain.ErasureBegun) Stream {
	if begun.ReportID != "" {
		return ReportStream(begun.ReportID)
	}
	return LinkStream(begun.Code)
}
