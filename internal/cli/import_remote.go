package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"linkledger/domain"
	"linkledger/internal/migration/importer"
	"linkledger/wire"
)

// A remote is an importer.Server behind the API.
type remote struct {
	client
	// visitServer is where visits go, with no final slash.
	visitServer string
	transport   http.RoundTripper
	domains     []wire.ShortDomain
	// answered means that the address is right, so that silence from now on is an outage to wait out.
	answered atomic.Bool
}

func newRemote(c client, visitServer string) *remote {
	c.JSON = false // A refusal is for the importer to report.
	c.term = terminal{log: io.Discard}
	return &remote{
		client:      c,
		visitServer: strings.TrimRight(cmp.Or(visitServer, c.Server), "/"),
		transport:   &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 16},
	}
}

func (r *remote) Import(ctx context.Context, request wire.Import) ([]wire.ImportResult, error) {
	found, err := ask[wire.Results[wire.ImportResult]](ctx, r, post("/bulk/imports", request))
	return found.Results, err
}

func (r *remote) Allowance(ctx context.Context) (domain.Allowance, error) {
	return ask[domain.Allowance](ctx, r, get("/quota", nil))
}

func (r *remote) Caller(ctx context.Context) (domain.Caller, error) {
	found, err := ask[wire.Account](ctx, r, get(accountPath("me"), nil))
	return domain.Caller{Account: found.ID, Roles: found.Roles, Teams: found.Teams}, err
}

func (r *remote) HasOwner(ctx context.Context, id domain.OwnerID) (bool, error) {
	path := accountPath(string(id))
	if id.IsTeam() {
		path = "/teams/" + string(id)
	}
	found, err := ask[wire.FoundOwner](ctx, r, get(path, nil))
	if refused, ok := errors.AsType[*wire.Problem](err); ok && refused.Status == http.StatusNotFound {
		return false, nil
	}
	return found.ID == id, err
}

// ask is fetch, but tells the importer when no answer is an outage.
func ask[T any](ctx context.Context, r *remote, c call) (T, error) {
	found, err := fetch[T](ctx, r.client, c)
	if err == nil {
		r.answered.Store(true)
	} else if errors.As(err, new(noAnswer)) && r.answered.Load() {
		err = fmt.Errorf("%w: %w", importer.ErrUnreachable, err)
	}
	return found, err
}

// hostFor gives the Host that reaches a short domain. It is empty if the server's own name does.
func (r *remote) hostFor(name domain.ShortDomainName, serverName string) string {
	isServer := func(host domain.ShortHost) bool { return strings.EqualFold(string(host.Name()), serverName) }
	reached := domain.DefaultShortDomain
	var host string
	for _, short := range r.domains {
		if slices.ContainsFunc(short.Hosts, isServer) {
			reached = short.Name
		}
		if short.Name == name && len(short.Hosts) > 0 {
			host = string(short.Hosts[0])
		}
	}
	if reached == name {
		return ""
	}
	return host
}

// Visit asks with HEAD, which is never a click and takes no visit. It does not go to the short URL, whose name may
// still lead to the old shortener.
func (r *remote) Visit(ctx context.Context, code domain.Code) (importer.Visit, error) {
	ctx, cancel := context.WithTimeout(ctx, clientTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, r.visitServer+"/"+code.Path().Escaped(), nil)
	if err != nil {
		return importer.Visit{}, fmt.Errorf("--visit-server: %w", err)
	}
	request.Host = cmp.Or(r.hostFor(code.ShortDomain(), request.URL.Hostname()), request.Host)
	response, err := r.transport.RoundTrip(request)
	if err != nil {
		return importer.Visit{}, fmt.Errorf("%w at %s: %w", importer.ErrUnreachable, r.visitServer, err)
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusMisdirectedRequest:
		return importer.Visit{}, fmt.Errorf("%s does not have the redirect role; "+
			"pass the address of a process that does as --visit-server", r.visitServer)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return importer.Visit{}, &wire.Problem{
			Status:     response.StatusCode,
			Detail:     "a visit was answered " + response.Status,
			RetryAfter: seconds,
		}
	}
	return importer.Visit{Status: response.StatusCode, Location: response.Header.Get("Location")}, nil
}
