package feed

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"time"

	"linkledger/internal/datadir/atomicfile"
)

// A savedCopy is the path of a feed's last good content. It is named by a hash of the feed's
// location, so it shows no key, and never stands in for another feed or for a mistyped one.
type savedCopy string

func newSavedCopy(dir, location string) savedCopy {
	hash := sha256.Sum256([]byte(strings.TrimSpace(location)))
	return savedCopy(filepath.Join(dir, hex.EncodeToString(hash[:16])))
}

// isNewerThan reports whether there is a copy that was saved after a time.
func (c savedCopy) isNewerThan(t time.Time) bool {
	info, err := os.Stat(string(c))
	return err == nil && info.ModTime().After(t)
}

// read gives the copy, and when it was saved.
func (c savedCopy) read() (list, time.Time, error) {
	info, err := os.Stat(string(c))
	if err != nil {
		return list{}, time.Time{}, err
	}
	content, err := readFile(string(c))
	if err != nil {
		return list{}, time.Time{}, err
	}
	saved, err := parseWhole(content)
	return saved, info.ModTime(), err
}

func (c savedCopy) write(content []byte) error {
	return atomicfile.Write(string(c), content)
}
