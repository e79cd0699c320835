package golden

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"linkledger/wire"

	"golang.org/x/mod/sumdb/tlog"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
	"linkledger/eventstore/sealing"
	"linkledger/eventstore/sqlite"
	"linkledger/handlers/problem"
)

// given is what a log is asked.
type given struct {
	At     time.Time     `json:"at"`
	APIKey domain.APIKey `json:"apiKey"`
}

func TestEachLogStillMeansWhatItDid(t *testing.T) {
	for _, dir := range folders(t) {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join(dir, "expected.json"))
			check(t, err)
			var expected struct {
				Given given
				Gives map[string]json.RawMessage
			}
			check(t, json.Unmarshal(text, &expected))
			got := observe(t, openCopy(t, dir), expected.Given)
			if len(got) != len(expected.Gives) {
				t.Errorf("the log gives %d things, want %d", len(got), len(expected.Gives))
			}
			for name, stored := range expected.Gives {
				var want bytes.Buffer
				check(t, json.Compact(&want, stored))
				have, err := json.Marshal(got[name])
				check(t, err)
				if !bytes.Equal(have, want.Bytes()) {
					t.Errorf("%s is\n%s\nwant\n%s", name, have, &want)
				}
			}
		})
	}
}

func TestTheLogsHoldEveryEventType(t *testing.T) {
	held := map[domain.EventType]bool{}
	for _, dir := range folders(t) {
		for _, record := range readAll(t, openCopy(t, dir)) {
			held[record.Type] = true
		}
	}
	for _, name := range eventstore.EventTypes() {
		if !held[name] {
			t.Errorf("no log in testdata has a %s; add a folder with one that does", name)
		}
	}
}

func TestEveryEventTypeIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/events.md")
	check(t, err)
	for _, name := range eventstore.EventTypes() {
		if !strings.Contains(string(page), "| `"+string(name)+"` |") {
			t.Errorf("docs/events.md has no row for %s", name)
		}
	}
}

// observe gives everything that a log must go on meaning. It writes to the log, last.
func observe(t *testing.T, log eventstore.Store, ask given) map[string]form {
	t.Helper()
	records := readAll(t, log)
	got := map[string]form{"tree": treeOf(t, records)}
	for _, record := range records {
		event, err := eventstore.Decode(record)
		check(t, err)
		if fact := factForm(event); fact != nil {
			got[fmt.Sprint(record.Stream, " at ", record.Revision)] = fact
		}
		switch stream, name := record.Stream, string(record.Stream); {
		case record.Revision > 0:
		case strings.HasPrefix(name, "link-"):
			link := load[domain.Link](t, log, stream)
			got[name], got["visit to "+string(link.Code)] = linkForm(link), visit(link, ask.At)
			if !link.IsPlain() {
				got["behaviour of "+string(link.Code)] = behaviourForm(t, log, link, ask.At)
			}
		case stream == eventstore.ShortDomainStream:
			got[name] = shortDomainsForm(load[domain.ShortDomains](t, log, stream))
		case strings.HasPrefix(name, "account-"):
			got[name] = accountForm(load[domain.Account](t, log, stream))
		case strings.HasPrefix(name, "report-"):
			got[name] = reportForm(load[domain.Report](t, log, stream))
		case strings.HasPrefix(name, "sweep-"):
			got[name] = sweepForm(load[domain.Sweep](t, log, stream))
		case strings.HasPrefix(name, "request-"):
			got[name] = requestForm(load[domain.Request](t, log, stream))
		case strings.HasPrefix(name, "ledger-session-"):
			got[name] = form{"ended": load[domain.Session](t, log, stream).Ended}
		case stream == eventstore.SigningKeyStream:
			got[name] = signingKeysForm(load[domain.SigningKeys](t, log, stream))
		case stream == eventstore.DeliveryStream:
			got[name] = form{"pausedAt": load[domain.Deliveries](t, log, stream).PausedAt}
		case stream == eventstore.RuleStream:
			got[name] = rulesForm(load[domain.Rules](t, log, stream))
		case strings.HasPrefix(name, string(eventstore.WebhookStream)):
			got[name] = webhooksForm(load[domain.Webhooks](t, log, stream))
		}
	}
	started, err := commands.StartLog(t.Context(), log)
	check(t, err)
	service, err := commands.New(commands.Config{Store: log, Log: started, Now: func() time.Time { return ask.At }})
	check(t, err)
	caller, err := service.Authenticate(t.Context(), ask.APIKey)
	check(t, err)
	created, err := service.Create(t.Context(), caller, wire.CreateLink{URL: "https://example.org/next"})
	check(t, err)
	got["caller"] = form{"account": caller.Account, "key": caller.Key, "roles": caller.Roles}
	got["log"] = form{"epoch": started.Epoch, "nextCode": created.Link.Code}
	return got
}

func visit(link domain.Link, at time.Time) form {
	status := link.Status(at)
	answer := form{"status": status, "http": problem.VisitStatus(domain.Visit{Status: status}, link.Permanent)}
	if status == domain.StatusActive {
		answer["location"] = link.URL
	}
	return answer
}

func treeOf(t *testing.T, records []eventstore.Record) form {
	t.Helper()
	var stored []tlog.Hash
	reader := tlog.HashReaderFunc(func(indexes []int64) ([]tlog.Hash, error) {
		hashes := make([]tlog.Hash, len(indexes))
		for i, index := range indexes {
			hashes[i] = stored[index]
		}
		return hashes, nil
	})
	for i, record := range records {
		digest, err := record.Hash()
		check(t, err)
		hashes, err := tlog.StoredHashes(int64(i), digest[:], reader)
		check(t, err)
		stored = append(stored, hashes...)
	}
	root, err := tlog.TreeHash(int64(len(records)), reader)
	check(t, err)
	return form{"size": len(records), "root": hex.EncodeToString(root[:])}
}

func folders(t *testing.T) []string {
	t.Helper()
	dirs, err := filepath.Glob("testdata/*")
	if err != nil || len(dirs) == 0 {
		t.Fatalf("found no logs: %v", err)
	}
	return dirs
}

// openCopy leaves the original alone, since opening a log may migrate it.
func openCopy(t *testing.T, dir string) eventstore.Store {
	t.Helper()
	copied := t.TempDir()
	check(t, os.CopyFS(copied, os.DirFS(dir)))
	log, err := sqlite.Open(t.Context(), filepath.Join(copied, "events.db"))
	check(t, err)
	t.Cleanup(func() { check(t, log.Close()) })
	keys, err := eventstore.Load[domain.Encryption](t.Context(), log, eventstore.EncryptionStream)
	check(t, err)
	var ring *sealing.Keyring
	if len(keys.Needed) > 0 {
		ring, err = sealing.ReadKeyring(filepath.Join(dir, "encryption-key"))
		check(t, err)
	}
	sealer, err := sealing.NewSealer(ring, keys)
	check(t, err)
	return erasure.Mask(sealer.Wrap(log))
}

func readAll(t *testing.T, log eventstore.Reader) []eventstore.Record {
	t.Helper()
	records, err := log.ReadAll(t.Context(), eventstore.Position{}, 1<<20)
	check(t, err)
	return records
}

func load[S eventstore.State[S]](t *testing.T, log eventstore.Reader, stream eventstore.Stream) S {
	t.Helper()
	state, err := eventstore.Load[S](t.Context(), log, stream)
	check(t, err)
	return state
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
