package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"linkledger/internal/recovery/backup"
)

// A stageBar shows one stage of a backup or a restore, from its first report.
type stageBar struct {
	out io.Writer
	bar *progressbar.ProgressBar
}

func (s *stageBar) show(progress backup.Progress) {
	const steps = 1000
	if s.bar == nil {
		s.bar = progressbar.NewOptions(
			steps, progressbar.OptionSetWriter(s.out), progressbar.OptionThrottle(200*time.Millisecond),
		)
	}
	s.bar.Describe(fmt.Sprintf("%s: %d events, %d clicks", progress.Stage, progress.Events, progress.Clicks))
	_ = s.bar.Set(int(progress.Done * (steps - 1))) // The last step is the end of the work.
}

func (s *stageBar) end(err error) {
	if s.bar == nil {
		return
	}
	if err == nil {
		_ = s.bar.Finish()
	}
	fmt.Fprintln(s.out)
}
