package domain

import (
	"slices"
	"time"
)

// A Link is the state that a link's events add up to. The zero Link was never
// issued. Read models keep it whole, as JSON, and evolve it with the same code.
type Link struct {
	Code      Code        `json:"code"`
	Owner     OwnerID     `json:"owner"`
	URL       Destination `json:"url,omitempty"` // empty once purged
	Custom    bool        `json:"custom,omitempty"`
	Permanent bool        `json:"permanent,omitempty"`
	Title     Title       `json:"title,omitempty"`
	Tags      []Tag       `json:"tags,omitempty"`
	CreatedAt time.Time   `json:"createdAt"`
	// ExternalID is the present owner's.
	ExternalID ExternalID `json:"externalId,omitempty"`
	// ImportedClicks is the total that another shortener had counted.
	ImportedClicks int64 `json:"importedClicks,omitempty"`

	Ties
	Behaviour
	// Password is the hash of the password. It stays out of read models, which know only when it last changed.
	Password          PasswordHash `json:"-"`
	PasswordChangedAt time.Time    `json:"passwordChangedAt,omitzero"`
	// ImportedVisits are those that had been taken under the link's limit before its import.
	ImportedVisits int  `json:"importedVisits,omitempty"`
	Exhausted      bool `json:"exhausted,omitempty"`
	// ManageKey is set for an anonymous link. It stays out of read models.
	ManageKey KeyHash `json:"-"`

	ExpiresAt      time.Time  `json:"expiresAt,omitzero"`
	ExpiryRecorded bool       `json:"expiryRecorded,omitempty"`
	Disabled       bool       `json:"disabled,omitempty"`
	Unscreened     bool       `json:"unscreened,omitempty"` // see LinkDisabled
	DeletedAt      time.Time  `json:"deletedAt,omitzero"`
	Purged         bool       `json:"purged,omitempty"`
	Blocks         []Block    `json:"blocks,omitempty"`
	LiftedBlocks   []BlockID  `json:"liftedBlocks,omitempty"`
	Appeals        []Appeal   `json:"appeals,omitempty"`
	BlockTrail     BlockTrail `json:"-"`
	Holds          Holds      `json:"holds,omitempty"`
	Erasure        Erasure    `json:"erasure,omitzero"`

	// DestinationRevision is that of the last event which set a destination. It stays out of read models.
	DestinationRevision Revision `json:"-"`

	Revision  Revision  `json:"revision"`
	UpdatedAt time.Time `json:"updatedAt"`
}

// Refusals that follow from a link's state.
var (
	ErrLinkNotFound = &Refusal{Kind: NotFound, Cause: "link-not-found", Message: "there is no such link"}
	ErrLinkPurged   = &Refusal{
		Kind:    Conflict,
		Cause:   "link-purged",
		Message: "the link was purged, which cannot be undone",
	}
	ErrLinkBlocked = &Refusal{
		Kind:    Conflict,
		Cause:   "link-blocked",
		Message: "the link is blocked; a reviewer must unblock it first",
	}
	ErrLinkDeleted   = &Refusal{Kind: Conflict, Cause: "link-deleted", Message: "the link is deleted; restore it first"}
	ErrLinkPermanent = &Refusal{
		Kind:    Conflict,
		Cause:   "link-permanent",
		Field:   "url",
		Message: "url of a permanent link cannot be changed",
	}
)

// Exists reports whether the link was ever issued.
func (l Link) Exists() bool { return l.Code != "" }

// Evolve applies a recorded event. It leaves the receiver's slices untouched.
func (l Link) Evolve(fact Fact) Link {
	switch e := fact.Event.(type) {
	case LinkCreated:
		l = Link{
			Code:           e.Code,
			Owner:          e.Owner,
			URL:            e.URL,
			Custom:         e.Custom,
			Permanent:      e.Permanent,
			Title:          e.Title,
			Tags:           e.Tags,
			CreatedAt:      e.CreatedAt,
			ExpiresAt:      e.ExpiresAt,
			ImportedClicks: e.ImportedClicks,
			ImportedVisits: e.ImportedVisits,
			Ties:           Ties{Author: e.Author},
		}
	case ManageKeyAdded:
		l.ManageKey = e.Hash
	case LinkRetargeted:
		l.URL = e.URL
		l.DestinationRevision = fact.Revision
	case LinkExpiryChanged:
		l.ExpiryRecorded = false
		l.ExpiresAt = time.Time{}
		if e.ExpiresAt != nil {
			l.ExpiresAt = *e.ExpiresAt
		}
	case LinkDescribed:
		l.Title, l.Tags = e.Title, e.Tags
	case LinkExternalIDChanged:
		l.ExternalID = e.ExternalID
	case LinkDisabled:
		l.Disabled = true
		l.Unscreened = e.Unscreened
	case LinkEnabled:
		l.Disabled = false
		l.Unscreened = false
	case LinkExpired:
		l.ExpiryRecorded = true
	case LinkBlocked:
		l.Blocks = append(slices.Clip(l.Blocks), Block{
			ID: e.BlockID, Source: e.Source, By: e.By, Ground: e.Ground, Reason: e.Reason, Note: e.Note,
			Evidence: e.Evidence, Automatic: e.Automatic, At: fact.At,
		})
	case LinkUnblocked:
		isLifted := func(b Block) bool { return slices.Contains(e.BlockIDs, b.ID) }
		l.Blocks = slices.DeleteFunc(slices.Clone(l.Blocks), isLifted)
		l.LiftedBlocks = slices.Concat(l.LiftedBlocks, e.BlockIDs)
	case AppealFiled, AppealDecided:
		l.Appeals = l.evolveAppeals(fact)
	case LinkDeleted:
		l.DeletedAt = fact.At
	case LinkRestored:
		l.DeletedAt = time.Time{}
	case LinkPurged:
		l.Purged = true
		l.URL = ""
		l.Targets = nil
		l.FallbackURL = ""
		l.FallbackWithheld = false
		l = l.WithoutLabels()
	case LinkHeld:
		l.Holds = l.Holds.with(HoldPlaced(e), fact.At)
	case LinkReleased:
		l.Holds = l.Holds.without(HoldsReleased(e))
	case LinkErased:
		l = l.erased(e, fact)
	}
	l = l.evolveBehaviour(fact)
	l = l.evolveOwnership(fact)
	l.BlockTrail = l.BlockTrail.evolve(fact)
	l.Revision, l.UpdatedAt = fact.Revision, fact.At
	return l
}

// changeable refuses every change to a link that was never issued or is gone for good.
func (l Link) changeable() error {
	switch {
	case !l.Exists():
		return ErrLinkNotFound
	case l.Purged:
		return ErrLinkPurged
	}
	return nil
}
