package audit

import (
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
