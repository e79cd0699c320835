package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"golang.org/x/term"
)

// A checkedOutput is standard output. It remembers the first write that failed, so that
// commands can print without checking and still never report success for lost output.
type checkedOutput struct {
	out io.Writer

	mu      sync.Mutex
	failure error
}

func newCheckedOutput(out io.Writer) *checkedOutput {
	// A write to a closed pipe then fails as any other does. By default it ends the process with no word of what was
	// lost.
	signal.Ignore(syscall.SIGPIPE)
	return &checkedOutput{out: out}
}

// Write writes nothing after a failure, so that the output is cut short and never has a hole in it.
func (o *checkedOutput) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.failure != nil {
		return 0, o.failure
	}
	written, err := o.out.Write(data)
	o.failure = err
	return written, err
}

// explain gives a command's own error, which may be nil, together with what it means if output was lost.
func (o *checkedOutput) explain(err error) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.failure == nil {
		return err
	}
	if !errors.Is(err, o.failure) {
		err = errors.Join(err, o.failure)
	}
	return fmt.Errorf("%w\nThe output could not be written. Whatever the command changed stays changed; "+
		"if it made a key or a secret, that is lost and must be replaced", err)
}

// isTerminal reports whether a person is reading, as opposed to a file, a pipe or a service's log.
func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
