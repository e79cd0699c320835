package domain

import "time"

// DeliveriesPaused holds back everything that the log sends to others. A restore records it, since the restored
// log may be a drill, and a drill must reach nobody.
type DeliveriesPaused struct{}

// DeliveriesResumed undoes DeliveriesPaused. What happened meanwhile is then sent.
type DeliveriesResumed struct {
	Reason Reason `json:"reason,omitempty"`
}

func (DeliveriesPaused) Type() EventType  { return "DeliveriesPaused" }
func (DeliveriesResumed) Type() EventType { return "DeliveriesResumed" }

// Deliveries is the state of the one stream of those events.
type Deliveries struct {
	// PausedAt is zero while deliveries go on.
	PausedAt time.Time
}

// Paused reports whether deliveries wait.
func (d Deliveries) Paused() bool { return !d.PausedAt.IsZero() }

// Evolve applies a recorded event.
func (d Deliveries) Evolve(fact Fact) Deliveries {
	switch fact.Event.(type) {
	case DeliveriesPaused:
		d.PausedAt = fact.At
	case DeliveriesResumed:
		d.PausedAt = time.Time{}
	}
	return d
}

// Resume ends a pause, if there is one.
func (d Deliveries) Resume(reason Reason) []Event {
	if !d.Paused() {
		return nil
	}
	return []Event{DeliveriesResumed{Reason: reason}}
}
