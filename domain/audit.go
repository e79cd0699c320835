package domain

// BreakAcknowledged records that an admin knows that the log lacks events which were signed, as after a restore.
// Checkpoint is the signed checkpoint that the log no longer matches, kept so that the break stays on record. It is
// empty if the server had no such checkpoint, because its audit folder was no newer than the backup.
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
