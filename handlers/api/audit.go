package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/queries"
)

type logEntryJSON struct {
	entryJSON
	Stream    string    `json:"stream"`
	Operation uuid.UUID `json:"operation"`
}

type checkpointJSON struct {
	// Checkpoint is a signed note.
	Checkpoint string `json:"checkpoint"`
}

type publicKeyJSON struct {
	PublicKey domain.PublicKey `json:"publicKey"`
}

type signingKeyJSON struct {
	PublicKey  domain.PublicKey `json:"publicKey"`
	RecordedAt time.Time        `json:"recordedAt"`
	Current    bool             `json:"current"`
	Reason     domain.Reason    `json:"reason,omitempty"`
}

// timeParameter gives the zero time if there is none. The + of an offset arrives as a space unless it was escaped.
func (r request) timeParameter(name string) (time.Time, error) {
	if text := r.parameter(name); text != "" {
		return domain.ParseTime(name, strings.ReplaceAll(text, " ", "+"))
	}
	return time.Time{}, nil
}

func (s *server) searchLog(ctx context.Context, r request) (response, error) {
	paging, pagingErr := r.paging()
	from, fromErr := r.timeParameter("from")
	to, toErr := r.timeParameter("to")
	if err := cmp.Or(pagingErr, fromErr, toErr); err != nil {
		return response{}, err
	}
	filter := queries.LogFilter{
		Actor:       r.parameter("actor"),
		Type:        domain.EventType(r.parameter("type")),
		Link:        r.parameter("link"),
		RequestHost: r.Host,
		From:        from,
		To:          to,
	}
	page, err := s.Queries.SearchLog(ctx, r.caller, filter, paging)
	return listResponse(page, showLogEntry), err
}

func showLogEntry(e audit.Entry) logEntryJSON {
	return logEntryJSON{entryJSON: showEntry(e), Stream: string(e.Stream), Operation: e.Operation}
}

func (s *server) exportLog(ctx context.Context, r request) (response, error) {
	paging, err := r.paging()
	if err != nil {
		return response{}, err
	}
	page, err := s.Queries.ExportLog(ctx, r.caller, paging)
	return listResponse(page, func(d audit.Disclosure) audit.Disclosure { return d }), err
}

func (s *server) getCheckpoint(ctx context.Context, r request) (response, error) {
	signed, err := s.Queries.Checkpoint(ctx, r.caller)
	return response{status: http.StatusOK, body: checkpointJSON{signed}}, err
}

func (s *server) getPublicKey(ctx context.Context, _ request) (response, error) {
	key, err := s.Queries.PublicKey(ctx)
	return response{status: http.StatusOK, body: publicKeyJSON{key}}, err
}

func (s *server) listSigningKeys(ctx context.Context, r request) (response, error) {
	paging, err := r.paging()
	if err != nil {
		return response{}, err
	}
	page, err := s.Queries.SigningKeys(ctx, r.caller, paging)
	return listResponse(page, showSigningKey), err
}

func showSigningKey(k queries.SigningKey) signingKeyJSON {
	return signingKeyJSON{PublicKey: k.PublicKey, RecordedAt: k.RecordedAt, Current: k.Current, Reason: k.Reason}
}

func (s *server) changeSigningKey(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	reason := r.reason(body)
	var use domain.PublicKey
	if text := body.text("publicKey"); text != nil {
		use = domain.PublicKey(strings.TrimSpace(*text))
	}
	if err := cmp.Or(r.caller.Require(domain.RoleAdmin), body.finish()); err != nil {
		return response{}, err
	}
	key, err := s.ChangeSigningKey(ctx, r.key, use, reason)
	return response{status: http.StatusOK, body: publicKeyJSON{key}}, err
}

func (s *server) acknowledgeBreak(ctx context.Context, r request) (response, error) {
	reason, err := r.onlyReason()
	if err = cmp.Or(r.caller.Require(domain.RoleAdmin), err); err == nil {
		err = s.AcknowledgeBreak(ctx, r.key, reason)
	}
	if err != nil {
		return response{}, err
	}
	return s.getCheckpoint(ctx, r)
}

func (s *server) getEvidence(ctx context.Context, r request) (response, error) {
	code, err := r.code()
	if err != nil {
		return response{}, err
	}
	evidence, err := s.Queries.Evidence(ctx, r.caller, code)
	return response{status: http.StatusOK, body: evidence}, err
}
