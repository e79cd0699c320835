package cli

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/wire"
)

// sweepNoteLife is how long a dry run counts as what a later `sweeps start --yes` confirms.
const sweepNoteLife = 24 * time.Hour

// A sweepNote is a file in the user's configuration folder, with the count that a sweep's last dry run showed.
// It carries that count from one run of the program to the next. Its path is empty if the user has no such folder.
type sweepNote struct {
	path string
}

func sweepNoteFor(server string, start wire.StartSweep) sweepNote {
	folder, folderErr := os.UserConfigDir()
	target, targetErr := domain.ParseSweepTarget(start.Domain, start.Account, start.From, start.To)
	if folderErr != nil || targetErr != nil {
		return sweepNote{}
	}
	name := sha256.Sum256(fmt.Appendf(nil, "%q %q", strings.TrimRight(server, "/"), target))
	return sweepNote{path: filepath.Join(folder, "linkledger", "sweeps", fmt.Sprintf("%x", name[:16]))}
}

func (n sweepNote) save(count int) error {
	if n.path == "" {
		return errors.New("there is no configuration folder")
	}
	if err := os.MkdirAll(filepath.Dir(n.path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(n.path, []byte(strconv.Itoa(count)), 0o600)
}

// count is nil if there was no recent dry run. A damaged note gives 0, so that the user is asked again.
func (n sweepNote) count() *int {
	info, err := os.Stat(n.path)
	if err != nil || time.Since(info.ModTime()) > sweepNoteLife {
		return nil
	}
	text, _ := os.ReadFile(n.path)
	count, _ := strconv.Atoi(string(text))
	return &count
}

// forget removes the note. One that cannot be removed only makes a later sweep ask again.
func (n sweepNote) forget() { _ = os.Remove(n.path) }
