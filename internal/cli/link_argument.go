package cli

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"linkledger/domain"
)

// linkArgument names the link that a command is about.
type linkArgument struct {
	Code string `arg:"" help:"The link's code, or its short URL."`
}

// path gives the link's path in the API. Anything but a plain code is for the server to read, since only it knows
// which addresses are its own: --server need not be where short links point.
func (a linkArgument) path(ctx context.Context, term terminal, c client) (string, error) {
	if code, plain := domain.ParseCode(a.Code); plain {
		return "/links/" + string(code), nil
	}
	answer, err := c.send(
		ctx, term, call{method: http.MethodGet, path: "/resolve", query: url.Values{"link": {a.Code}}},
	)
	if err != nil {
		return "", err
	}
	var resolved struct{ Code string }
	if err := json.Unmarshal(answer, &resolved); err != nil {
		return "", err
	}
	return "/links/" + url.PathEscape(resolved.Code), nil
}
