package wire

import (
	"reflect"
	"time"

	"linkledger/domain"
)

// CreateLink asks for one link.
//
// The hash stored for its idempotency key is of this struct's JSON. So never reorder or retag these fields, and
// omit a new one when it is zero.
type CreateLink struct {
	URL           string    `json:"url"`
	Alias         string    `json:"alias,omitempty"`
	ExpiresAt     time.Time `json:"expiresAt,omitzero" empty:"unset"`
	Permanent     bool      `json:"permanent,omitempty" empty:"unset"`
	Title         string    `json:"title,omitempty"`
	Tags          []string  `json:"tags,omitempty" empty:"unset"`
	ReuseExisting bool      `json:"reuseExisting,omitempty" empty:"unset"`
	Reason        string    `json:"reason,omitempty"`
	// Owner is the ID of a team of the caller's, or empty for the caller.
	Owner string `json:"owner,omitempty"`

	// ShortDomain is the name or a host of one, or empty for the default.
	ShortDomain string `json:"shortDomain,omitempty"`
	// Password is kept out of that hash.
	Password string `json:"password,omitempty"`
	Behaviour
	ExternalID string `json:"externalId,omitempty"`
	// IdempotencyKey is sent as a header, or as the Key of a BulkLink.
	IdempotencyKey string `json:"-"`
}

// Shorten is the body of POST /links.
type Shorten struct {
	CreateLink
	// Challenge is a solved Challenge, in a request that has no API key.
	Challenge string `json:"challenge,omitempty"`
}

// A Challenge is a proof of work to do, in ALTCHA's format. It answers GET /challenge.
type Challenge struct {
	Algorithm string `json:"algorithm"`
	Challenge string `json:"challenge"`
	MaxNumber int64  `json:"maxNumber"`
	Salt      string `json:"salt"`
	Signature string `json:"signature"`
}

// Transfer is the body of POST /links/{code}/transfer, and of POST /accounts/{id}/transfer.
type Transfer struct {
	To     string `json:"to"`
	Reason string `json:"reason"`
}

// A BulkLink is one of the "links" in the body of POST /bulk/links. The answer is Results of BulkResult.
type BulkLink struct {
	CreateLink
	Key string `json:"idempotencyKey,omitempty"`
}

// EditLinks is the body of PATCH /bulk/links. The answer is Results of BulkResult.
type EditLinks struct {
	Codes      []string            `json:"codes"`
	AddTags    []string            `json:"addTags,omitempty"`
	RemoveTags []string            `json:"removeTags,omitempty"`
	ExpiresAt  Optional[time.Time] `json:"expiresAt,omitzero"`
	Disabled   *bool               `json:"disabled,omitempty"`
	Reason     string              `json:"reason"`
}

// A BulkResult is the outcome of one BulkLink, or of one code of EditLinks: a link or a problem.
type BulkResult struct {
	Status  int      `json:"status"`
	Link    *Link    `json:"link,omitempty"`
	Problem *Problem `json:"problem,omitempty"`
}

// EditLink is the body of PATCH /links/{code}.
type EditLink struct {
	LinkChanges
	Reason string `json:"reason"`
}

// LinkChanges are the parts of a link that an edit can change.
type LinkChanges struct {
	URL       Optional[string]    `json:"url,omitzero"`
	ExpiresAt Optional[time.Time] `json:"expiresAt,omitzero"`
	Title     Optional[string]    `json:"title,omitzero"`
	Tags      Optional[[]string]  `json:"tags,omitzero"`

	StartsAt Optional[time.Time] `json:"startsAt,omitzero"`
	// Only null clears these two. A zero or an empty string is more likely a mistake, and would open the link.
	MaxVisits    Optional[*int]     `json:"maxVisits,omitzero"`
	Password     Optional[*string]  `json:"password,omitzero"`
	FallbackURL  Optional[string]   `json:"fallbackUrl,omitzero"`
	Targets      Optional[[]Target] `json:"targets,omitzero"`
	ForwardQuery Optional[bool]     `json:"forwardQuery,omitzero"`
	ExternalID   Optional[string]   `json:"externalId,omitzero"`
}

// IsEmpty reports whether no part is given.
func (c LinkChanges) IsEmpty() bool { return reflect.ValueOf(c).IsZero() }

// A Link is a link as the API shows it.
type Link struct {
	Code        domain.Code            `json:"code"`
	ShortURL    string                 `json:"shortUrl"`
	ShortDomain domain.ShortDomainName `json:"shortDomain"`
	Path        domain.Path            `json:"path"`
	// URL is null once the link is purged, and in a past state if it was erased.
	URL       *domain.Destination `json:"url"`
	Status    domain.Status       `json:"status"`
	Owner     domain.OwnerID      `json:"owner"`
	Title     domain.Title        `json:"title"`
	Tags      []domain.Tag        `json:"tags"`
	Permanent bool                `json:"permanent"`
	CreatedAt time.Time           `json:"createdAt"`
	ExpiresAt *time.Time          `json:"expiresAt"`
	Revision  domain.Revision     `json:"revision"`
	Blocks    []Block             `json:"blocks"`
	// Disabled and DeletedAt are facts that the status may hide.
	Disabled       bool       `json:"disabled"`
	DeletedAt      *time.Time `json:"deletedAt"`
	ImportedClicks int64      `json:"importedClicks"`
	// Held tells only of holds on the link itself. ErasedAt is the time of its latest erasure.
	Held     bool       `json:"held"`
	ErasedAt *time.Time `json:"erasedAt"`
	// Erased means that a destination or a title which is missing here was erased, and not just purged or withheld.
	Erased bool `json:"erased,omitempty"`

	ExternalID   *domain.ExternalID  `json:"externalId"`
	StartsAt     *time.Time          `json:"startsAt"`
	MaxVisits    *int                `json:"maxVisits"`
	HasPassword  bool                `json:"hasPassword"`
	FallbackURL  *domain.Destination `json:"fallbackUrl"`
	Targets      []domain.Target     `json:"targets"`
	ForwardQuery bool                `json:"forwardQuery"`
	// VisitsTaken is given when a link that has a limit is read or listed as it is now.
	VisitsTaken *int `json:"visitsTaken,omitempty"`
	// Visit is given when a link is read for a time or for a visitor.
	Visit *Visit `json:"visit,omitempty"`

	// Clicks is given only in lists.
	Clicks *int64 `json:"clicks,omitempty"`
	// ManageKey is given once, when an anonymous link is made.
	ManageKey domain.APIKey `json:"manageKey,omitempty"`
	// Notice takes its place in the answer to a repeat.
	Notice string `json:"notice,omitempty"`
}

// NewLink shows a link with the status that it has at a time.
func NewLink(link domain.Link, shortURL string, at time.Time) Link {
	return Link{
		Code:           link.Code,
		ShortURL:       shortURL,
		ShortDomain:    link.Code.ShortDomain(),
		Path:           link.Code.Path(),
		URL:            orNull(link.URL),
		Status:         link.Status(at),
		Owner:          link.Owner,
		Title:          link.Title,
		Tags:           orEmpty(link.Tags),
		Permanent:      link.Permanent,
		CreatedAt:      link.CreatedAt,
		ExpiresAt:      orNull(link.ExpiresAt),
		Revision:       link.Revision,
		Blocks:         Map(link.Blocks, newBlock),
		Disabled:       link.Disabled,
		DeletedAt:      orNull(link.DeletedAt),
		ImportedClicks: link.ImportedClicks,
		Held:           len(link.Holds) > 0,
		ErasedAt:       orNull(link.Erasure.At),
		Erased:         link.LostToErasure(),
		ExternalID:     orNull(link.ExternalID),
		StartsAt:       orNull(link.StartsAt),
		MaxVisits:      orNull(link.MaxVisits),
		HasPassword:    link.HasPassword,
		FallbackURL:    orNull(link.FallbackURL),
		Targets:        orEmpty(link.Targets),
		ForwardQuery:   link.ForwardQuery,
	}
}

// A LinkList answers GET /links.
type LinkList struct {
	List[Link]
	ClickTotals TotalsFault `json:"clickTotals,omitempty"`
}

// A TotalsFault says what is wrong with the click totals of a list. It is empty if nothing is.
type TotalsFault string

// The faults of click totals.
const (
	TotalsStale       TotalsFault = "stale"
	TotalsUnavailable TotalsFault = "unavailable"
)

// Resolved answers GET /resolve.
type Resolved struct {
	Code domain.Code `json:"code"`
}

// A TagCount is an item of GET /tags.
type TagCount struct {
	Tag   domain.Tag `json:"tag"`
	Count int        `json:"count"`
}
