package domain

// BreakAcknowledged is an admin's word that the log is known not to extend all that was signed, as after a restore.
// It keeps the checkpoint that no longer holds, so the break stays in the record. That is empty if the server had
// none, because its audit folder was no newer than the backup.
type BreakAcknowledged struct {
	Checkpoint string `json:"checkpoint"`
	Reason     Reason `json:"reason"`
}

func (BreakAcknowledged) Type() EventType { return "BreakAcknowledged" }

// Breaks is the state of the one stream of acknowledgements.
type Breaks struct {
	StreamEnd
}

// Evolve applies a recorded event.
func (Breaks) Evolve(fact Fact) Breaks { return Breaks{endAfter(fact)} }

// Acknowledge records a break.
func (Breaks) Acknowledge(checkpoint string, reason Reason) ([]Event, error) {
	if reason == "" {
		return nil, required("reason")
	}
	return []Event{BreakAcknowledged{Checkpoint: checkpoint, Reason: reason}}, nil
}
