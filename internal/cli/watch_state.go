package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"linkledger/audit"
	"linkledger/internal/datadir/atomicfile"
)

const (
	// stateLockWait is how long a run waits for another that has the same state file.
	stateLockWait = time.Minute
	// stateFileMode lets anyone read a checkpoint, which holds no secret.
	stateFileMode = 0o644
)

// A watchState is the file of `audit watch --state`, held by one run at a time. It is a signed checkpoint, so damage
// to it is noticed and `audit verify` can read it.
type watchState struct {
	path string
	lock *flock.Flock
}

// lockWatchState waits for other runs. Otherwise two could each accept a different extension of one checkpoint, and
// the second to save would hide that from the next run.
func lockWatchState(ctx context.Context, path string) (watchState, error) {
	if path == "" {
		return watchState{}, errors.New("--state must name a file")
	}
	// Saving replaces the file, which would cut a symbolic link.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if _, err := os.Readlink(path); err == nil {
		return watchState{}, fmt.Errorf("nothing was checked, since %s is a symbolic link to no file", path)
	}
	state := watchState{path: path, lock: flock.New(path + ".lock")}
	ctx, cancel := context.WithTimeout(ctx, stateLockWait)
	defer cancel()
	_, err := state.lock.TryLockContext(ctx, 20*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return state, fmt.Errorf("another `audit watch` has been using %s for over %s", path, stateLockWait)
	}
	if err != nil {
		return state, fmt.Errorf("--state must be in a folder that exists and can be written: %w", err)
	}
	return state, nil
}

func (s watchState) unlock() {
	_ = s.lock.Unlock() // The lock ends with the process in any case.
}

// read gives the zero checkpoint only if there is no file. An empty or damaged one is not a first run: taking it for
// one would accept any log.
func (s watchState) read(keys []note.Verifier) (signedCheckpoint, error) {
	kept, err := readCheckpoint(s.path, keys)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return kept, nil
	}
	if other, ok := errors.AsType[*audit.OtherKeyError](err); ok {
		return kept, fmt.Errorf("%s was signed by a key that was not given, named %q. If the key was changed, give "+
			"--public-key for both the old and the new one; another log needs its own --state", s.path, other.Signer)
	}
	return kept, fmt.Errorf("the state cannot be read, so nothing was checked: %w\n"+
		"Put back any checkpoint that you kept, or remove the file to trust the log as it is now", err)
}

func (s watchState) save(checkpoint signedCheckpoint) error {
	if err := atomicfile.Replace(s.path, []byte(checkpoint.note), stateFileMode); err != nil {
		return fmt.Errorf("save the checkpoint in %s: %w", s.path, err)
	}
	return nil
}

// breakEvidence is all that the server showed in a run that failed. Its fields are named so that the file can be read
// as a checkpoint, the server's, and as a consistency proof.
type breakEvidence struct {
	Kept       string `json:"kept"`
	Checkpoint string `json:"checkpoint"`
	audit.ConsistencyProof
	Restarts []audit.RecordedRestart `json:"restarts,omitempty"`
}

// keepEvidence writes a file beside the state, and gives its path. There is one file for each checkpoint and kind of
// break, and the first stays: later runs neither replace it nor fill the disk, and get fs.ErrExist.
func (s watchState) keepEvidence(kind breakKind, kept tlog.Tree, evidence breakEvidence) (string, error) {
	path := fmt.Sprintf("%s.%s-%d-%x.json", s.path, kind, kept.N, kept.Hash[:4])
	if isFile(path) {
		return path, fs.ErrExist
	}
	text, err := json.Marshal(evidence)
	if err == nil {
		err = atomicfile.Replace(path, append(text, '\n'), stateFileMode)
	}
	if err != nil {
		return "", err
	}
	return path, nil
}
