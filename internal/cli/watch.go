package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/mod/sumdb/note"

	"linkledger/audit"
	"linkledger/wire"
)

// oldCheckpoint is the age at which a checkpoint is remarked on. A server signs a new one for each request.
const oldCheckpoint = time.Hour

type watchCommand struct {
	connection `embed:""`
	publicKeys `embed:""`

	State string `required:"" placeholder:"FILE" help:"Holds the last checkpoint seen. The first run makes it."`
}

func (c *watchCommand) Run(ctx context.Context, api client) error {
	keys, err := readPublicKeys(c.PublicKey)
	if err != nil {
		return err
	}
	state, err := lockWatchState(ctx, c.State)
	if err != nil {
		return err
	}
	defer state.unlock()
	api.JSON = false // With --json, each refusal would be printed beside the result.
	w := watch{api: api, keys: keys, state: state}
	err = w.check(ctx)
	if err == nil {
		err = state.save(w.shown)
	}
	if c.JSON {
		_ = printJSON(api.term.out, w.result(err)) // Main reports lost output.
	} else {
		w.print(err)
	}
	return err
}

// A watch is one run of `audit watch`, and what it has learnt so far.
type watch struct {
	api   client
	keys  []note.Verifier
	state watchState

	// kept is the state's checkpoint, and shown is the server's. Each is zero until there is one.
	kept, shown signedCheckpoint
	// proof is what the server gave to join the two, whether or not it does.
	proof audit.ConsistencyProof
	// extends means that shown is proved to extend kept.
	extends bool
	// restarts are the restores and recoveries that are news to the watcher.
	restarts []audit.RecordedRestart
	// evidence is the file that has both checkpoints, if there is cause to keep them.
	evidence string
}

// A breakKind names one way for the server's checkpoint to fail, in the name of the file that keeps it.
type breakKind string

const (
	breakForked    breakKind = "forked"
	breakShrunk    breakKind = "shrunk"
	breakUnproven  breakKind = "unproven"
	breakRestarted breakKind = "restarted"
)

// A breakError is a failure whose checkpoints are worth keeping.
type breakError struct {
	error
	kind breakKind
}

// check fails unless the server's checkpoint may replace the state's.
func (w *watch) check(ctx context.Context) (err error) {
	w.kept, err = w.state.read(w.keys)
	if err != nil {
		return err
	}
	err = w.fetchCheckpoint(ctx)
	if errors.As(err, new(noAnswer)) {
		return w.failed(err)
	}
	if err == nil && !w.isFirstRun() {
		err = w.compare(ctx)
	}
	// The records are wanted after a failure too: a server that was restored may refuse to sign, or have a new key.
	restartsErr := w.fetchRestarts(ctx)
	switch {
	case err != nil:
		return w.failed(err)
	case restartsErr != nil:
		return w.failed(fmt.Errorf("the server did not say whether it was restored: %w", restartsErr))
	case len(w.restarts) > 0 && !w.isFirstRun():
		return w.failed(breakError{kind: breakRestarted, error: errors.New(
			"the log still extends the last checkpoint seen, but events that came after that may have been lost",
		)})
	}
	return nil
}

func (w *watch) isFirstRun() bool { return w.kept.N == 0 }

// failed keeps the evidence of a failure, if there is any, and says what became of the files.
func (w *watch) failed(cause error) error {
	failure := fmt.Errorf("%w\n%s was not changed", notVerified(cause), w.state.path)
	broken, isBreak := errors.AsType[breakError](cause)
	if !isBreak {
		return failure
	}
	evidence := breakEvidence{
		Kept: w.kept.note, Checkpoint: w.shown.note, ConsistencyProof: w.proof, Restarts: w.restarts,
	}
	var err error
	w.evidence, err = w.state.keepEvidence(broken.kind, w.kept.Tree, evidence)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w. An earlier run kept its evidence in %s\nThe server's checkpoint is now this, "+
			"which no file holds:\n%s", failure, w.evidence, w.shown.note)
	}
	if err != nil {
		return fmt.Errorf("%w. The server's checkpoint could not be kept (%w), so save it from here:\n%s",
			failure, err, w.shown.note)
	}
	return fmt.Errorf("%w. The evidence is in %s\nIf you accept what happened, copy that file over %s to go on",
		failure, w.evidence, w.state.path)
}

func (w *watch) fetchCheckpoint(ctx context.Context) error {
	answer, err := fetch[wire.Checkpoint](ctx, w.api, getProof("/audit/checkpoint", nil))
	if err != nil {
		return err
	}
	shown, err := openCheckpoint(answer.Checkpoint, w.keys)
	if other, ok := errors.AsType[*audit.OtherKeyError](err); ok {
		return fmt.Errorf("the server signs with a key that was not given, named %q. It is another log, or its key "+
			"was changed: if the operator confirms a new key, add it as a second --public-key", other.Signer)
	}
	if err != nil {
		return err
	}
	w.shown = shown
	if time.Since(shown.Time) > oldCheckpoint {
		fmt.Fprintf(w.api.term.log, "Warning: the server gave a %s. A clock is wrong, or it is an old answer.\n",
			describeCheckpoint(shown.Checkpoint))
	}
	return nil
}

// compare checks that the server's checkpoint extends the state's.
func (w *watch) compare(ctx context.Context) error {
	if w.shown.N < w.kept.N {
		return w.explainSmaller(ctx)
	}
	if w.shown.N > w.kept.N {
		if err := w.fetchProof(ctx, w.kept.N, w.shown.N); err != nil {
			return breakError{kind: breakUnproven, error: fmt.Errorf(
				"the server gave no proof that its %s extends the last one seen: %w",
				describeCheckpoint(w.shown.Checkpoint), err,
			)}
		}
	}
	w.extends = w.shown.Tree == w.kept.Tree || w.proof.Joins(w.kept.Tree, w.shown.Tree)
	if !w.extends {
		return breakError{kind: breakForked, error: fmt.Errorf(
			"the server's %s does not extend the %s: the log's past was changed or lost",
			describeCheckpoint(w.shown.Checkpoint), describeCheckpoint(w.kept.Checkpoint),
		)}
	}
	return nil
}

// explainSmaller tells an old answer, which is part of the log that was seen, from a log that has lost events.
func (w *watch) explainSmaller(ctx context.Context) error {
	smaller := fmt.Sprintf("the server's %s is smaller than the %s",
		describeCheckpoint(w.shown.Checkpoint), describeCheckpoint(w.kept.Checkpoint))
	if w.shown.Time.After(w.kept.Time) {
		return breakError{kind: breakShrunk, error: errors.New(smaller + ", although it is later: events were lost")}
	}
	if w.fetchProof(ctx, w.shown.N, w.kept.N) == nil && w.proof.Joins(w.shown.Tree, w.kept.Tree) {
		return errors.New(smaller + ", but is an earlier state of the same log: a cache or a replica is behind")
	}
	return breakError{kind: breakShrunk, error: errors.New(smaller + ": a replica is behind, or events were lost")}
}

func (w *watch) fetchProof(ctx context.Context, from, to int64) (err error) {
	w.proof, err = fetch[audit.ConsistencyProof](ctx, w.api, getConsistency(from, to))
	return err
}

func (w *watch) fetchRestarts(ctx context.Context) error {
	query := url.Values{"size": {strconv.FormatInt(w.shown.N, 10)}}
	list, err := fetch[audit.RestartList](ctx, w.api, getProof("/audit/restarts", query))
	for _, restart := range list.Restarts {
		if w.isNews(restart) {
			w.restarts = append(w.restarts, restart)
		}
	}
	return err
}

// isNews reports whether a restart came after the state's checkpoint. Places can be compared only within one log, so
// where the log is not known to extend that checkpoint, times must tell.
func (w *watch) isNews(restart audit.RecordedRestart) bool {
	if restart.Index >= w.kept.N {
		return true
	}
	return !w.extends && restart.BearingOn(w.kept.Checkpoint) != audit.BeforeCheckpoint
}
