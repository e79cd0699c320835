package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/internal/migration/importer"
)

// A remote is an importer.Server behind the API.
type remote struct {
	client
	visits    string
	transport http.RoundTripper
	// answered means that the address is right, so that silence from now on is an outage to wait out.
	answered atomic.Bool
}

func newRemote(c client, visitServer string) *remote {
	c.JSON = false // A refusal is for the importer to report.
	return &remote{
		client: c, visits: strings.TrimRight(cmp.Or(visitServer, c.Server), "/"),
		transport: &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 16},
	}
}

type importItem struct {
	Code       string        `json:"code,omitempty"`
	Occurrence int           `json:"occurrence,omitempty"`
	URL        string        `json:"url,omitempty"`
	Title      string        `json:"title,omitempty"`
	Tags       []string      `json:"tags,omitempty"`
	CreatedAt  time.Time     `json:"createdAt,omitzero"`
	ExpiresAt  time.Time     `json:"expiresAt,omitzero"`
	Clicks     int64         `json:"importedClicks,omitempty"`
	Permanent  bool          `json:"permanent,omitempty"`
	Disabled   bool          `json:"disabled,omitempty"`
	Protected  bool          `json:"protected,omitempty"`
	Deleted    bool          `json:"deleted,omitempty"`
	Purged     bool          `json:"purged,omitempty"`
	Blocks     []importBlock `json:"blocks,omitempty"`

	Owner        domain.AccountID `json:"owner,omitempty"`
	Restrictions []string         `json:"restrictions,omitempty"`
}

type importBlock struct {
	Reason string `json:"reason"`
	Ground string `json:"ground"`
}

func (r *remote) Import(
	ctx context.Context, options commands.ImportOptions, links []commands.ImportLink,
) ([]importer.Answer, error) {
	items := make([]importItem, len(links))
	for i, l := range links {
		items[i] = importItem{
			Code:         l.Code,
			Occurrence:   l.Occurrence,
			URL:          l.URL,
			Title:        l.Title,
			Tags:         l.Tags,
			CreatedAt:    l.CreatedAt,
			ExpiresAt:    l.ExpiresAt,
			Clicks:       l.Clicks,
			Permanent:    l.Permanent,
			Disabled:     l.Disabled,
			Protected:    l.Protected,
			Deleted:      l.Deleted,
			Purged:       l.Purged,
			Owner:        l.Owner,
			Restrictions: l.Restrictions,
		}
		for _, block := range l.Blocks {
			items[i].Blocks = append(items[i].Blocks, importBlock(block))
		}
	}
	body := fields{"links": items, "dryRun": options.DryRun, "reason": options.Reason}
	setIfGiven(body, "owner", options.Owner)
	found, err := ask[struct{ Results []importer.Answer }](
		ctx, r, call{method: http.MethodPost, path: "/bulk/imports", body: body},
	)
	return found.Results, err
}

func (r *remote) Allowance(ctx context.Context) (domain.Allowance, error) {
	return ask[domain.Allowance](ctx, r, call{method: http.MethodGet, path: "/quota"})
}

func (r *remote) Caller(ctx context.Context) (importer.Account, error) {
	found, err := ask[account](ctx, r, call{method: http.MethodGet, path: accountPath("me")})
	isAdmin := slices.Contains(found.Roles, string(domain.RoleAdmin))
	return importer.Account{ID: domain.AccountID(found.ID), IsAdmin: isAdmin}, err
}

func (r *remote) HasAccount(ctx context.Context, id domain.AccountID) (bool, error) {
	found, err := ask[account](ctx, r, call{method: http.MethodGet, path: accountPath(string(id))})
	if refused, ok := errors.AsType[*problem.Problem](err); ok && refused.Status == http.StatusNotFound {
		return false, nil
	}
	return found.ID == string(id), err
}

func ask[T any](ctx context.Context, r *remote, c call) (found T, err error) {
	answer, err := r.send(ctx, terminal{log: io.Discard}, c)
	if errors.As(err, new(silence)) && r.answered.Load() {
		return found, fmt.Errorf("%w: %w", importer.ErrUnreachable, err)
	} else if err != nil {
		return found, err
	}
	r.answered.Store(true)
	err = json.Unmarshal(answer, &found)
	return found, err
}

// Visit asks with HEAD, which is never a click. It does not go to the short URL, whose name may still lead to the old
// shortener.
func (r *remote) Visit(ctx context.Context, code domain.Code) (int, string, error) {
	ctx, cancel := context.WithTimeout(ctx, clientTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, r.visits+"/"+string(code), nil)
	if err != nil {
		return 0, "", fmt.Errorf("--visit-server: %w", err)
	}
	response, err := r.transport.RoundTrip(request)
	if err != nil {
		return 0, "", fmt.Errorf("%w at %s: %w", importer.ErrUnreachable, r.visits, err)
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusMisdirectedRequest:
		return 0, "", fmt.Errorf(
			"%s does not have the redirect role; pass the address of a process that does as --visit-server", r.visits,
		)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return 0, "", &problem.Problem{
			Status:     response.StatusCode,
			Detail:     "a visit was answered " + response.Status,
			RetryAfter: seconds,
		}
	}
	return response.StatusCode, response.Header.Get("Location"), nil
}
