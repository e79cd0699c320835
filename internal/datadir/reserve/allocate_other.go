//go:build !linux

package reserve

import "os"

// allocate gives part of a file blocks on the disk.
func allocate(file *os.File, offset, length int64) error { return writeRandom(file, offset, length) }
