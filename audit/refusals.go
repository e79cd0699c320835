package audit

import (
	"fmt"

	"linkledger/domain"
)

// ErrKeyMissing matches every refusal to sign because the log's key is missing. KeyMissing makes them.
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

// ErrPastChanged is the refusal to sign a log that does not extend what was signed before.
var ErrPastChanged = &domain.Refusal{
	Kind: domain.Conflict, Cause: "past-changed",
	Message: pastChanged + "Its past was changed, or events were lost. " + acknowledgeAdvice,
}

const (
	pastChanged       = "the log no longer extends the last signed checkpoint, so nothing will be signed. "
	acknowledgeAdvice = "If that is understood, an admin can run `linkledger audit acknowledge`"
)

// PastChangedAfter is ErrPastChanged for a log that records a likely cause.
func PastChangedAfter(restart Restart) *domain.Refusal {
	refusal := *ErrPastChanged
	// Owners see this too, so it leaves out the reason for a recovery.
	refusal.Message = fmt.Sprintf("%sIt records %s, which can have lost signed events. %s",
		pastChanged, restart.summary(), acknowledgeAdvice)
	return &refusal
}
