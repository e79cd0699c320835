package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"linkledger/handlers/problem"
	"linkledger/internal/datadir/adminkey"
)

const (
	clientTimeout = time.Minute
	pageSize      = 1000
)

// A client holds the flags of every command that goes through the API, and makes its calls.
type client struct {
	Server  string `default:"${server}" env:"LINKLEDGER_SERVER" placeholder:"URL" group:"Connection" help:"The server's address (default ${default})."`
	Key     string `env:"LINKLEDGER_KEY" placeholder:"KEY" group:"Connection" help:"API key (default: LINKLEDGER_ADMIN_KEY, or the key that a local server saved)."`
	DataDir string `default:"${data_dir}" env:"LINKLEDGER_DATA_DIR" placeholder:"DIR" group:"Connection" help:"A local server's data folder, in which to look for its saved key."`
	JSON    bool   `name:"json" help:"Print JSON, as the API gives it."`

	IdempotencyKey string `placeholder:"KEY" group:"Connection" help:"Running a command again with this key records nothing more (default: a new key each run)."`
}

// fields are a request's JSON body.
type fields map[string]any

// setIfGiven adds a field unless its flag was left out.
func setIfGiven[T comparable](body fields, name string, value T) {
	var zero T
	if value != zero {
		body[name] = value
	}
}

// A call is one request, with its path under /api/v1.
type call struct {
	method, path   string
	query          url.Values
	body           fields
	idempotencyKey string
	// public means that it needs no key.
	public bool
	// mustBeCurrent makes a stale answer errStale, and not a warning.
	mustBeCurrent bool
	// staleWarning says what a stale answer lacks, if it is not a list.
	staleWarning error
}

var errStale = errors.New("the list is behind the log, so recent changes may be missing")

// A silence is a call that the API itself did not answer.
type silence struct{ error }

// send makes a call and gives the answer's JSON. With --json, a refusal is printed too.
func (c client) send(ctx context.Context, term terminal, call call) (json.RawMessage, error) {
	request, err := c.newRequest(ctx, call)
	if err != nil {
		return nil, err
	}
	// A redirect is never followed: it would take the key with it.
	web := http.Client{
		Timeout:       clientTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := web.Do(request)
	if err != nil {
		return nil, silence{
			fmt.Errorf("no answer from %s; is `linkledger serve` running there? (%w)", c.Server, errors.Unwrap(err)),
		}
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || !json.Valid(answer) {
		return nil, silence{
			fmt.Errorf("%s answered %s, and not as Linkledger's API does; check --server", c.Server, response.Status),
		}
	}
	if stale := response.Header.Get("Linkledger-Stale") != ""; stale && call.mustBeCurrent {
		return nil, errStale
	} else if stale {
		fmt.Fprintf(term.log, "Warning: %v.\n", cmp.Or(call.staleWarning, errStale))
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return answer, nil
	}
	if c.JSON {
		_ = printJSON(term.out, json.RawMessage(answer))
	}
	return nil, refusalOf(response, answer)
}

func (c client) newRequest(ctx context.Context, call call) (*http.Request, error) {
	if !strings.HasPrefix(c.Server, "http://") && !strings.HasPrefix(c.Server, "https://") {
		return nil, fmt.Errorf("--server must begin with http:// or https://, as in %s", defaultServer)
	}
	key := cmp.Or(c.Key, os.Getenv("LINKLEDGER_ADMIN_KEY"), string(adminkey.Find(c.Server, c.DataDir)))
	if key == "" && !call.public {
		return nil, fmt.Errorf(
			"no API key for %s: pass --key or set LINKLEDGER_KEY, or start `linkledger serve`, which makes one",
			c.Server,
		)
	}
	var body bytes.Buffer
	if call.body != nil {
		if err := json.NewEncoder(&body).Encode(call.body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(
		ctx, call.method, strings.TrimRight(c.Server, "/")+"/api/v1"+call.path, &body,
	)
	if err != nil {
		return nil, fmt.Errorf("--server: %w", err)
	}
	request.URL.RawQuery = call.query.Encode()
	if !call.public {
		request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(key))
	}
	request.Header.Set("Content-Type", "application/json")
	if call.idempotencyKey != "" {
		request.Header.Set("Idempotency-Key", call.idempotencyKey)
	}
	return request, nil
}

func refusalOf(response *http.Response, answer []byte) error {
	var refusal problem.Problem
	if json.Unmarshal(answer, &refusal) != nil || refusal.Detail == "" {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	message := fmt.Sprintf("%s (%s)", refusal.Detail, response.Status)
	if len(refusal.Suggestions) > 0 {
		message += "\nFree just now:"
		for _, alias := range refusal.Suggestions {
			message += " " + string(alias)
		}
	}
	refusal.Detail = message
	return &refusal
}

// A list is the API's form of a page, and here of as many pages as were asked for.
type list[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"nextCursor"`
	// ClickTotals is set on a list of links whose clicks cannot be relied on.
	ClickTotals totalsFault `json:"clickTotals,omitempty"`
}

// fetchList gathers up to limit items, or all of them when limit is 0.
func (c client) fetchList(
	ctx context.Context, term terminal, path string, query url.Values, limit int,
) (json.RawMessage, error) {
	all := list[json.RawMessage]{Items: []json.RawMessage{}}
	for {
		size := pageSize
		if limit > 0 {
			size = min(size, limit-len(all.Items))
		}
		query.Set("limit", strconv.Itoa(size))
		answer, err := c.send(ctx, term, call{method: http.MethodGet, path: path, query: query})
		if err != nil {
			return nil, err
		}
		var page list[json.RawMessage]
		if err := json.Unmarshal(answer, &page); err != nil {
			return nil, err
		}
		all.Items, all.NextCursor = append(all.Items, page.Items...), page.NextCursor
		all.ClickTotals = cmp.Or(all.ClickTotals, page.ClickTotals)
		if page.NextCursor == nil || len(all.Items) == limit {
			var out bytes.Buffer
			err := printJSON(&out, all)
			return out.Bytes(), err
		}
		query.Set("cursor", *page.NextCursor)
	}
}
