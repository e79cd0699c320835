package backup

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/sqlite"
)

// copyOfLog gives a new log with the events of another, which may be nil.
func copyOfLog(t *testing.T, from eventstore.Store) eventstore.Store {
	t.Helper()
	log, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "events.db"))
	check(t, err)
	t.Cleanup(func() { check(t, log.Close()) })
	if from == nil {
		_, err := commands.StartLog(t.Context(), log)
		check(t, err)
		return log
	}
	records, err := from.ReadAll(t.Context(), eventstore.Position{}, pageSize)
	check(t, err)
	check(t, log.AppendMany(t.Context(), records))
	return log
}

// extendLog adds one event, which no other log has.
func extendLog(t *testing.T, log eventstore.Store) {
	t.Helper()
	block, last, err := eventstore.LoadLast[domain.IDBlockReserved](t.Context(), log, eventstore.IDStream)
	check(t, err)
	next, err := block.Next(0)
	check(t, err)
	record, err := eventstore.Encode(eventstore.Envelope{
		ID: uuid.New(), Stream: eventstore.IDStream, Revision: last.Revision + 1, Operation: uuid.New(),
		Time: domain.Instant(time.Now()), Actor: domain.JobRestore.Actor(),
	}, next)
	check(t, err)
	_, err = log.Append(t.Context(), eventstore.IDStream, last.Revision, record)
	check(t, err)
}

func saveLog(t *testing.T, path string, log eventstore.Store, report ProgressFunc) error {
	t.Helper()
	_, err := Save(t.Context(), path, Source{Log: log}, time.Now(), report)
	return err
}

func namesIn(t *testing.T, dir string) string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func TestSaveReplacesOnlyABackupThatTheLogExtends(t *testing.T) {
	ours := copyOfLog(t, nil)
	rewound := copyOfLog(t, ours)
	parted := copyOfLog(t, ours)
	extendLog(t, parted)
	extendLog(t, parted)
	path := filepath.Join(t.TempDir(), "backup")
	check(t, saveLog(t, path, ours, nil))
	extendLog(t, ours)
	check(t, saveLog(t, path, ours, nil))
	whole, err := os.ReadFile(path)
	check(t, err)

	for _, c := range []struct {
		name    string
		log     eventstore.Store
		content []byte
		want    string
	}{
		{"another log", copyOfLog(t, nil), whole, "another installation"},
		{"a log that went back", rewound, whole, "events that this log does not have"},
		{"a log that went back and grew again", parted, whole, "events that this log does not have"},
		{"a backup that is cut short", ours, whole[:len(whole)*2/3], "left alone"},
	} {
		check(t, os.WriteFile(path, c.content, 0o600))
		if err := saveLog(t, path, c.log, nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(after, c.content) {
			t.Errorf("%s: the file was changed", c.name)
		}
	}
}

func TestSaveKeepsWhatAnotherRunWroteMeanwhile(t *testing.T) {
	ours := copyOfLog(t, nil)
	others := map[string]eventstore.Store{"a later backup": ours, "another installation": copyOfLog(t, nil)}
	for want, other := range others {
		dir := t.TempDir()
		path := filepath.Join(dir, "backup")
		err := saveLog(t, path, ours, func(progress Progress) {
			if progress.Events > 0 {
				extendLog(t, other)
				check(t, saveLog(t, path, other, nil))
			}
		})
		if err == nil || !strings.Contains(err.Error(), want) || namesIn(t, dir) != "backup" {
			t.Errorf("got %v, want %q; the folder holds %s", err, want, namesIn(t, dir))
		}
	}
}

func TestSaveClearsUpAfterKilledRunsOnly(t *testing.T) {
	log := copyOfLog(t, nil)
	dir := t.TempDir()
	killed, err := newDraft(t.Context(), filepath.Join(dir, "sunday"))
	check(t, err)
	check(t, os.WriteFile(killed.path(), []byte("half"), 0o600))
	check(t, killed.lock.Unlock()) // as the system does when a process dies
	check(t, os.WriteFile(filepath.Join(dir, "download.partial"), nil, 0o600))

	// The inner run clears up while the outer one is writing.
	check(t, saveLog(t, filepath.Join(dir, "monday"), log, func(Progress) {
		check(t, saveLog(t, filepath.Join(dir, "tuesday"), log, nil))
	}))
	if names := namesIn(t, dir); names != "download.partial monday tuesday" {
		t.Errorf("the folder holds %s", names)
	}
}
