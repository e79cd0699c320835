package sqlite

import (
	"bytes"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func markerOf(n int) string { return fmt.Sprintf("marker%04d", n) }

// markedRecord is a link whose destination repeats a marker, up to several pages of it.
func markedRecord(t *testing.T, n int, random *rand.Rand) eventstore.Record {
	t.Helper()
	code := domain.Code(fmt.Sprint("link", n))
	url := strings.Repeat(markerOf(n), 1+random.IntN(5)*random.IntN(2)*random.IntN(200))
	envelope := eventstore.Envelope{ID: uuid.New(), Stream: eventstore.LinkStream(code)}
	record, err := eventstore.Encode(envelope, domain.LinkCreated{Code: code, URL: domain.Destination(url)})
	succeed(t, err)
	return record
}

func bytesOfFolder(t *testing.T, dir string) (all []byte) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	succeed(t, err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		succeed(t, err)
		all = append(all, content...)
	}
	return all
}

// fillWithoutWiping makes a file as a release did that had no secure_delete.
func fillWithoutWiping(t *testing.T, path string, records []eventstore.Record) {
	t.Helper()
	earlier := settings
	earlier.Pragmas = []string{"journal_mode(WAL)", "synchronous(OFF)"}
	db, err := earlier.Open(t.Context(), path)
	succeed(t, err)
	defer func(db *sql.DB) { succeed(t, db.Close()) }(db)
	for _, r := range records {
		_, err := db.ExecContext(t.Context(), insertRecord,
			r.ID[:], string(r.Stream), int64(r.Revision), string(r.Type), r.Envelope, r.Data, r.Private)
		succeed(t, err)
	}
}

func TestAnOverwrittenValueIsInNoByteOfTheFiles(t *testing.T) {
	const links = 400
	for _, isEarlier := range []bool{false, true} {
		t.Run(fmt.Sprint("file of an earlier release: ", isEarlier), func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			dir := t.TempDir()
			path := filepath.Join(dir, "events.db")
			var records []eventstore.Record
			for n := range links {
				records = append(records, markedRecord(t, n, random))
			}
			if isEarlier {
				fillWithoutWiping(t, path, records)
			}
			store, err := Open(t.Context(), path)
			succeed(t, err)
			defer func() { succeed(t, store.Close()) }()
			succeed(t, store.AppendMany(t.Context(), records))
			stored, err := store.ReadAll(t.Context(), eventstore.Position{}, links)
			succeed(t, err)

			// The first rows come last, since overwriting them may write the whole file anew.
			erased := map[int]bool{}
			for _, from := range []int{300, 200, 100, 0} {
				var blankings []eventstore.Blanking
				for n := from; n < from+100; n++ {
					if erased[n] = n < 3 || random.IntN(2) == 0; erased[n] {
						values, err := stored[n].PrivateValues()
						succeed(t, err)
						digests := map[eventstore.PrivateName]eventstore.Digest{
							"url": values["url"].Digest(), "title": values["title"].Digest(),
						}
						blankings = append(blankings, eventstore.Blanking{At: stored[n].Bookmark(), Digests: digests})
					}
				}
				succeed(t, store.Overwrite(t.Context(), blankings))
				succeed(t, store.Overwrite(t.Context(), blankings))
				content := bytesOfFolder(t, dir)
				for n := from; n < from+100; n++ {
					if found := bytes.Contains(content, []byte(markerOf(n))); found == erased[n] {
						t.Errorf("link %d: erased %t, and in the files %t", n, erased[n], found)
					}
				}
			}

			after, err := store.ReadAll(t.Context(), eventstore.Position{}, links)
			succeed(t, err)
			for n, record := range after {
				record.Erasures = map[eventstore.PrivateName]domain.Revision{"url": 0, "title": 0}
				got, err := record.Hash()
				succeed(t, err)
				if want, _ := stored[n].Hash(); got != want || record.Position != stored[n].Position {
					t.Errorf("link %d has another hash or position", n)
				}
			}
		})
	}
}
