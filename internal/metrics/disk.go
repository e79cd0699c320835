package metrics

import "linkledger/internal/datadir/reserve"

// WatchDisk reports on the disk of the SQLite log.
func (m *Metrics) WatchDisk(status func() reserve.Status) {
	m.flag("disk_full", "1 while the data disk is so full that only takedowns are written.", nil, func() bool {
		return status().Full
	})
	m.gauge("disk_free_bytes", "Free space on the data disk, apart from the reserve.", nil, func() float64 {
		return float64(status().Free)
	})
	m.gauge("disk_reserve_bytes", "What is left of the room kept for takedowns.", nil, func() float64 {
		return float64(status().Held)
	})
}
