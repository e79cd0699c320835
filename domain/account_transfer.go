package domain

import "time"

// AccountTransferStarted begins to give every link of the account to another owner.
type AccountTransferStarted struct {
	To     OwnerID `json:"to"`
	Reason Reason  `json:"reason"`
}

// AccountTransferFinished notes that none of those links is left.
type AccountTransferFinished struct{}

func (AccountTransferStarted) Type() EventType  { return "AccountTransferStarted" }
func (AccountTransferFinished) Type() EventType { return "AccountTransferFinished" }

// An AccountTransfer is the state of one. The zero AccountTransfer was never started.
type AccountTransfer struct {
	AccountTransferStarted
	By         Actor     `json:"by"`
	StartedAt  time.Time `json:"startedAt"`
	FinishedAt time.Time `json:"finishedAt,omitzero"`
}

// Running reports whether links may be left to give.
func (t AccountTransfer) Running() bool { return t.To != "" && t.FinishedAt.IsZero() }

// ErrTransferRunning keeps two transfers from dividing an account's links by chance.
var ErrTransferRunning = &Refusal{
	Kind:    Conflict,
	Cause:   "transfer-running",
	Message: "the account's links are still being given to another owner; wait until that has finished",
}

// StartTransfer begins to give the account's links away.
func (a Account) StartTransfer(to OwnerID, reason Reason) ([]Event, error) {
	switch {
	case !a.Exists():
		return nil, ErrAccountNotFound
	case to == a.ID.Owner():
		return nil, InvalidValue("to", "must be another owner than the account itself")
	case reason == "":
		return nil, required("reason")
	case a.Transfer.Running() && a.Transfer.To == to:
		return nil, nil
	case a.Transfer.Running():
		return nil, ErrTransferRunning
	}
	return []Event{AccountTransferStarted{To: to, Reason: reason}}, nil
}

// HandOver gives what the account's transfer does to a link. It leaves one that the account was given after the start,
// so that neither a slow worker nor a transfer in the other direction can undo a later decision.
func (a Account) HandOver(link Link) []Event {
	if link.Owner != a.ID.Owner() || link.Purged || link.TransferredAt.After(a.Transfer.StartedAt) {
		return nil
	}
	return []Event{LinkTransferred{From: link.Owner, To: a.Transfer.To, ByAdmin: true, Reason: a.Transfer.Reason}}
}

// FinishTransfer ends a transfer, if it is the one that is running.
func (a Account) FinishTransfer(done AccountTransfer) []Event {
	if !a.Transfer.Running() || !a.Transfer.StartedAt.Equal(done.StartedAt) {
		return nil
	}
	return []Event{AccountTransferFinished{}}
}
