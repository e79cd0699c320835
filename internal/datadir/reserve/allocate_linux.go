package reserve

import (
	"errors"
	"os"
	"syscall"
)

// allocate gives part of a file blocks on the disk, without writing them if the file system can.
func allocate(file *os.File, offset, length int64) error {
	err := syscall.Fallocate(int(file.Fd()), 0, offset, length)
	if errors.Is(err, errors.ErrUnsupported) {
		return writeRandom(file, offset, length)
	}
	return err
}
