package api

import (
	"context"
	"net/http"

	"linkledger/domain"
)

type resolvedJSON struct {
	Code domain.Code `json:"code"`
}

// resolveShortURL lets a client, which cannot know which addresses are ours, turn a short URL into a code.
func (s *server) resolveShortURL(_ context.Context, r request) (response, error) {
	code, err := s.Queries.ResolveShortURL(r.parameter("link"), r.Host)
	return response{status: http.StatusOK, body: resolvedJSON{Code: code}}, err
}
