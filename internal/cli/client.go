package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"linkledger/wire"
)

const (
	clientTimeout = time.Minute
	pageSize      = 1000
)

var errStale = errors.New("the list is behind the log, so recent changes may be missing")

// A client makes a command's calls to the API.
type client struct {
	connection
	term terminal
}

// noAnswer is the error of a call that the API itself did not answer. A proxy may have.
type noAnswer struct{ error }

// fetch makes a call and decodes its answer.
func fetch[T any](ctx context.Context, api client, call call) (T, error) {
	answer, err := api.send(ctx, call)
	if err != nil {
		var none T
		return none, err
	}
	return decode[T](answer)
}

func decode[T any](answer json.RawMessage) (T, error) {
	var value T
	if err := json.Unmarshal(answer, &value); err != nil {
		return value, fmt.Errorf("read the server's answer: %w", err)
	}
	return value, nil
}

// do makes a call, and leaves its answer unread.
func (c client) do(ctx context.Context, call call) (*http.Response, error) {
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
		return nil, noAnswer{
			fmt.Errorf("no answer from %s; is `linkledger serve` running there? (%w)", c.Server, errors.Unwrap(err)),
		}
	}
	return response, nil
}

// send makes a call and gives the answer's JSON. With --json, a refusal is printed too.
func (c client) send(ctx context.Context, call call) (json.RawMessage, error) {
	response, err := c.do(ctx, call)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, cmp.Or(call.maxAnswerBytes, math.MaxInt64)))
	isImage := response.StatusCode == http.StatusOK && strings.HasPrefix(response.Header.Get("Content-Type"), "image/")
	if err == nil && call.wantsImage && isImage {
		return answer, nil
	}
	if err != nil || !json.Valid(answer) {
		return nil, noAnswer{
			fmt.Errorf("%s answered %s, and not as Linkledger's API does; check --server", c.Server, response.Status),
		}
	}
	if response.Header.Get("Linkledger-Stale") != "" {
		if call.mustBeCurrent {
			return nil, errStale
		}
		fmt.Fprintf(c.term.log, "Warning: %v.\n", cmp.Or(call.staleWarning, errStale))
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return answer, nil
	}
	if c.JSON {
		_ = printJSON(c.term.out, json.RawMessage(answer)) // Main reports lost output.
	}
	if call.keyIsOptional && response.StatusCode == http.StatusUnauthorized && !hasKey(response.Request) {
		return nil, fmt.Errorf("%s runs without --public-audit, so it needs an API key: pass --key or set "+
			"LINKLEDGER_KEY", c.Server)
	}
	return nil, refusalOf(response, answer)
}

func hasKey(request *http.Request) bool { return request.Header.Get("Authorization") != "" }

// refusalOf gives a *wire.Problem, if the answer is one, with a message that is ready to print.
func refusalOf(response *http.Response, answer []byte) error {
	refusal, err := decode[wire.Problem](answer)
	if err != nil || refusal.Detail == "" {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	refusal.Detail = plain(refusal.Detail + " (" + response.Status + ")")
	if len(refusal.Suggestions) > 0 {
		refusal.Detail += "\nFree just now: " + plain(join(refusal.Suggestions, " "))
	}
	return &refusal
}

// A rawList is a list of any kind. Its items stay as the server wrote them, so that --json loses no field.
type rawList struct {
	wire.List[json.RawMessage]
	// ClickTotals is set only on a list of links.
	ClickTotals wire.TotalsFault `json:"clickTotals,omitempty"`
}

// sendForList reads pages until it has limit items, or all of them when limit is 0, and gives them as one page.
func (c client) sendForList(ctx context.Context, list call, limit int) (json.RawMessage, error) {
	query := url.Values{}
	maps.Copy(query, list.query)
	list.query = query
	all := rawList{List: wire.NewList[json.RawMessage](nil, "")}
	for {
		size := pageSize
		if limit > 0 {
			size = min(size, limit-len(all.Items))
		}
		query.Set("limit", strconv.Itoa(size))
		page, err := fetch[rawList](ctx, c, list)
		if err != nil {
			return nil, err
		}
		all.Items = append(all.Items, page.Items...)
		all.NextCursor = page.NextCursor
		all.ClickTotals = cmp.Or(all.ClickTotals, page.ClickTotals)
		if page.NextCursor == nil || len(all.Items) == limit {
			var out bytes.Buffer
			err := printJSON(&out, all)
			return out.Bytes(), err
		}
		query.Set("cursor", *page.NextCursor)
	}
}
