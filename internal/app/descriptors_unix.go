//go:build unix

package app

import (
	"math"
	"syscall"
)

// maxOpenFiles gives how many descriptors the process may have. Go has already raised it as far as it can.
func maxOpenFiles() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32))
}
