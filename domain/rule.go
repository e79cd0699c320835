package domain

import (
	"slices"
	"strings"
	"time"
)

// A RuleID is a digest of what the rule matches, so adding a rule again does not undo a reviewer's overruling of it.
type RuleID string

// RuleAdded lists a domain, with its subdomains, or a URL prefix.
type RuleAdded struct {
	RuleID    RuleID      `json:"ruleId"`
	Domain    Domain      `json:"domain,omitempty"`
	URLPrefix Destination `json:"urlPrefix,omitempty"`
	Reason    Reason      `json:"reason"`
}

// RuleRemoved ends a rule. The blocks that it caused stay.
type RuleRemoved struct {
	RuleID RuleID `json:"ruleId"`
	Reason Reason `json:"reason,omitempty"`
}

func (RuleAdded) Type() EventType   { return "RuleAdded" }
func (RuleRemoved) Type() EventType { return "RuleRemoved" }

// A Rule is one that is in force.
type Rule struct {
	RuleAdded
	CreatedAt time.Time
	CreatedBy Actor
	prefix    string
}

// Rules is the blocklist: the state of the one stream of rules.
type Rules struct {
	StreamEnd
	List []Rule
	// removals are oldest first.
	removals []ruleRemoval
}

type ruleRemoval struct {
	Act
	rule RuleID
}

// ErrRuleNotFound refuses an ID that names no rule in force.
var ErrRuleNotFound = &Refusal{Kind: NotFound, Cause: "rule-not-found", Message: "there is no such rule"}

// ParseRule checks a rule, which has a domain or a URL prefix.
func ParseRule(domain, urlPrefix string, reason Reason) (RuleAdded, error) {
	rule := RuleAdded{Reason: reason}
	var err error
	switch {
	case (domain == "") == (urlPrefix == ""):
		return rule, InvalidValue("domain", "or urlPrefix is required, and not both")
	case reason == "":
		return rule, required("reason")
	case domain != "":
		rule.Domain, err = ParseDomain("domain", domain)
	default:
		rule.URLPrefix, err = DestinationPolicy{allowPrivate: true}.Parse(urlPrefix)
		if err != nil {
			err = InvalidValue("urlPrefix", strings.TrimPrefix(err.Error(), "url "))
		}
	}
	rule.RuleID = RuleID(shortDigest(string(rule.Domain) + " " + rule.URLPrefix.Canonical()))
	return rule, err
}

// Evolve applies a recorded event.
func (r Rules) Evolve(fact Fact) Rules {
	switch e := fact.Event.(type) {
	case RuleAdded:
		rule := Rule{RuleAdded: e, CreatedAt: fact.At, CreatedBy: fact.Actor, prefix: e.URLPrefix.Canonical()}
		r.List = append(slices.Clip(r.List), rule)
	case RuleRemoved:
		r.removals = append(slices.Clip(r.removals), ruleRemoval{Act: actOf(fact, e.Reason), rule: e.RuleID})
		r.List = slices.DeleteFunc(slices.Clone(r.List), func(rule Rule) bool { return rule.RuleID == e.RuleID })
	}
	r.StreamEnd = endAfter(fact)
	return r
}

// Rule gives a rule that is in force.
func (r Rules) Rule(id RuleID) (Rule, bool) {
	return find(r.List, func(rule Rule) bool { return rule.RuleID == id })
}

// Add records a rule, unless one that matches the same is in force.
func (r Rules) Add(rule RuleAdded) ([]Event, error) {
	if first, present := r.Rule(rule.RuleID); present {
		added := Act{By: first.CreatedBy, At: first.CreatedAt, Reason: first.Reason}
		return nil, added.repeat("the rule "+string(rule.RuleID)+" was already added", rule.Reason)
	}
	return []Event{rule}, nil
}

// Remove ends a rule.
func (r Rules) Remove(id RuleID, reason Reason) ([]Event, error) {
	if _, present := r.Rule(id); present {
		return []Event{RuleRemoved{RuleID: id, Reason: reason}}, nil
	}
	for _, removal := range slices.Backward(r.removals) {
		if removal.rule == id {
			return nil, &RepeatError{First: removal.Act, done: "the rule was already removed", refusal: ErrRuleNotFound}
		}
	}
	return nil, ErrRuleNotFound
}

// Match gives a finding for each rule that lists a destination.
func (r Rules) Match(destination Destination) []Finding {
	if len(r.List) == 0 {
		return nil
	}
	host, canonical := destination.Host(), destination.Canonical()
	var findings []Finding
	for _, rule := range r.List {
		coversHost := rule.Domain != "" && rule.Domain.Covers(host)
		coversPath := rule.prefix != "" && strings.HasPrefix(canonical, rule.prefix)
		if coversHost || coversPath {
			findings = append(findings, Finding{
				Evidence: Evidence("rule:" + rule.RuleID),
				Reason:   rule.Reason,
				Source:   SourceRule,
				Blocks:   true,
			})
		}
	}
	return findings
}
