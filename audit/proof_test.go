package audit_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/note"

	"linkledger/audit"
	"linkledger/audit/sqlite"
	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/jobs/signing"
	"linkledger/internal/testing/testlog"
	"linkledger/projections"
)

func everything(domain.Link) audit.Visibility {
	return audit.Visibility{Destinations: true, Notes: true, Statements: true}
}

func noNotes(domain.Link) audit.Visibility {
	return audit.Visibility{Destinations: true, Statements: true}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type fixture struct {
	audit.Prover
	t   testing.TB
	log testlog.Log
	key note.Verifier
}

func setUp(t testing.TB) fixture {
	t.Helper()
	f := fixture{t: t, log: testlog.New(t)}
	f.Reader = audit.NewReader(f.log)
	f.Notary = signing.New(signing.Config{
		Dir: t.TempDir(), Log: f.log,
		Commands: must(commands.New(commands.Config{
			Store: f.log, Log: domain.LogStarted{PermutationKey: domain.PermutationKey(strings.Repeat("0", 64))},
		})),
		InheritedKey: func(context.Context) (domain.PublicKey, error) { return "", nil },
	})
	f.key = must(note.NewVerifier(string(must(f.Notary.Keys(t.Context())).Current())))
	f.Tree = must(sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "audit.db"), "epoch"))
	t.Cleanup(func() { _ = f.Tree.Close() })
	return f
}

func (f fixture) project() {
	f.t.Helper()
	at := must(f.Tree.Progress(f.t.Context())).Bookmark
	if err := f.Tree.Apply(f.t.Context(), at, f.log.All(at.Position)); err != nil {
		f.t.Fatal(err)
	}
}

// Evidence gives the file that is written, decoded again.
func (f fixture) Evidence(
	ctx context.Context, code domain.Code, visibilityOf func(domain.Link) audit.Visibility,
) (evidence audit.Evidence, err error) {
	file, err := f.Prover.Evidence(ctx, code, visibilityOf)
	if err != nil {
		return evidence, err
	}
	var written bytes.Buffer
	if err := file.Write(ctx, &written, true); err != nil {
		return evidence, err
	}
	err = json.Unmarshal(written.Bytes(), &evidence)
	return evidence, err
}

func (f fixture) checkpoint() audit.Checkpoint {
	return must(audit.OpenCheckpoint([]byte(must(f.Checkpoint(f.t.Context()))), f.key))
}

func (f fixture) export(out io.Writer) {
	for after, more := (eventstore.Position{}), true; more; more = after != (eventstore.Position{}) {
		events, next, err := f.Reader.Export(f.t.Context(), after, 1000, audit.Always(everything(domain.Link{})))
		for _, event := range must(events, err) {
			must(out.Write(append(must(json.Marshal(event)), '\n')))
		}
		after = next
	}
}

// verifyExport gives how many events follow a checkpoint that the export extends.
func verifyExport(export io.Reader, checkpoint audit.Checkpoint) (later int64, err error) {
	report, err := audit.CompareExport(export, checkpoint)
	return report.Events - report.Proven(), errors.Join(err, report.Err())
}

func (f fixture) story() {
	created := testlog.Created("menu")
	created.URL, created.Title = "https://example.org/?a=1&b=<2>", "Käse"
	f.log.WriteStream(
		"account-shop", domain.AccountCreated{AccountID: "shop"}, domain.KeyAdded{KeyID: "k", Hash: "a key's hash"},
	)
	f.log.Write("menu", created, testlog.Blocked())
	f.log.Write("other", testlog.Created("other"))
	f.log.Write("menu", domain.LinkUnblocked{BlockIDs: []domain.BlockID{"b1"}})
	f.project()
}

// eachByteChanged gives copies of a text with one byte changed, in three ways for each byte.
func eachByteChanged(text []byte, check func(at int, changed []byte)) {
	for i := range text {
		for _, bits := range []byte{0x01, 0x02, 0x20} {
			changed := slices.Clone(text)
			changed[i] ^= bits
			check(i, changed)
		}
	}
}

// eachRearrangement gives copies of a list with one item dropped, repeated in place, or swapped with the next.
func eachRearrangement[T any](items []T, check func(how string, changed []T)) {
	for i := range items {
		check(fmt.Sprint("dropping ", i), slices.Delete(slices.Clone(items), i, i+1))
		if i+1 < len(items) {
			swapped := slices.Clone(items)
			swapped[i], swapped[i+1] = swapped[i+1], swapped[i]
			check(fmt.Sprint("swapping ", i), swapped)
			check(fmt.Sprint("adding after ", i), slices.Insert(slices.Clone(items), i, items[i]))
		}
	}
}

func TestTheStoredTreeAgreesWithTheLogAtEverySize(t *testing.T) {
	f := setUp(t)
	for size := 0; size < 300; {
		code := domain.Code(fmt.Sprint("c", size))
		switches := slices.Repeat([]domain.Event{domain.LinkDisabled{}}, size%5)
		f.log.Write(code, append([]domain.Event{testlog.Created(code)}, switches...)...)
		size += 1 + size%5
		f.project()
		if f.checkpoint().Tree != must(audit.Rehash(t.Context(), f.log, 1000)) {
			t.Fatalf("they differ at %d", size)
		}
		for _, proven := range []domain.Code{"c0", code} {
			must(audit.VerifyEvidence(must(json.Marshal(must(f.Evidence(t.Context(), proven, everything)))), f.key))
		}
	}
}

func TestNoChangeToAnExportOrItsCheckpointPasses(t *testing.T) {
	f := setUp(t)
	f.story()
	signed, checkpoint := []byte(must(f.Checkpoint(t.Context()))), f.checkpoint()
	var export bytes.Buffer
	f.export(&export)
	if bytes.Contains(export.Bytes(), []byte("a key's hash")) ||
		must(verifyExport(bytes.NewReader(export.Bytes()), checkpoint)) != 0 {
		t.Fatalf("the export is %s", export.Bytes())
	}
	expectFailure := func(how string, changed []byte) {
		if _, err := verifyExport(bytes.NewReader(changed), checkpoint); err == nil {
			t.Errorf("%s passed", how)
		}
	}
	eachByteChanged(
		export.Bytes(), func(at int, changed []byte) { expectFailure(fmt.Sprint("changing byte ", at), changed) },
	)
	eachRearrangement(
		slices.Collect(bytes.Lines(export.Bytes())),
		func(how string, lines [][]byte) { expectFailure(how, bytes.Join(lines, nil)) },
	)
	eachByteChanged(signed, func(at int, changed []byte) {
		if _, err := audit.OpenCheckpoint(changed, f.key); err == nil {
			t.Errorf("changing byte %d of the checkpoint passed", at)
		}
	})
	if _, err := audit.OpenCheckpoint(signed, setUp(t).key); err == nil {
		t.Error("another key passed")
	}

	f.log.Write("later", testlog.Created("later"))
	export.Reset()
	f.export(&export)
	if must(verifyExport(&export, checkpoint)) != 1 {
		t.Error("a longer log does not extend the checkpoint by one event")
	}
}

func TestNoChangeToEvidencePasses(t *testing.T) {
	f := setUp(t)
	f.story()
	evidence := must(f.Evidence(t.Context(), "menu", noNotes))
	file := must(json.Marshal(evidence))
	verified := must(audit.VerifyEvidence(must(json.MarshalIndent(evidence, "", "  ")), f.key))
	then := must(verified.At(verified.History[1].Time))
	if len(verified.History) != 3 || len(then.Blocks) != 1 ||
		bytes.Contains(file, []byte("private note")) {
		t.Fatalf("the owner's evidence is %s", file)
	}
	expectFailure := func(how string, changed []byte) {
		if _, err := audit.VerifyEvidence(changed, f.key); err == nil {
			t.Errorf("%s passed", how)
		}
	}
	eachByteChanged(file, func(at int, changed []byte) { expectFailure(fmt.Sprint("changing byte ", at), changed) })
	with := func(events []audit.ProvenEvent) []byte {
		changed := evidence
		changed.Events = events
		return must(json.Marshal(changed))
	}
	eachRearrangement(
		evidence.Events, func(how string, events []audit.ProvenEvent) { expectFailure(how, with(events)) },
	)
	expectFailure(
		"adding another link's event",
		with(slices.Concat(evidence.Events, must(f.Evidence(t.Context(), "other", everything)).Events)),
	)
	expectFailure(
		"a field given twice",
		bytes.Replace(file, []byte(`"value":`), []byte(`"value":"https://decoy.example/","value":`), 1),
	)
}

func TestARebuiltTreeCannotLaunderAnotherPast(t *testing.T) {
	f := setUp(t)
	f.story()
	size := f.checkpoint().N
	for _, extra := range []int{-1, 0, 5} {
		f.log = testlog.New(t)
		f.Reader = audit.NewReader(f.log)
		f.log.Write("menu", slices.Repeat([]domain.Event{testlog.Created("menu")}, int(size)+extra)...)
		draft := must(f.Tree.NewDraft(t.Context()))
		if err := projections.Rebuild(t.Context(), f.log, draft, func(projections.RebuildProgress) {}); err != nil {
			t.Fatal(err)
		}
		if _, err := f.Checkpoint(t.Context()); !errors.Is(err, audit.ErrPastChanged) {
			t.Errorf("another log, longer by %d: %v", extra, err)
		}
	}
}

var events = flag.Int("events", 100_000, "how many events the benchmark's log has")

// measure reports how long a step takes, and the most heap in use meanwhile.
func measure(b *testing.B, name string, step func()) {
	runtime.GC()
	var peak uint64
	began, done := time.Now(), make(chan struct{})
	go func() { step(); close(done) }()
	for running := true; running; {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		peak = max(peak, memory.HeapInuse)
		select {
		case <-done:
			running = false
		case <-time.After(20 * time.Millisecond):
		}
	}
	b.ReportMetric(time.Since(began).Seconds(), name+"-s")
	b.ReportMetric(float64(peak>>20), name+"-heap-MiB")
}

func BenchmarkExportAndVerify(b *testing.B) {
	f := setUp(b)
	var writers sync.WaitGroup
	for w := range 100 {
		writers.Go(func() {
			for i := w; i < *events/10; i += 100 {
				code := domain.Code(fmt.Sprintf("c%07d", i))
				created := slices.Repeat([]domain.Event{testlog.Created(code)}, 10)
				records := testlog.Encode(b, eventstore.LinkStream(code), eventstore.NoStream, created...)
				must(f.log.Append(b.Context(), records[0].Stream, eventstore.NoStream, records...))
			}
		})
	}
	writers.Wait()
	file := must(os.Create(filepath.Join(b.TempDir(), "log.jsonl")))
	for b.Loop() {
		measure(b, "tree", func() {
			draft := must(f.Tree.NewDraft(b.Context()))
			must(0, projections.Rebuild(b.Context(), f.log, draft, func(projections.RebuildProgress) {}))
		})
		checkpoint := f.checkpoint()
		measure(b, "export", func() { f.export(io.NewOffsetWriter(file, 0)) })
		measure(b, "verify", func() { must(verifyExport(io.NewSectionReader(file, 0, 1<<40), checkpoint)) })
	}
}
