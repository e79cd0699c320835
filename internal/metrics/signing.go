package metrics

// WatchSigningKey reports whether a process lacks the key that the log records.
func (m *Metrics) WatchSigningKey(missing func() bool) {
	m.flag("audit_key_missing", "1 if --audit-dir does not hold the log's signing key.", nil, missing)
}

// WatchSigning reports whether a worker is refusing to sign checkpoints.
func (m *Metrics) WatchSigning(refusing func() bool) {
	m.flag("audit_past_changed", "1 if the log no longer extends the last signed checkpoint.", nil, refusing)
}
