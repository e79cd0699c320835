package dashboard

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"linkledger/domain"
)

// A Row is a link as the tables hold it: the whole state, and the columns that queries filter on.
// Times are Unix microseconds, with 0 for none.
type Row struct {
	Code      domain.Code
	Owner     domain.OwnerID
	CreatedAt int64
	// Standing is the status with expiry left out, since that depends on when one asks.
	Standing domain.Status
	// ExpiresAt is set only when the expiry can decide the status.
	ExpiresAt int64
	// ExpiryDue is an expiry that the history does not show yet.
	ExpiryDue int64
	// DeletedAt is set only when the status is deleted, and the link has no hold.
	DeletedAt int64
	// Target is a hash of what makes links interchangeable: see targetOf.
	Target int64
	// Tags has a line break before, between and after the tags.
	Tags string
	// Search is the text that searches look in, as foldForSearch gives it.
	Search string
	State  string
	// Domain is the destination's host with its labels reversed, so that a domain and its subdomains are one range.
	Domain string
	// Custom is 1 for an alias.
	Custom int64
	// Lengthy is 1 if Search is longer than maxIndexedBytes.
	Lengthy int64
	// Address is a hash of the destination alone.
	Address int64
	// IssuedAt is the time of the link's first event. It is set only in a new row, and never replaced.
	IssuedAt int64
	// StartsAt is set only when the start can decide the status.
	StartsAt int64
	// RetainedFrom is ExpiresAt, unless a fallback or a hold keeps the link from being purged for its age.
	RetainedFrom int64
	ShortDomain  domain.ShortDomainName
	// Branches is 1 if the link has other destinations than its URL.
	Branches int64
	// ExternalID is concealed, if the tables are sealed.
	ExternalID string
}

// maxIndexedBytes is the longest text whose words are indexed. Indexing costs time for every byte, so a batch of the
// longest links would outlast its time limit and never be applied. A search reads the longer texts instead: only those
// of its owner, if it has one.
const maxIndexedBytes = 1024

// UpsertClause ends a statement that inserts Rows, so that it replaces those already there.
const UpsertClause = ` ON CONFLICT (code) DO UPDATE SET standing = excluded.standing, expires_at = excluded.expires_at,
	expiry_due = excluded.expiry_due, deleted_at = excluded.deleted_at, target = excluded.target,
	tags = excluded.tags, search = excluded.search, state = excluded.state, domain = excluded.domain,
	lengthy = excluded.lengthy, address = excluded.address, owner = excluded.owner,
	starts_at = excluded.starts_at, retained_from = excluded.retained_from, branches = excluded.branches,
	external_id = excluded.external_id`

func (t *Tables) rowOf(link domain.Link) (Row, error) {
	state, err := t.sealer.MarshalLink(link)
	row := Row{
		Code: link.Code, Owner: link.Owner, CreatedAt: link.CreatedAt.UnixMicro(), Standing: link.Standing(),
		Target:      t.targetOf(link.Owner, link.Code.ShortDomain(), link.IsPlain(), link.URL),
		ShortDomain: link.Code.ShortDomain(), Tags: tagText(link.Tags), State: string(state),
		Domain: reversed(link.URL.Host()), Address: t.addressOf(link.URL),
		ExternalID: t.sealer.Conceal(string(link.ExternalID)),
	}
	if link.Custom {
		row.Custom = 1
	}
	if len(otherDestinations(link)) > 0 {
		row.Branches = 1
	}
	if !link.StartsAt.IsZero() && domain.StatusScheduled.Outranks(row.Standing) {
		row.StartsAt = max(1, link.StartsAt.UnixMicro())
	}
	row.Search = t.searchText(link)
	if len(row.Search) > maxIndexedBytes {
		row.Lengthy = 1
	}
	isHeld := len(link.Holds) > 0
	if row.Standing == domain.StatusDeleted && !isHeld {
		row.DeletedAt = link.DeletedAt.UnixMicro()
	}
	if !link.ExpiresAt.IsZero() && !link.Purged {
		// An imported expiry may be before 1970, and must not pass for none.
		expiry := max(1, link.ExpiresAt.UnixMicro())
		if domain.StatusExpired.Outranks(row.Standing) {
			row.ExpiresAt = expiry
		}
		if !link.ExpiryRecorded {
			row.ExpiryDue = expiry
		}
	}
	if link.FallbackURL == "" && !isHeld {
		row.RetainedFrom = row.ExpiresAt
	}
	return row, err
}

func tagText(tags []domain.Tag) string {
	var text strings.Builder
	text.WriteByte('\n')
	for _, tag := range tags {
		text.WriteString(string(tag) + "\n")
	}
	return text.String()
}

// reversed turns a.example.org into "org.example.a.". PostgreSQL cannot index a text of any length, so a host that is
// too long for DNS is cut. What is left still begins with every domain that covers it.
func reversed(host string) string {
	labels := strings.Split(host, ".")
	slices.Reverse(labels)
	text := strings.Join(labels, ".") + "."
	return text[:min(len(text), domain.MaxHostBytes+len("."))]
}

// targetOf hashes what a link must share with a new one to be reused in its place.
func (t *Tables) targetOf(owner domain.OwnerID, on domain.ShortDomainName, isPlain bool, url domain.Destination) int64 {
	return t.hashOf(string(owner) + " " + string(on) + " " + strconv.FormatBool(isPlain) + " " + string(url))
}

// hashOf depends on the key if the tables are sealed, so that a guess at a destination cannot be checked.
func (t *Tables) hashOf(text string) int64 {
	sum := t.sealer.Hash(text)
	return int64(binary.BigEndian.Uint64(sum[:]) >> 1)
}
