package erasing

import (
	"context"
	"errors"
	"slices"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
)

const (
	finishName = "answers"
	// overdue is longer than any request. An erasure that is undecided for so long has lost its process.
	overdue = 15 * time.Second
	// catchUpPoll is how often a read model is asked how far it has come, and catchUpPolls how many times in one pass.
	catchUpPoll  = 100 * time.Millisecond
	catchUpPolls = 20
)

// Finish lists the values of erasures whose commands stopped before they did.
func Finish(changes *commands.Service) Step {
	// undecided is the erasure that the step is waiting for, and since is when it first met that.
	undecided := eventstore.NoStream
	var since time.Time
	return Step{name: finishName, do: func(ctx context.Context, events []eventstore.Event) (int, error) {
		for i, event := range events {
			begun, isBegun := event.Body.(domain.ErasureBegun)
			if !isBegun {
				continue
			}
			if event.Revision != undecided {
				undecided = event.Revision
				since = time.Now()
			}
			bounded, cancel := context.WithTimeout(ctx, finishTimeout)
			done, err := changes.FinishErasure(bounded, begun, time.Since(since) > overdue)
			cancel()
			if err != nil || !done {
				return i, err
			}
		}
		return len(events), nil
	}}
}

// finishTimeout leaves time to read the streams of a link with a great many reports.
const finishTimeout = 5 * time.Minute

// Overwrite destroys the listed values in the event store.
func Overwrite(log eventstore.Reader, store eventstore.Overwriter) Step {
	return Step{name: "the event store", do: func(ctx context.Context, events []eventstore.Event) (int, error) {
		var blankings []eventstore.Blanking
		for _, event := range events {
			list, _ := event.Body.(domain.ValuesErased)
			for _, value := range list.Values {
				record, values, err := erasure.Read(ctx, log, value)
				if err != nil {
					return 0, err
				}
				name := eventstore.PrivateName(value.Name)
				digests := map[eventstore.PrivateName]eventstore.Digest{name: values[name].Digest()}
				blankings = append(blankings, eventstore.Blanking{At: record.Bookmark(), Digests: digests})
			}
		}
		if len(blankings) == 0 {
			return len(events), nil
		}
		// A process that met a blank before it had heard of its erasure would take it for damage.
		time.Sleep(2 * erasure.MaxDelay)
		if err := store.Overwrite(ctx, blankings); err != nil {
			return 0, err
		}
		return len(events), nil
	}}
}

// A Model is a read model that applies erasures as it follows the log, and may keep what it replaces.
type Model interface {
	Progress(ctx context.Context) (eventstore.Progress, error)
	// Scrub destroys what it has kept of the links. An erasure of a report may leave it none.
	Scrub(ctx context.Context, erased map[domain.Code]domain.Erasure) error
}

// ScrubModel scrubs a read model once it has applied the erasures.
func (m Marks) ScrubModel(name string, model Model) Step {
	return m.afterFinish(name, func(ctx context.Context, begun []domain.ErasureBegun) error {
		erased := map[domain.Code]domain.Erasure{}
		for _, one := range begun {
			link, err := eventstore.LoadLink(ctx, m.Log, one.Code)
			if err != nil {
				return err
			}
			if one.ReportID == "" && link.Erasure.Revision > one.After {
				erased[link.Code] = link.Erasure
			}
		}
		if err := m.awaitHead(ctx, model); err != nil {
			return err
		}
		return model.Scrub(ctx, erased)
	})
}

// ScrubSideTable destroys what is left of reporters' contacts.
func (m Marks) ScrubSideTable() Step {
	return m.afterFinish("the side table", func(ctx context.Context, _ []domain.ErasureBegun) error {
		return m.Side.Scrub(ctx)
	})
}

// afterFinish gives a step that deals with erasures only once Finish has.
func (m Marks) afterFinish(name string, scrub func(context.Context, []domain.ErasureBegun) error) Step {
	return Step{name: name, do: func(ctx context.Context, events []eventstore.Event) (int, error) {
		unfinished, err := m.next(ctx, finishName)
		if err != nil {
			return 0, err
		}
		isUnfinished := func(event eventstore.Event) bool { return event.Revision >= unfinished }
		finished := slices.DeleteFunc(slices.Clone(events), isUnfinished)
		var begun []domain.ErasureBegun
		for _, event := range finished {
			if one, isBegun := event.Body.(domain.ErasureBegun); isBegun {
				begun = append(begun, one)
			}
		}
		if len(begun) > 0 {
			if err := scrub(ctx, begun); err != nil {
				return 0, err
			}
		}
		return len(finished), nil
	}}
}

var errBehind = errors.New("it is behind the log")

func (m Marks) awaitHead(ctx context.Context, model Model) error {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	head, err := m.Log.Head(ctx)
	if err != nil {
		return err
	}
	for range catchUpPolls {
		progress, err := model.Progress(ctx)
		if err != nil || !progress.Bookmark.Position.Before(head) {
			return err
		}
		time.Sleep(catchUpPoll)
	}
	return errBehind
}
