package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"linkledger/clicks"
)

// WatchRecorder reports what becomes of the clicks that this process serves.
func (m *Metrics) WatchRecorder(recorder *clicks.Recorder) {
	m.counter("clicks_served_total", "Redirects that were clicks.", nil, recorder.Counts.Served.Load)
	m.counter("clicks_published_total", "Clicks that the transport has taken.", nil, recorder.Counts.Published.Load)
	m.dropped("buffer_full", recorder.Counts.BufferFull.Load)
	m.dropped("stream_full", recorder.Counts.StreamFull.Load)
	m.WatchClickLag("publish", recorder.Lag)
}

// WatchRefusals reports what becomes of the visits that this process refuses.
func (m *Metrics) WatchRefusals(recorder *clicks.Recorder) {
	m.counter("refused_visits_total", "Visits to links that were not active.", nil, recorder.Counts.Served.Load)
	m.counter("refused_visits_dropped_total", "Those of them that will never be counted.", nil, recorder.Dropped)
}

// WatchConsumer reports what becomes of the clicks that are delivered to this process.
func (m *Metrics) WatchConsumer(consumer *clicks.Consumer) {
	m.counter("clicks_stored_total", "Clicks given to the store. A redelivery counts again here, but not there.", nil,
		consumer.Counts.Stored.Load)
	m.counter("refused_visits_stored_total", "Refused visits given to the store, redeliveries included.", nil,
		consumer.Counts.Refused.Load)
	m.counter("click_poison_messages_total", "Messages set aside because they could not be read.", nil,
		consumer.Counts.PoisonMessages.Load)
	m.dropped("too_late", consumer.Counts.TooLate.Load)
}

// WatchClickLag reports how long the oldest click in one stage has waited.
func (m *Metrics) WatchClickLag(stage string, lag func() time.Duration) {
	m.gauge("click_lag_seconds", "Age of the oldest click that is waiting.", prometheus.Labels{"stage": stage},
		func() float64 { return lag().Seconds() })
}

// WatchExpiredMessages reports the messages that this worker has found to be missing from the stream.
func (m *Metrics) WatchExpiredMessages(expired func() uint64) {
	m.counter("click_messages_expired_total", "Messages that Kafka deleted before they were stored.", nil, expired)
}

// WatchClicksElsewhere reports whether a click store that is no longer used holds clicks.
func (m *Metrics) WatchClicksElsewhere(elsewhere func() bool) {
	m.flag("clicks_elsewhere", "1 while statistics lack the clicks of a store that is no longer used.", nil, elsewhere)
}

func (m *Metrics) dropped(reason string, read func() uint64) {
	m.counter("clicks_dropped_total", "Clicks that will never be counted.", prometheus.Labels{"reason": reason}, read)
}
