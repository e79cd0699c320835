package queries

import (
	"context"
	"errors"

	"linkledger/audit"
	"linkledger/domain"
)

// A SigningKey is one that the log has had.
type SigningKey struct {
	domain.SigningKey
	Current bool
}

// PublicKey gives the key that the log records, whether or not this process can sign with it. Any account may ask.
func (s *Service) PublicKey(ctx context.Context, caller domain.Caller) (domain.PublicKey, error) {
	done, err := s.paceStranger(ctx, caller)
	if err != nil {
		return "", err
	}
	defer done()
	keys, err := s.config.Prover.Notary.Keys(ctx)
	if err == nil && keys.Current() == "" {
		return "", audit.ErrKeyMissing
	}
	return keys.Current(), err
}

// SigningKeys lists every key that the log has had, oldest first. With no limit, it gives them all.
// Anyone may need one to verify old evidence, but only auditors are told why it was changed.
func (s *Service) SigningKeys(ctx context.Context, caller domain.Caller, paging Paging) (Page[SigningKey], error) {
	keys, err := s.config.Prover.Notary.Keys(ctx)
	if err != nil && !errors.Is(err, audit.ErrKeyMissing) {
		return Page[SigningKey]{}, err
	}
	list := make([]SigningKey, len(keys.List))
	for i, key := range keys.List {
		if caller.MayAudit() != nil {
			key.Reason = ""
		}
		list[i] = SigningKey{SigningKey: key, Current: i == len(list)-1}
	}
	return pageOf(list, paging)
}
