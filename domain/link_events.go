package domain

import "time"

// LinkCreated issues a name. CreatedAt is a field because a link brought from elsewhere is older than its event.
type LinkCreated struct {
	Code      Code        `json:"code"`
	Owner     OwnerID     `json:"owner"`
	URL       Destination `json:"-"`
	Custom    bool        `json:"custom,omitempty"` // the owner chose the name
	Permanent bool        `json:"permanent,omitempty"`
	Title     Title       `json:"title,omitempty"`
	Tags      []Tag       `json:"tags,omitempty"`
	CreatedAt time.Time   `json:"createdAt"`
	ExpiresAt time.Time   `json:"expiresAt,omitzero"`
	Reason    Reason      `json:"reason,omitempty"`
	// Author is the account that made the link, if its owner is a team.
	Author AccountID `json:"author,omitempty"`

	Imported       bool  `json:"imported,omitempty"`
	ImportedClicks int64 `json:"importedClicks,omitempty"`
	ImportedVisits int   `json:"importedVisits,omitempty"`
}

// LinkRetargeted points a link at another destination.
type LinkRetargeted struct {
	URL    Destination `json:"-"`
	Reason Reason      `json:"reason,omitempty"`
}

// LinkExpiryChanged sets the expiry, or clears it when ExpiresAt is nil.
type LinkExpiryChanged struct {
	ExpiresAt *time.Time `json:"expiresAt"`
	Reason    Reason     `json:"reason,omitempty"`
}

// LinkDescribed replaces the title and the tags.
type LinkDescribed struct {
	Title  Title  `json:"title,omitempty"`
	Tags   []Tag  `json:"tags"`
	Reason Reason `json:"reason,omitempty"`
}

// LinkDisabled switches a link off until its owner enables it.
type LinkDisabled struct {
	Reason Reason `json:"reason,omitempty"`
	// Unscreened means that its destination was imported unchecked, and must be screened before it is enabled.
	Unscreened bool `json:"unscreened,omitempty"`
}

// LinkEnabled undoes LinkDisabled.
type LinkEnabled struct {
	Reason Reason `json:"reason,omitempty"`
}

// LinkExpired notes that an expiry passed. It is for the history only: the clock decides what visitors get.
type LinkExpired struct {
	ExpiresAt time.Time `json:"expiresAt"`
}

// LinkBlocked adds one block.
type LinkBlocked struct {
	BlockID  BlockID     `json:"blockId"`
	Source   BlockSource `json:"source"`
	By       AccountID   `json:"by,omitempty"`
	Ground   Ground      `json:"ground"`
	Reason   Reason      `json:"reason"`
	Note     Note        `json:"-"`
	Evidence Evidence    `json:"evidence,omitempty"`
	// Automatic means that no person had looked at the link.
	Automatic bool `json:"automatic,omitempty"`
}

// LinkUnblocked lifts the blocks that it names and no other.
type LinkUnblocked struct {
	BlockIDs []BlockID `json:"blockIds"`
	Reason   Reason    `json:"reason"`
}

// LinkDeleted takes a link out of service until it is restored or purged.
type LinkDeleted struct {
	Reason Reason `json:"reason,omitempty"`
}

// LinkRestored undoes LinkDeleted.
type LinkRestored struct {
	Reason Reason `json:"reason,omitempty"`
}

// LinkPurged ends a link for good. Its name stays taken.
type LinkPurged struct {
	Reason Reason `json:"reason,omitempty"`
}

func (LinkCreated) Type() EventType       { return "LinkCreated" }
func (LinkRetargeted) Type() EventType    { return "LinkRetargeted" }
func (LinkExpiryChanged) Type() EventType { return "LinkExpiryChanged" }
func (LinkDescribed) Type() EventType     { return "LinkDescribed" }
func (LinkDisabled) Type() EventType      { return "LinkDisabled" }
func (LinkEnabled) Type() EventType       { return "LinkEnabled" }
func (LinkExpired) Type() EventType       { return "LinkExpired" }
func (LinkBlocked) Type() EventType       { return "LinkBlocked" }
func (LinkUnblocked) Type() EventType     { return "LinkUnblocked" }
func (LinkDeleted) Type() EventType       { return "LinkDeleted" }
func (LinkRestored) Type() EventType      { return "LinkRestored" }
func (LinkPurged) Type() EventType        { return "LinkPurged" }
