package wire

import (
	"time"

	"linkledger/domain"
)

// AddRule is the body of POST /rules. It names a domain or a URL prefix.
type AddRule struct {
	Domain    string `json:"domain,omitempty"`
	URLPrefix string `json:"urlPrefix,omitempty"`
	Reason    string `json:"reason"`
}

// A Rule forbids destinations.
type Rule struct {
	ID        domain.RuleID      `json:"id"`
	Domain    domain.Domain      `json:"domain,omitempty"`
	URLPrefix domain.Destination `json:"urlPrefix,omitempty"`
	Reason    domain.Reason      `json:"reason"`
	CreatedAt time.Time          `json:"createdAt"`
}

// NewRule shows a rule.
func NewRule(rule domain.Rule) Rule {
	return Rule{
		ID:        rule.RuleID,
		Domain:    rule.Domain,
		URLPrefix: rule.URLPrefix,
		Reason:    rule.Reason,
		CreatedAt: rule.CreatedAt,
	}
}
