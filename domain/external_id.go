package domain

// An ExternalID is an owner's own name for a link, such as its key in another system. It is case-sensitive and need not
// be unique. It means nothing to the next owner, so a link loses it when it changes hands.
type ExternalID string

const maxExternalIDLength = 255

// ParseExternalID checks an external ID. It may be empty.
func ParseExternalID(text string) (ExternalID, error) {
	return parseText[ExternalID]("externalId", text, maxExternalIDLength, oneLine)
}

// LinkExternalIDChanged sets the external ID, or clears it. The ID is private, so that later owners are not shown it.
type LinkExternalIDChanged struct {
	ExternalID ExternalID `json:"-"`
	Reason     Reason     `json:"reason,omitempty"`
}

func (LinkExternalIDChanged) Type() EventType { return "LinkExternalIdChanged" }

// changeTo gives the event that replaces this ID, if the wanted one differs.
func (id ExternalID) changeTo(wanted ExternalID, reason Reason) []Event {
	if wanted == id {
		return nil
	}
	return []Event{LinkExternalIDChanged{ExternalID: wanted, Reason: reason}}
}

// SeesExternalIDsFrom gives the first revision of a link whose external ID the caller may read.
func (c Caller) SeesExternalIDsFrom(link Link) Revision {
	if c.SeesEveryLink() {
		return 0
	}
	return link.OwnedSince
}
