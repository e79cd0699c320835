package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"linkledger/internal/recovery/backup"
)

// barSteps is the length of a bar that shows a fraction. Its last step is kept for the end of the work.
const barSteps = 1000

// newBar makes a progress bar. Failing to draw one is no reason to stop, so callers ignore its errors.
func newBar(out io.Writer, total int, options ...progressbar.Option) *progressbar.ProgressBar {
	common := []progressbar.Option{progressbar.OptionSetWriter(out), progressbar.OptionThrottle(200 * time.Millisecond)}
	return progressbar.NewOptions(total, append(common, options...)...)
}

// A stageBar shows one stage of a backup or a restore, from its first report.
type stageBar struct {
	out io.Writer
	bar *progressbar.ProgressBar
}

func (s *stageBar) show(progress backup.Progress) {
	if s.bar == nil {
		s.bar = newBar(s.out, barSteps)
	}
	s.bar.Describe(fmt.Sprintf("%s: %d events, %d clicks", progress.Stage, progress.Events, progress.Clicks))
	_ = s.bar.Set(int(progress.Done * (barSteps - 1)))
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
