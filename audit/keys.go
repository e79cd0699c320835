package audit

import (
	"context"
	"errors"
	"slices"

	"linkledger/domain"
)

// ErrKeyMissing matches every refusal to sign for want of the log's key. KeyMissing makes them.
var ErrKeyMissing = &domain.Refusal{
	Kind: domain.Conflict, Cause: "signing-key-missing",
	Message: "nothing is signed, because the log records no signing key and --audit-dir has none to record. " +
		keyAdvice,
}

const keyAdvice = "Give every api and worker process the folder that holds the key. " +
	"If it is lost, an admin can run `linkledger audit change-key`"

// KeyMissing is the refusal of a process that does not have the key which the log records.
func KeyMissing(key domain.PublicKey) *domain.Refusal {
	refusal := *ErrKeyMissing
	refusal.Message = "nothing is signed, because --audit-dir does not hold the log's signing key, " +
		string(key) + ". " + keyAdvice
	return &refusal
}

// PublicKey gives the key that the log records, whether or not this process can sign with it.
func (p Prover) PublicKey(ctx context.Context) (domain.PublicKey, error) {
	keys, err := p.Notary.Keys(ctx)
	if err == nil && keys.Current() == "" {
		return "", ErrKeyMissing
	}
	return keys.Current(), err
}

// Keys gives every key that the log has had, oldest first. Anyone may need one to verify
// old evidence, but only auditors are told why it was changed.
func (p Prover) Keys(ctx context.Context, caller domain.Caller) ([]domain.SigningKey, error) {
	keys, err := p.Notary.Keys(ctx)
	if err != nil && !errors.Is(err, ErrKeyMissing) {
		return nil, err
	}
	list := slices.Clone(keys.List)
	if caller.Require(domain.RoleAuditor) != nil {
		for i := range list {
			list[i].Reason = ""
		}
	}
	return list, nil
}
