package erasing_test

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"testing"

	"linkledger/commands"
	"linkledger/internal/jobs/erasing"
	"linkledger/internal/testing/testlog"
)

func TestAStepThatHasNotYetLookedIsWaiting(t *testing.T) {
	f := newFixture(t)
	must(f.erase(commands.EraseLink{}))
	marks := erasing.Marks{Log: f.Log, Side: f.Side, Epoch: "first"}
	finish := erasing.Finish(f.Commands)
	marks.Steps = []erasing.Step{finish, marks.ScrubSideTable()}

	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { marks.Run(ctx, slog.New(slog.DiscardHandler), finish) })
	testlog.Eventually(t, "only the step that never ran is waiting", func() bool {
		steps, _, err := marks.Waiting(ctx)
		return err == nil && slices.Equal(steps, []string{"the side table"})
	})
}
