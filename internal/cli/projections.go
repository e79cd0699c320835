package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"linkledger/internal/app"
	"linkledger/projections"
	"linkledger/wire"
)

type projectionsCommand struct {
	app.Settings `embed:""`

	JSON bool `name:"json" help:"Print JSON."`

	Status  statusCommand  `cmd:"" default:"1" help:"Show how far each read model is behind the log."`
	Rebuild rebuildCommand `cmd:"" help:"Build a read model again beside the live one, and switch to it."`
}

type projectionStatus struct {
	Name string `json:"name"`
	// State is current, behind, halted or unavailable.
	State      string  `json:"state"`
	Position   string  `json:"position"`
	Head       string  `json:"head"`
	Behind     int     `json:"behind"`
	MoreBehind bool    `json:"moreBehind"`
	LagSeconds float64 `json:"lagSeconds"`
	Problem    string  `json:"problem,omitempty"`
}

type statusCommand struct{}

func (*statusCommand) Run(ctx context.Context, term terminal, parent *projectionsCommand) error {
	return app.WithProjections(ctx, parent.Settings, parent.Logger(term.log), func(all []app.Projection) error {
		var statuses []projectionStatus
		var problems []error
		rows := [][]string{{"PROJECTION", "STATE", "POSITION", "HEAD", "EVENTS BEHIND", "LAG"}}
		for _, projection := range all {
			status := measure(ctx, projection)
			statuses = append(statuses, status)
			rows = append(rows, status.row())
			if status.Problem != "" {
				problems = append(problems, fmt.Errorf("%s is %s: %s", status.Name, status.State, status.Problem))
			}
		}
		if parent.JSON {
			problems = append(problems, printJSON(term.out, wire.List[projectionStatus]{Items: statuses}))
		} else {
			printTable(term.out, rows)
		}
		return errors.Join(problems...)
	})
}

func measure(ctx context.Context, projection app.Projection) projectionStatus {
	measured, err := projection.Status(ctx)
	if err != nil {
		return projectionStatus{Name: projection.Name, State: "unavailable", Problem: err.Error()}
	}
	status := projectionStatus{
		Name:       projection.Name,
		State:      "current",
		Position:   measured.Bookmark.Position.String(),
		Head:       measured.Head.String(),
		Behind:     measured.Behind,
		MoreBehind: measured.MoreBehind,
		LagSeconds: measured.Lag.Seconds(),
		Problem:    measured.Halted,
	}
	if status.Problem != "" {
		status.State = "halted"
	} else if status.Behind > 0 {
		status.State = "behind"
	}
	return status
}

func (s projectionStatus) row() []string {
	if s.Head == "" {
		return []string{s.Name, s.State}
	}
	behind := strconv.Itoa(s.Behind)
	if s.MoreBehind {
		behind += " or more"
	}
	lag := time.Duration(s.LagSeconds * float64(time.Second)).Round(time.Millisecond)
	return []string{s.Name, s.State, s.Position, s.Head, behind, lag.String()}
}

type rebuildCommand struct {
	Name string `arg:"" help:"The read model, as projections status names it."`
}

func (c *rebuildCommand) Run(ctx context.Context, term terminal, parent *projectionsCommand) error {
	return app.WithProjections(ctx, parent.Settings, parent.Logger(term.log), func(all []app.Projection) error {
		var names []string
		for _, projection := range all {
			if projection.Name == c.Name {
				return rebuild(ctx, term, projection, parent.JSON)
			}
			names = append(names, projection.Name)
		}
		return fmt.Errorf(
			"there is no projection %q with these settings; there is: %s", c.Name, strings.Join(names, ", "),
		)
	})
}

// rebuilt is what `projections rebuild --json` prints.
type rebuilt struct {
	Events  int     `json:"events"`
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

func rebuild(ctx context.Context, term terminal, projection app.Projection, asJSON bool) error {
	bar := newBar(term.bars, barSteps,
		progressbar.OptionSetDescription("Rebuilding "+projection.Name), progressbar.OptionSetRenderBlankState(true))
	began := time.Now()
	var events int
	err := projection.Rebuild(ctx, func(progress projections.RebuildProgress) {
		events = progress.Events
		_ = bar.Set(int(progress.Done * (barSteps - 1)))
	})
	if err == nil {
		_ = bar.Finish()
	}
	fmt.Fprintln(term.log)
	if err != nil {
		return fmt.Errorf("rebuild %s, which is left as it was: %w", projection.Name, err)
	}
	took := time.Since(began)
	if asJSON {
		return printJSON(term.out, rebuilt{Events: events, Name: projection.Name, Seconds: took.Seconds()})
	}
	fmt.Fprintf(term.out, "Rebuilt %s from %d events in %s. It is live.\n",
		projection.Name, events, took.Round(time.Millisecond))
	return nil
}
