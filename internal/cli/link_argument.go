package cli

import (
	"context"
	"net/url"
	"strings"

	"linkledger/domain"
	"linkledger/wire"
)

// linkArgument names the link that a command is about.
type linkArgument struct {
	Code string `arg:"" help:"The link's code, or its short URL."`
}

// linkPath gives the path in the API of a link that is named by its code or its short URL.
func linkPath(ctx context.Context, api client, link string) (string, error) {
	code, err := linkCode(ctx, api, link)
	return "/links/" + url.PathEscape(string(code)), err
}

// linkCode gives the code of a link that is named by that or by its short URL. Only the server knows which
// addresses are its own, since --server need not be where short links point. So it reads anything but a code,
// and a code with capitals too, which may mean another where case is ignored.
func linkCode(ctx context.Context, api client, link string) (domain.Code, error) {
	if code, ok := domain.ParseCode(link); ok && link == strings.ToLower(link) {
		return code, nil
	}
	resolved, err := fetch[wire.Resolved](ctx, api, get("/resolve", url.Values{"link": {link}}))
	return resolved.Code, err
}
