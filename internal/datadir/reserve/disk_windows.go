package reserve

import (
	"io/fs"

	"golang.org/x/sys/windows"
)

// diskSpace gives the bytes of a folder's disk that this user may still write, and the disk's size.
func diskSpace(dir string) (free, total int64, err error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return 0, 0, err
	}
	var available, size uint64
	err = windows.GetDiskFreeSpaceEx(name, &available, &size, nil)
	return int64(available), int64(size), err
}

// hasHoles says no: the reserve is written as random bytes here, which no copy leaves out.
func hasHoles(fs.FileInfo) bool { return false }
