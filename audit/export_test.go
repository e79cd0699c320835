package audit_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

// writeAs appends one event with the actor and the time that a restore or a recovery would give it.
func (f fixture) writeAs(job domain.Job, at time.Time, stream eventstore.Stream, event domain.Event) {
	revision := domain.Revision(len(must(f.log.ReadStream(f.t.Context(), stream))))
	envelope := eventstore.Envelope{ID: uuid.New(), Stream: stream, Revision: revision, Time: at, Actor: job.Actor()}
	must(f.log.Append(f.t.Context(), stream, revision-1, must(eventstore.Encode(envelope, event))))
}

func TestARecordOfARestartExplainsOnlyWhatItCanHaveLost(t *testing.T) {
	noon := time.Date(2030, 3, 3, 12, 0, 0, 0, time.UTC)
	backup, restart := noon, noon.Add(time.Hour+time.Second/2)
	const kept = 3 // the key, the log's start and a link

	for job, started := range map[domain.Job]domain.LogStarted{
		domain.JobRestore: {Epoch: "second", RestoredFrom: backup},
		domain.JobRecover: {Epoch: "second", RecoveryReason: "An old copy was put back"},
	} {
		f := setUp(t)
		f.log.WriteStream(eventstore.EpochStream, domain.LogStarted{Epoch: "first"})
		f.log.Write("menu", testlog.Created("menu"))
		f.writeAs(job, restart, eventstore.IDStream, domain.IDBlockReserved{Count: 1})
		f.writeAs(job, restart, eventstore.EpochStream, started)
		f.log.Write("later", testlog.Created("later"))
		var export bytes.Buffer
		f.export(&export)

		beforeTheBackup := audit.KeptCheckpoint
		if job == domain.JobRecover {
			beforeTheBackup = audit.MayExplain // A recovery does not know how old the copy was.
		}
		for name, c := range map[string]struct {
			size   int64
			signed time.Time
			want   audit.Bearing
		}{
			"of one lost event":             {kept + 1, noon.Add(time.Minute), audit.MayExplain},
			"longer than the log is now":    {100, noon.Add(time.Minute), audit.MayExplain},
			"of events that were kept":      {kept, noon.Add(time.Minute), audit.KeptCheckpoint},
			"from before the backup":        {kept + 1, noon.Add(-time.Minute), beforeTheBackup},
			"that covers the record":        {kept + 3, noon.Add(2 * time.Hour), audit.BeforeCheckpoint},
			"of the same second as it":      {kept + 3, noon.Add(time.Hour), audit.SameSecond},
			"later, and of a shortened log": {100, noon.Add(2 * time.Hour), audit.BeforeCheckpoint},
		} {
			checkpoint := audit.Checkpoint{Time: c.signed}
			checkpoint.N = c.size
			report := must(audit.CompareExport(bytes.NewReader(export.Bytes()), checkpoint))
			if report.Err() == nil || len(report.Restarts) != 1 {
				t.Fatalf("%s, with a checkpoint %s: %+v", job, name, report)
			}
			found := report.Restarts[0]
			if got := found.BearingOn(checkpoint); got != c.want || found.Kept != kept || found.Line != kept+2 {
				t.Errorf("%s, with a checkpoint %s: %#v has the bearing %d, want %d", job, name, found, got, c.want)
			}
		}
	}
}
