package signing

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/mod/sumdb/note"

	"linkledger/domain"
	"linkledger/internal/datadir/atomicfile"
)

const (
	keyFile        = "key"
	checkpointFile = "checkpoint"
	// brokenFile is there while the log itself is known not to match the last checkpoint, whatever the tree says.
	brokenFile = "broken"
)

// A folder is the path of --audit-dir.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) create() error { return os.MkdirAll(string(f), 0o700) }

// errNoLock means that the folder is not there, or cannot be written.
var errNoLock = errors.New("the audit folder cannot be used")

// locked runs work while no other process is using the folder. It does not create the folder.
func (f folder) locked(ctx context.Context, work func() error) error {
	lock := flock.New(f.path("lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return err
		}
		return fmt.Errorf("%w: %w", errNoLock, err)
	}
	return errors.Join(work(), lock.Unlock())
}

// read gives "" for a file that is not there.
func (f folder) read(name string) (string, error) {
	content, err := os.ReadFile(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(content), err
}

// write does not create the folder.
func (f folder) write(name, content string) error {
	return atomicfile.Replace(f.path(name), []byte(content), 0o600)
}

func (f folder) remove(name string) error {
	if err := os.Remove(f.path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// A keyPair is the content of a key file. The zero keyPair stands for none.
type keyPair struct {
	public   domain.PublicKey
	signer   note.Signer
	verifier note.Verifier
}

var errDamagedKey = errors.New("it is not a signing key, or is damaged")

func (f folder) readKey(name string) (keyPair, error) {
	text, err := f.read(name)
	if err != nil || text == "" {
		return keyPair{}, err
	}
	private, public, _ := strings.Cut(strings.TrimSpace(text), "\n")
	signer, signerErr := note.NewSigner(private)
	verifier, verifierErr := note.NewVerifier(public)
	if signerErr != nil || verifierErr != nil || signer.KeyHash() != verifier.KeyHash() {
		return keyPair{}, fmt.Errorf("%s: %w", f.path(name), errDamagedKey)
	}
	return keyPair{public: domain.PublicKey(public), signer: signer, verifier: verifier}, nil
}

// draftFile names a new key's file until the log has recorded that key.
func draftFile(key domain.PublicKey) string {
	digest := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s-draft-%x", keyFile, digest[:8])
}

// makeDraft makes a key. It is on disk before the log hears of it, so a crash cannot leave the log with a key
// that nobody has.
func (f folder) makeDraft() (domain.PublicKey, error) {
	private, public, err := note.GenerateKey(rand.Reader, "linkledger/"+strings.ToLower(rand.Text()[:12]))
	if err != nil {
		return "", err
	}
	key := domain.PublicKey(public)
	return key, f.write(draftFile(key), private+"\n"+public+"\n")
}

// keyFor gives the pair of the key that the log records, or the zero pair if the folder does not have it.
// If that key is still a draft, it takes the place of the key file, which is kept under another name.
func (f folder) keyFor(recorded domain.PublicKey) (keyPair, error) {
	draft, err := f.readKey(draftFile(recorded))
	if err != nil {
		return keyPair{}, err
	}
	if draft.public != "" {
		retired := keyFile + "-retired-" + time.Now().UTC().Format("20060102T150405.000000000")
		if err := os.Rename(f.path(keyFile), f.path(retired)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return keyPair{}, err
		}
		if err := os.Rename(f.path(draftFile(recorded)), f.path(keyFile)); err != nil {
			return keyPair{}, err
		}
	}
	onDisk, err := f.readKey(keyFile)
	if err != nil || onDisk.public != recorded {
		return keyPair{}, err
	}
	return onDisk, nil
}
