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

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/internal/migration/importer"
	"linkledger/wire"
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
	c.term = terminal{log: io.Discard}
	return &remote{
		client: c, visits: strings.TrimRight(cmp.Or(visitServer, c.Server), "/"),
		transport: &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 16},
	}
}

func (r *remote) Import(
	ctx context.Context, options commands.ImportOptions, links []commands.ImportLink,
) ([]importer.Answer, error) {
	items := make([]wire.ImportLink, len(links))
	for i, l := range links {
		items[i] = wire.ImportLink{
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
			items[i].Blocks = append(items[i].Blocks, wire.ImportBlock(block))
		}
	}
	body := wire.Import{Links: items, ImportOptions: wire.ImportOptions{
		Reason: options.Reason, DryRun: options.DryRun, Owner: options.Owner,
	}}
	found, err := ask[wire.Results[importer.Answer]](ctx, r, post("/bulk/imports", body))
	return found.Results, err
}

func (r *remote) Allowance(ctx context.Context) (domain.Allowance, error) {
	return ask[domain.Allowance](ctx, r, call{method: http.MethodGet, path: "/quota"})
}

func (r *remote) Caller(ctx context.Context) (importer.Account, error) {
	found, err := ask[wire.Account](ctx, r, call{method: http.MethodGet, path: accountPath("me")})
	isAdmin := slices.Contains(found.Roles, domain.RoleAdmin)
	return importer.Account{ID: found.ID, IsAdmin: isAdmin}, err
}

func (r *remote) HasAccount(ctx context.Context, id domain.AccountID) (bool, error) {
	found, err := ask[wire.Account](ctx, r, call{method: http.MethodGet, path: accountPath(string(id))})
	if refused, ok := errors.AsType[*problem.Problem](err); ok && refused.Status == http.StatusNotFound {
		return false, nil
	}
	return found.ID == id, err
}

func ask[T any](ctx context.Context, r *remote, c call) (found T, err error) {
	answer, err := r.send(ctx, c)
	if refusal, ok := errors.AsType[*wire.Problem](err); ok {
		err = &problem.Problem{
			Type: refusal.Type, Status: refusal.Status, Detail: refusal.Detail, RetryAfter: refusal.RetryAfter,
		}
	}
	if errors.As(err, new(noAnswer)) && r.answered.Load() {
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
