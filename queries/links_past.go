package queries

import (
	"context"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/readmodels/dashboard"
)

const (
	// replayPatience bounds the replays for one page. If it runs out, the page is short and its cursor carries on.
	replayPatience = 3 * time.Second
	// maxSoughtURLLength is that of the longest destination.
	maxSoughtURLLength = 8192
)

// linksAt lists an account's links as they were at a time. The dashboard only says which links to read: each state is
// replayed from the log.
func (s *Service) linksAt(
	ctx context.Context, caller domain.Caller, input LinkFilter, paging Paging,
) (LinkList, error) {
	owner, err := s.pastOwner(ctx, caller, input)
	if err != nil {
		return LinkList{}, err
	}
	owned, err := s.config.Dashboard.LinksOwnedAt(ctx, owner, input.At, paging.Cursor, paging.Limit)
	if err != nil {
		return LinkList{}, err
	}
	list := LinkList{Page: Page[domain.Link]{Next: owned.Next, Stale: owned.Stale}, AsOf: input.At}
	viewer := s.viewer(caller)
	began := time.Now()
	for i, current := range owned.Items {
		if i > 0 && time.Since(began) > replayPatience {
			list.Next = owned.Items[i-1].Cursor
			break
		}
		then, err := s.audit.LinkAt(ctx, current.Code, input.At)
		if err != nil {
			return LinkList{}, err
		}
		if then.Owner == owner {
			then = then.AfterErasure(current.Erasure)
			list.Items = append(list.Items, withhold(then, viewer.linkVisibility(ctx, current.Link)))
		}
	}
	return list, nil
}

// pastOwner gives the account of a filter that has a time. The other parts judge the present, so they are refused.
func (s *Service) pastOwner(ctx context.Context, caller domain.Caller, input LinkFilter) (domain.OwnerID, error) {
	switch {
	case input.Owner == "":
		return "", domain.InvalidValue("at", "needs an owner, since it lists one account's links as they were")
	case input != LinkFilter{Owner: input.Owner, At: input.At}:
		return "", domain.InvalidValue("at", "goes with an owner and no other filter, since those judge the present")
	}
	return s.FindOwner(ctx, caller, "owner", input.Owner)
}

// parseEverLedTo reads a domain or a URL, whose scheme may be left out. It may be empty. What has no path means a whole
// domain, since an audit had better find too much than too little.
func parseEverLedTo(given string) (dashboard.DestinationFilter, error) {
	text, err := domain.ParseLine("everLedTo", domain.CleanPastedURL(given), maxSoughtURLLength)
	if given == "" || err != nil {
		return dashboard.DestinationFilter{}, err
	}
	if name, err := domain.ParseDomain("everLedTo", text); err == nil {
		return dashboard.DestinationFilter{Domain: name}, nil
	}
	url := domain.Destination(text)
	scheme, afterScheme, _ := strings.Cut(text, "//")
	if hasScheme := strings.HasSuffix(scheme, ":") && !strings.Contains(scheme, "/"); !hasScheme {
		url = "https://" + url
		afterScheme = strings.TrimSuffix(text, "/")
	}
	host, err := domain.ParseDomain("everLedTo", url.Host())
	if err != nil {
		const complaint = "must be a URL or a domain, such as https://example.org/offer or example.org"
		return dashboard.DestinationFilter{}, domain.InvalidValue("everLedTo", complaint)
	}
	if !strings.ContainsAny(afterScheme, "/?") {
		return dashboard.DestinationFilter{Domain: host}, nil
	}
	return dashboard.DestinationFilter{URL: url}, nil
}
