package metrics

// WatchSigningKey reports whether a process lacks the key that the log records.
func (m *Metrics) WatchSigningKey(missing func() bool) {
	m.flag("audit_key_missing", "1 if --audit-dir does not hold the log's signing key.", nil, missing)
}
