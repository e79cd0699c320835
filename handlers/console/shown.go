package console

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/wire"
)

// A form carries what its page showed, in two kinds of hidden field. A field that can be
// edited has a copy of its first value, and any other aspect that the form relies on has a digest.
const (
	shownPrefix = "shown-"
	shownField  = "shown"
)

// An aspect is one thing that a page shows about a subject, named as a refusal should name it.
type aspect string

const (
	linkDestination   aspect = "destination"
	linkSwitches      aspect = "state"
	linkStatus        aspect = "status"
	linkBlocks        aspect = "blocks"
	linkPassword      aspect = "password"
	linkGuards        aspect = "password, visit limit or start"
	accountRoles      aspect = "roles"
	accountSuspension aspect = "suspension"
	linkOwner         aspect = "owner"
	accountAccess     aspect = "access"
	memberRole        aspect = "role"
	ruleReason        aspect = "reason"
	shortHosts        aspect = "hosts"
	shortRoot         aspect = "root redirect"
	shortAccounts     aspect = "accounts and teams"
	webhookSecret     aspect = "secret"
	holdPlaced        aspect = "holds"
)

// reliesOn gives the aspects that must still hold for a form to act. A form that is not here relies on them all.
var reliesOn = map[formName][]aspect{
	"lifecycle":  {linkDestination, linkSwitches},
	bulkForm:     {linkDestination, linkSwitches},
	"purge":      {linkDestination, linkSwitches, linkStatus, linkOwner},
	"appeal":     {linkBlocks},
	"unblock":    {linkDestination, linkBlocks},
	"decide":     {linkDestination},
	"block":      {linkDestination},
	"key":        {accountRoles},
	"suspension": {accountSuspension},
	"access":     {accountAccess},
	"hand-over":  {accountAccess},
	"transfer":   {linkOwner, linkDestination},
	// These are judged field by field. CheckLink says when an edit relies on each of its aspects too.
	"edit": {linkPassword, linkGuards, linkDestination}, "account": nil,
	// A new link relies on none of those that are listed beside its form.
	"create": nil,
	// These protect someone, so nothing may hold them up.
	"revoke": nil, "hold": nil,
}

// A subject is a link, an account, a rule, a hold, a short domain or a webhook, as a page shows it.
type subject struct {
	// name tells it from the others on a page, and has no colon.
	name string
	// label is what a refusal calls it, if not by its name.
	label   string
	aspects map[aspect]string
}

func linkSubject(link domain.Link) subject {
	blocks := make([]domain.BlockID, len(link.Blocks))
	for i, block := range link.Blocks {
		blocks[i] = block.ID
	}
	if link.Purged {
		link = link.WithoutDestinations() // Most readers are not shown them.
	}
	return subject{name: "link " + string(link.Code), aspects: map[aspect]string{
		linkDestination: leadsText(link.Leads()),
		linkPassword:    fmt.Sprint(link.HasPassword, link.PasswordChangedAt.UnixMicro()),
		linkGuards:      fmt.Sprint(link.HasPassword, link.MaxVisits, link.StartsAt.UnixMicro()),
		linkSwitches:    fmt.Sprint(link.Disabled, link.DeletedAt.UnixMicro()),
		linkStatus:      string(link.Status(time.Now())),
		linkBlocks:      join(blocks),
		linkOwner:       string(link.Owner),
	}}
}

// leadsText has a line for each destination, with whom it is for. That of a plain link is its URL.
func leadsText(leads []domain.Lead) string {
	lines := make([]string, len(leads))
	for i, lead := range leads {
		lines[i] = strings.TrimSpace(string(lead.URL) + " " + lead.When.String())
	}
	return strings.Join(lines, "\n")
}

// shortDomainAspects gives the aspect that each field of a short domain's form changes.
var shortDomainAspects = map[string]aspect{
	"hosts":        shortHosts,
	"rootRedirect": shortRoot,
	"accounts":     shortAccounts,
}

// shortDomainSubject leaves out the two switches: whoever else changed one can only have made the same change.
func shortDomainSubject(shown domain.ShortDomain) subject {
	return subject{name: "short domain " + string(shown.Name), aspects: map[aspect]string{
		shortHosts:    join(shown.Hosts),
		shortRoot:     string(shown.RootRedirect),
		shortAccounts: join(shown.Accounts),
	}}
}

func accountSubject(account domain.Account) subject {
	return subject{name: "account " + string(account.ID), aspects: map[aspect]string{
		accountRoles:      join(account.Roles),
		accountSuspension: string(account.Suspension),
		accountAccess:     string(account.Deactivation),
	}}
}

// ruleSubject tells a rule from an earlier one with the same match, which had the same ID.
func ruleSubject(rule domain.Rule) subject {
	return subject{name: "rule " + string(rule.RuleID), aspects: map[aspect]string{ruleReason: string(rule.Reason)}}
}

func (s subject) digestPrefix(of aspect) string { return s.name + ":" + string(of) + ":" }

func (s subject) digest(of aspect) string {
	sum := sha256.Sum256([]byte(s.aspects[of]))
	return fmt.Sprintf("%s%x", s.digestPrefix(of), sum[:16])
}

// digestsFor gives what a form carries about the subjects of its page.
func digestsFor(name formName, subjects []subject) []string {
	relied, listed := reliesOn[name]
	var digests []string
	for _, shown := range subjects {
		for _, of := range slices.Sorted(maps.Keys(shown.aspects)) {
			if !listed || slices.Contains(relied, of) {
				digests = append(digests, shown.digest(of))
			}
		}
	}
	return digests
}

// withShown gives the first values of a form that edits something: each field, and its hidden copy.
func withShown(fields url.Values) url.Values {
	values := url.Values{}
	for name, value := range fields {
		values[name] = value
		values[shownPrefix+name] = value
	}
	return values
}

// shownTo compares a posted form with the state that a command is about to change.
type shownTo struct {
	r *request
	// linkName gives what people call a link.
	linkName func(domain.Code) string
}

func (s shownTo) CheckLink(link domain.Link) error {
	if s.r.form.blocksAnywhere() {
		return nil
	}
	sent := s.r.form
	now := linkSubject(link)
	if sent.name == releaseForm {
		now = holdSubject(sent.placedBy(), link.Holds)
	}
	now.label = "link " + s.linkName(link.Code)
	if !sent.changesPassword() {
		delete(now.aspects, linkPassword)
	}
	keepsTargets := !sent.changed(targetsField)
	// A new destination must not go out less guarded than its page showed, nor a guard come off an unseen destination.
	if !sent.changed("url") && keepsTargets {
		delete(now.aspects, linkGuards)
	}
	changesGuards := sent.changesPassword() || sent.changed("maxVisits") || sent.changed("startsAt")
	if sent.action() == "edit" && !changesGuards {
		delete(now.aspects, linkDestination)
	}
	err := sent.stillHolds(now, linkFields(link, s.r.formZone()))
	if err != nil && sent.action() == "edit" && keepsTargets {
		// The form is shown again, and its rows must not bring back targets that another has changed.
		putTargets(sent.values, wire.TargetsOf(link.Targets))
		sent.values.Set(shownPrefix+targetsField, sent.get(targetsField))
	}
	return err
}

func (s shownTo) CheckAccount(account domain.Account) error {
	if !account.Exists() {
		return nil
	}
	if s.r.form.name == releaseForm {
		now := holdSubject(s.r.form.placedBy(), account.Holds)
		now.label = "account " + string(account.ID)
		return s.r.form.stillHolds(now, nil)
	}
	if team, err := params.Team(s.r.Request); err == nil {
		return s.r.form.stillHolds(membershipSubject(team, account.MemberOf(team)), nil)
	}
	return s.r.form.stillHolds(accountSubject(account), accountFields(account))
}

func (s shownTo) CheckRule(rule domain.Rule) error {
	return s.r.form.stillHolds(ruleSubject(rule), nil)
}

func (s shownTo) CheckShortDomain(current domain.ShortDomain) error {
	now := shortDomainSubject(current)
	for name, of := range shortDomainAspects {
		if !s.r.form.changed(name) {
			delete(now.aspects, of)
		}
	}
	return s.r.form.stillHolds(now, nil)
}

// stillHolds refuses the form if something that it relies on, or a field that its user changed, is not as it was shown.
func (f *form) stillHolds(now subject, fields url.Values) error {
	for _, of := range slices.Sorted(maps.Keys(now.aspects)) {
		differs := func(digest string) bool {
			return strings.HasPrefix(digest, now.digestPrefix(of)) && digest != now.digest(of)
		}
		if slices.ContainsFunc(f.values[shownField], differs) {
			return f.changedSinceShown(now, of)
		}
	}
	if f.action() != "edit" {
		return nil
	}
	var conflicts error
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		current := comparableText(fields[name])
		changedByAnother := f.text(shownPrefix+name) != current
		if f.changed(name) && changedByAnother && f.text(name) != current {
			conflicts = errors.Join(conflicts, fieldConflict(name, current))
		}
	}
	if conflicts != nil {
		f.rebase(fields)
	}
	return conflicts
}

func (f *form) changedSinceShown(now subject, of aspect) error {
	message := fmt.Sprintf(
		"the %s of %s changed after you opened this page, so nothing was done; look again first",
		of, cmp.Or(now.label, now.name))
	if of == linkDestination && now.aspects[of] != "" {
		f.Retargeted = true
		if strings.Contains(now.aspects[of], "\n") {
			message += ". It has several, which this page now shows"
		} else {
			message += ". It is now “" + now.aspects[of] + "”"
		}
	}
	return outdated("", message)
}

// blocksAnywhere reports whether a reviewer has chosen to block a link whatever its destination. Without that choice,
// an owner could hold up a block for as long as they kept changing the link.
func (f *form) blocksAnywhere() bool {
	return f.get("anywhere") != "" && (f.action() == "block" || f.action() == string(domain.ReportBlocked))
}

func fieldConflict(name, current string) error {
	if name == targetsField {
		return outdated(name, "targets were changed since you opened this page, to those at its top; "+
			"save again to replace them")
	}
	verb := "was"
	if strings.HasSuffix(name, "s") && name != "maxVisits" {
		verb = "were"
	}
	return outdated(name, fmt.Sprintf(
		"%s %s changed to “%s” since you opened this page; save again to replace that",
		name, verb, cmp.Or(current, "nothing")))
}

func outdated(field, message string) error {
	return &domain.Refusal{Kind: domain.Outdated, Cause: "revision-mismatch", Field: field, Message: message}
}

// rebase makes a refused form what it would be had its user made the same changes to the current values.
// For a group of tick boxes that is box by box, so that saving again cannot bring back what another removed.
func (f *form) rebase(current url.Values) {
	for name, now := range current {
		typed, shown := f.list(name), f.list(shownPrefix+name)
		switch {
		case !f.changed(name):
			f.values[name] = now
		case len(f.values[name]) > 1: // A group always sends an empty value too.
			kept := without(now, without(shown, typed))
			added := without(typed, shown)
			f.values[name] = slices.Concat([]string{""}, kept, added)
		}
		f.values[shownPrefix+name] = now
	}
}

func without(values, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return slices.Contains(unwanted, value) })
}

// changed reports whether the user changed a field from what it first showed.
func (f *form) changed(name string) bool { return f.text(name) != f.text(shownPrefix+name) }

// ifChanged gives a field's value for a command, which leaves that part alone unless it was typed over.
func ifChanged[T any](f *form, name string, value T) wire.Optional[T] {
	if !f.changed(name) {
		return wire.Optional[T]{}
	}
	return wire.Set(value)
}

func (f *form) text(name string) string { return comparableText(f.values[name]) }

// comparableText is the same for values that differ only in order or outer space.
func comparableText(values []string) string {
	kept := nonBlank(values)
	slices.Sort(kept)
	return join(slices.Compact(kept))
}
