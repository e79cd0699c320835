package wire

import "linkledger/domain"

// AddShortDomain is the body of POST /short-domains.
type AddShortDomain struct {
	Name string `json:"name"`
	EditShortDomain
}

// EditShortDomain is the body of PATCH /short-domains/{name}.
type EditShortDomain struct {
	Hosts        Optional[[]string] `json:"hosts,omitzero"`
	IgnoreCase   Optional[bool]     `json:"ignoreCase,omitzero" empty:"unset"`
	WideAliases  Optional[bool]     `json:"wideAliases,omitzero" empty:"unset"`
	RootRedirect Optional[string]   `json:"rootRedirect,omitzero"`
	// Accounts are IDs of accounts and teams.
	Accounts Optional[[]string] `json:"accounts,omitzero"`
	Reason   string             `json:"reason,omitempty"`
}

// A ShortDomain is one as the API shows it.
type ShortDomain struct {
	Name  domain.ShortDomainName `json:"name"`
	Hosts []domain.ShortHost     `json:"hosts"`
	// Prefix is what its short URLs begin with.
	Prefix       string              `json:"prefix"`
	IgnoreCase   bool                `json:"ignoreCase"`
	WideAliases  bool                `json:"wideAliases"`
	RootRedirect *domain.Destination `json:"rootRedirect"`
	// Accounts is given only to those who may read every account.
	Accounts []domain.OwnerID `json:"accounts,omitzero"`
	// MayCreate says whether the caller can make links on it.
	MayCreate bool `json:"mayCreate"`
}

// NewShortDomain shows a short domain's public settings.
func NewShortDomain(d domain.ShortDomain, prefix string) ShortDomain {
	return ShortDomain{
		Name:         d.Name,
		Hosts:        orEmpty(d.Hosts),
		Prefix:       prefix,
		IgnoreCase:   d.IgnoreCase,
		WideAliases:  d.WideAliases,
		RootRedirect: orNull(d.RootRedirect),
	}
}
