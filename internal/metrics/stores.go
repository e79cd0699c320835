package metrics

// WatchLog reports whether the process is refusing to serve the log.
func (m *Metrics) WatchLog(served bool) {
	m.flag("log_not_served", "1 if the log has gone back in time, or its restore has not finished.", nil,
		func() bool { return !served })
}

// WatchStores reports whether a store is left unused because it has turned out to serve another log.
func (m *Metrics) WatchStores(foreign func() bool) {
	m.flag("store_of_another_log", "1 if a store serves another log, and so is not being used.", nil, foreign)
}
