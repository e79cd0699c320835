//go:build unix

package reserve

import (
	"io/fs"
	"syscall"
)

// diskSpace gives the bytes of a folder's disk that a user other than root may still write, and the disk's size.
func diskSpace(dir string) (free, total int64, err error) {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(dir, &disk); err != nil {
		return 0, 0, err
	}
	blockSize := int64(disk.Bsize) //nolint:unconvert // Its type differs between systems.
	return max(0, int64(disk.Bavail)*blockSize), int64(disk.Blocks) * blockSize, nil
}

// hasHoles reports whether a file takes much less of the disk than its length says.
func hasHoles(info fs.FileInfo) bool {
	const statBlockSize = 512
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Blocks*statBlockSize < info.Size()-growStep
}
