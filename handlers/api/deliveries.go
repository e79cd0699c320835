package api

import (
	"context"
	"net/http"
)

type deliveriesJSON struct {
	Paused bool `json:"paused"`
}

func (s *server) resumeDeliveries(ctx context.Context, r request) (response, error) {
	reason, err := r.onlyReason()
	if err != nil {
		return response{}, err
	}
	err = s.Commands.ResumeDeliveries(ctx, r.caller, reason)
	return response{status: http.StatusOK, body: deliveriesJSON{Paused: false}}, err
}
