package queries

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/readmodels/dashboard"
)

const (
	maxFilterLength = 256
	// maxShortURLLength has room for a host, and the longest path with every byte escaped.
	maxShortURLLength = 1024
)

// A LinkFilter picks links. Its empty parts match all.
type LinkFilter struct {
	// Owner is as for FindOwner.
	Owner, Status, Tag, Domain, Search string
	// ShortDomain is the name or a host of one.
	ShortDomain string
	// EverOwnedBy is an owner who has, once had or made the links, as a sweep of it would find them.
	EverOwnedBy string
	// EverLedTo is a URL, or a domain with its subdomains, that the links have or once had. It is for auditors.
	EverLedTo string
	// At asks for the links of Owner as they were at that time. It is for auditors.
	At time.Time
	// ExternalID is looked for among the links of Owner, or else the caller's own: it means nothing among another's.
	ExternalID string
	// Sort is "newest", which is the default, or "clicks".
	Sort string
}

const (
	sortNewest = "newest"
	sortClicks = "clicks"
)

// A LinkList is a page of links. A page of the past can be short and still have a next one.
type LinkList struct {
	Page[domain.Link]
	// AsOf is the time by which expiry was judged. Show each link's status as of then, so that it fits the filter.
	AsOf time.Time
	// rankedBy is set for a list that was sorted by clicks.
	rankedBy *ClickTotals
}

// Links lists the links that a filter picks, among those that the caller may see.
func (s *Service) Links(ctx context.Context, caller domain.Caller, input LinkFilter, paging Paging) (LinkList, error) {
	if err := caller.MayReadLinks(); err != nil {
		return LinkList{}, err
	}
	if input.EverLedTo != "" || !input.At.IsZero() {
		if err := caller.MayAudit(); err != nil {
			return LinkList{}, err
		}
	}
	if input.Sort == sortNewest {
		input.Sort = ""
	}
	if !input.At.IsZero() {
		return s.linksAt(ctx, caller, input, paging)
	}
	filter, err := s.parseLinkFilter(ctx, caller, input)
	if err != nil {
		return LinkList{}, err
	}
	owner, visible := visibleOwner(caller, filter.Owner)
	if !visible {
		return LinkList{}, dashboard.CheckCursor(paging.Cursor)
	}
	filter.Owner = owner
	if input.Sort == sortClicks {
		return s.linksByClicks(ctx, caller, filter, paging)
	}
	return s.listLinks(ctx, filter, paging)
}

func (s *Service) listLinks(ctx context.Context, filter dashboard.Filter, paging Paging) (LinkList, error) {
	now := time.Now()
	page, err := s.config.Dashboard.Links(ctx, filter, paging.Cursor, paging.Limit, now)
	return LinkList{Page: Page[domain.Link](page), AsOf: now}, err
}

// parseLinkFilter names every part that is wrong.
func (s *Service) parseLinkFilter(ctx context.Context, caller domain.Caller, f LinkFilter) (dashboard.Filter, error) {
	search, shortURL, searchErr := s.parseSearch(f.Search)
	tag, tagErr := domain.ParseLine("tag", f.Tag, maxFilterLength)
	owner, ownerErr := s.parseOwner(ctx, caller, "owner", f.Owner)
	name, domainErr := parseDomain(f.Domain)
	ledTo, ledToErr := parseEverLedTo(f.EverLedTo)
	filter := dashboard.Filter{Search: search, Tag: domain.Tag(tag), Owner: owner, Domain: name, EverLedTo: ledTo}
	filter.ShortURL = shortURL
	var statusErr, everErr, shortErr, externalErr, sortErr error
	filter.ShortDomain, shortErr = s.parseShortDomainFilter(ctx, f.ShortDomain)
	filter.EverOwnedBy, everErr = s.parseOwner(ctx, caller, "everOwnedBy", f.EverOwnedBy)
	if f.Status != "" {
		filter.Status, statusErr = domain.ParseStatus(f.Status)
	}
	if f.ExternalID != "" {
		filter.Owner = cmp.Or(filter.Owner, caller.Account.Owner())
		filter.ExternalID, externalErr = parseExternalIDFilter(f.ExternalID)
	}
	if f.Sort != "" && f.Sort != sortClicks {
		sortErr = domain.InvalidValue("sort", "must be newest or clicks")
	}
	return filter, errors.Join(
		searchErr, tagErr, ownerErr, statusErr, domainErr, ledToErr, everErr, shortErr, externalErr, sortErr)
}

// ErrExternalIDEmpty refuses what is most likely an unset variable. Its sender would take any link for the one sought.
var ErrExternalIDEmpty = domain.InvalidValue("externalId", "must not be empty; leave it out for every link")

func parseExternalIDFilter(text string) (domain.ExternalID, error) {
	id, err := domain.ParseExternalID(text)
	if err == nil && id == "" {
		return "", ErrExternalIDEmpty
	}
	return id, err
}

// parseSearch checks a search, and finds the first of its words that is one of our short URLs.
// It reads nothing from the log, so that a search works while that is down.
func (s *Service) parseSearch(text string) (string, dashboard.ShortURLWord, error) {
	ours := s.config.ShortDomains.Knowing(domain.DefaultShortDomain)
	limit := maxFilterLength
	if _, err := ours.Read(text, ""); err == nil && strings.Contains(text, "/") && len(strings.Fields(text)) == 1 {
		limit = maxShortURLLength
	}
	search, err := domain.ParseLine("q", text, limit)
	if err != nil {
		return "", dashboard.ShortURLWord{}, err
	}
	for word := range strings.FieldsSeq(search) {
		// A word with no slash could only be a code or a path, and those are searched as text.
		if sought, err := ours.Read(word, ""); err == nil && strings.Contains(word, "/") {
			return search, dashboard.ShortURLWord{Word: word, Sought: sought}, nil
		}
	}
	return search, dashboard.ShortURLWord{}, nil
}

// parseShortDomainFilter reads the name or a host of a short domain. It may be empty.
func (s *Service) parseShortDomainFilter(ctx context.Context, text string) (domain.ShortDomainName, error) {
	if text == "" {
		return "", nil
	}
	// Names and hosts never move, so only one that this process has not met needs the log.
	if found, err := s.config.ShortDomains.Knowing(domain.DefaultShortDomain).Find(text); err == nil {
		return found.Name, nil
	}
	ours, err := s.config.ShortDomains.Latest(ctx)
	if err != nil {
		return "", err
	}
	found, err := ours.Find(text)
	return found.Name, err
}
