package signing_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"linkledger/audit"
	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/jobs/signing"
	"linkledger/internal/testing/testlog"
)

const adminKey = "an-admin-key-for-the-tests-only"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A lossyLog records appends, but loses the answers while told to.
type lossyLog struct {
	eventstore.Store
	losing bool
}

func (l *lossyLog) Append(
	ctx context.Context, stream eventstore.Stream, after domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	position, err := l.Store.Append(ctx, stream, after, records...)
	if l.losing {
		return eventstore.Position{}, errors.New("the answer was lost")
	}
	return position, err
}

type installation struct {
	t         *testing.T
	log       *lossyLog
	commands  *commands.Service
	inherited domain.PublicKey
}

func newInstallation(t *testing.T) *installation {
	t.Helper()
	log := &lossyLog{Store: testlog.New(t).Store}
	config := commands.Config{Store: log, Log: must(commands.StartLog(t.Context(), log)), AdminKey: adminKey}
	return &installation{t: t, log: log, commands: must(commands.New(config))}
}

func (i *installation) notary(dir string) *signing.Notary {
	return signing.New(signing.Config{
		Dir: dir, Log: i.log, Commands: i.commands,
		InheritedKey: func(context.Context) (domain.PublicKey, error) { return i.inherited, nil },
	})
}

func (i *installation) keys() domain.SigningKeys {
	return must(eventstore.Load[domain.SigningKeys](i.t.Context(), i.log, eventstore.SigningKeyStream))
}

// keyFiles lists keys, drafts and retired keys.
func keyFiles(dir string) []string { return must(filepath.Glob(filepath.Join(dir, "key*"))) }

// folderWithKey gives the audit folder of another installation.
func folderWithKey(t *testing.T) (string, domain.PublicKey) {
	t.Helper()
	dir := t.TempDir()
	return dir, must(newInstallation(t).notary(dir).Keys(t.Context())).Current()
}

func TestProcessesThatStartAtOnceAgreeOnOneKeyAndLeaveNoOther(t *testing.T) {
	i := newInstallation(t)
	dirs := []string{t.TempDir(), t.TempDir(), t.TempDir(), t.TempDir()}
	var starting sync.WaitGroup
	for n := range 3 * len(dirs) {
		starting.Go(func() {
			if err := i.notary(dirs[n%len(dirs)]).Start(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	starting.Wait()
	var signers, files int
	for _, dir := range dirs {
		files += len(keyFiles(dir))
		if err := i.notary(dir).CheckKey(t.Context()); err == nil {
			signers++
		} else if !errors.Is(err, audit.ErrKeyMissing) {
			t.Error(err)
		}
	}
	if recorded := len(i.keys().List); recorded != 1 || signers != 1 || files != 1 {
		t.Errorf("%d keys are recorded, %d folders can sign, and there are %d key files", recorded, signers, files)
	}
}

func TestAKeyIsNotLostWithTheAnswerThatRecordedIt(t *testing.T) {
	i, dir := newInstallation(t), t.TempDir()
	i.log.losing = true
	if _, err := i.notary(dir).Keys(t.Context()); err == nil {
		t.Fatal("the first key's answer was not lost")
	}
	if err := i.notary(dir).CheckKey(t.Context()); err != nil {
		t.Errorf("after the first key: %v", err)
	}
	if _, err := i.notary(dir).ChangeKey(t.Context(), adminKey, "", "Yearly"); err == nil {
		t.Fatal("the change's answer was not lost")
	}
	if err := i.notary(dir).CheckKey(t.Context()); err != nil || len(i.keys().List) != 2 || len(keyFiles(dir)) != 2 {
		t.Errorf("after the change: %v, with %v and %v", err, i.keys().List, keyFiles(dir))
	}
}

func TestAnOlderLogKeepsTheKeyThatItsSideTableNames(t *testing.T) {
	i := newInstallation(t)
	named, key := folderWithKey(t)
	stray, strayKey := folderWithKey(t)
	absent := filepath.Join(t.TempDir(), "mistyped")
	must(i.commands.SetUpAdmin(t.Context(), nil))
	i.inherited = key
	for _, dir := range []string{stray, absent} {
		if err := i.notary(dir).CheckKey(t.Context()); !errors.Is(err, audit.ErrKeyMissing) {
			t.Errorf("%s: %v", dir, err)
		}
	}
	if _, err := os.Stat(absent); err == nil {
		t.Error("a folder was made for a key that is elsewhere")
	}
	if err := i.notary(named).CheckKey(t.Context()); err != nil || i.keys().Current() != key {
		t.Errorf("the named key: %v, with %v", err, i.keys().List)
	}

	// The folder may be another installation's, so its key is neither replaced nor used unless it is named.
	for _, use := range []domain.PublicKey{"", key} {
		_, err := i.notary(stray).ChangeKey(t.Context(), adminKey, use, "Why not")
		if _, refused := errors.AsType[*domain.Refusal](err); !refused || len(keyFiles(stray)) != 1 {
			t.Errorf("changing to %q gave %v, and left %v", use, err, keyFiles(stray))
		}
	}
	if got := must(i.notary(stray).ChangeKey(t.Context(), adminKey, strayKey, "Auditors have this")); got != strayKey {
		t.Errorf("the key is %s, want %s", got, strayKey)
	}
	if err := i.notary(named).CheckKey(t.Context()); !errors.Is(err, audit.ErrKeyMissing) {
		t.Errorf("the replaced key: %v", err)
	}
}

func TestAUsedLogWhoseKeyNothingNamesGetsNoNewOneUnasked(t *testing.T) {
	i, empty := newInstallation(t), t.TempDir()
	must(i.commands.SetUpAdmin(t.Context(), nil))
	if err := i.notary(empty).Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := i.notary(empty).CheckKey(t.Context()); !errors.Is(err, audit.ErrKeyMissing) || len(keyFiles(empty)) > 0 {
		t.Errorf("an empty folder gave %v, and now has %v", err, keyFiles(empty))
	}
	dir, key := folderWithKey(t)
	if err := i.notary(dir).CheckKey(t.Context()); err != nil || i.keys().Current() != key {
		t.Errorf("its own folder gave %v, with %v", err, i.keys().List)
	}
}

func TestADamagedKeyStopsOnlySigningUntilItIsChanged(t *testing.T) {
	i, dir := newInstallation(t), t.TempDir()
	n := i.notary(dir)
	must(n.Keys(t.Context()))
	must(0, os.WriteFile(filepath.Join(dir, "key"), []byte("garbage"), 0o600))
	if err := n.Start(t.Context()); err != nil || !errors.Is(n.CheckKey(t.Context()), audit.ErrKeyMissing) {
		t.Errorf("starting gave %v, and the key %v", err, n.CheckKey(t.Context()))
	}
	for _, refused := range []struct {
		key    domain.APIKey
		reason string
	}{{"a stranger's key", "Damaged"}, {adminKey, ""}} {
		if _, err := n.ChangeKey(t.Context(), refused.key, "", refused.reason); err == nil || len(keyFiles(dir)) != 1 {
			t.Errorf("%+v gave %v, and left %v", refused, err, keyFiles(dir))
		}
	}
	must(n.ChangeKey(t.Context(), adminKey, "", "Damaged"))
	if err := n.CheckKey(t.Context()); err != nil {
		t.Error(err)
	}
}
