package api

import (
	"context"
	"net/http"

	"linkledger/wire"
)

const manageKeyNotice = "This repeats an earlier request, and a manage key is shown only once. " +
	"If it was lost, make a new link."

func (s *server) getChallenge(context.Context, request) (response, error) {
	challenge, err := s.Commands.NewChallenge()
	return okResponse(challenge), err
}

func (s *server) createAnonymous(ctx context.Context, r request, input wire.Shorten) (response, error) {
	if err := s.Anonymous.Take(ctx, s.Gate.Address(r.Request)); err != nil {
		return response{}, err
	}
	link, key, err := s.Commands.CreateAnonymous(ctx, input)
	shown := s.showLink(link)
	shown.ManageKey = key
	if key == "" {
		shown.Notice = manageKeyNotice
	}
	return response{status: http.StatusCreated, body: shown, etag: etagOf(link.Revision)}, err
}
