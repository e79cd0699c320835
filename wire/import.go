package wire

import (
	"net/http"
	"time"

	"linkledger/domain"
)

// Import is the body of POST /bulk/imports. The answer is Results of ImportResult.
type Import struct {
	Links []ImportLink `json:"links"`
	ImportOptions
}

// ImportOptions hold for every link of an import.
type ImportOptions struct {
	Reason string `json:"reason"`
	// DryRun judges each link as if it were the only one and there were no quota, and records nothing.
	DryRun bool `json:"dryRun"`
	// Owner gets the links, if that is not the caller: a team of the caller's or, for an admin, anyone.
	Owner domain.OwnerID `json:"owner,omitempty"`
}

// An ImportLink is a link as it stood in another shortener.
type ImportLink struct {
	// Code is empty to have one made. Occurrence then tells apart rows with the same URL:
	// it counts those before this one, so that a repeated import finds the same links.
	Code       string    `json:"code,omitempty"`
	Occurrence int       `json:"occurrence,omitempty"`
	URL        string    `json:"url,omitempty"`
	Title      string    `json:"title,omitempty"`
	Tags       []string  `json:"tags,omitempty" empty:"unset"`
	CreatedAt  time.Time `json:"createdAt,omitzero" empty:"unset"`
	ExpiresAt  time.Time `json:"expiresAt,omitzero" empty:"unset"`
	Clicks     int64     `json:"importedClicks,omitempty" empty:"unset"`
	Permanent  bool      `json:"permanent,omitempty" empty:"unset"`
	Disabled   bool      `json:"disabled,omitempty"`
	// Protected means that it had a password. No file holds one that can be used, so it arrives disabled.
	Protected bool `json:"protected,omitempty"`
	Deleted   bool `json:"deleted,omitempty"`
	Purged    bool `json:"purged,omitempty"`
	// Owner, unless empty, gets this link in place of the import's owner.
	Owner domain.OwnerID `json:"owner,omitempty"`
	// Restrictions are names of domain.Restriction. With any, it arrives disabled too.
	Restrictions []string `json:"restrictions,omitempty"`
	// Blocks are kept only if the caller may moderate. For anyone else, a link that has any arrives disabled.
	Blocks []ImportBlock `json:"blocks,omitempty"`

	// Path is given in place of Code for a path that must be taken as it stands, even if it looks like NAME~PATH.
	Path string `json:"path,omitempty"`
	// ShortDomain is the name or a host of one that must exist. Host is that of the old short URL, which picks the
	// short domain if it is registered, and otherwise means the default one.
	ShortDomain string `json:"shortDomain,omitempty"`
	Host        string `json:"host,omitempty"`
	Behaviour
	// VisitsTaken are those of MaxVisits that have been used.
	VisitsTaken int `json:"visitsTaken,omitempty"`

	ExternalID string `json:"externalId,omitempty"`
}

// An ImportBlock is one reason for which a link was banned.
type ImportBlock struct {
	Reason string `json:"reason"`
	Ground string `json:"ground"`
	// Unverified keeps the reason and the ground from visitors.
	Unverified bool `json:"unverified,omitempty"`
}

// An ImportResult is the outcome of one ImportLink. Its status is 201 for a new link, and 200 for one that existed.
type ImportResult struct {
	Status   int                `json:"status"`
	Code     domain.Code        `json:"code,omitempty"`
	ShortURL string             `json:"shortUrl,omitempty"`
	URL      domain.Destination `json:"url,omitempty"`
	// Notice says how a new link differs from what was sent.
	Notice  string   `json:"notice,omitempty"`
	Problem *Problem `json:"problem,omitempty"`
}

// NewImportResult gives the outcome of a link that was not refused.
func NewImportResult(code domain.Code, url domain.Destination, existed bool, shortURL string) ImportResult {
	result := ImportResult{Status: http.StatusCreated, Code: code, ShortURL: shortURL, URL: url}
	if existed {
		result.Status = http.StatusOK
	}
	return result
}
