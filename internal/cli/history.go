package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/wire"
)

type historyCommand struct {
	connection   `embed:""`
	linkArgument `embed:""`
	visitorFlags `embed:""`

	At string `placeholder:"TIME" help:"Show the link as it was at this RFC 3339 time."`
}

func (c *historyCommand) Run(ctx context.Context, api client) error {
	if c.At == "" && c.isGiven() {
		return errors.New("a visitor needs --at; `links show` says what one gets now")
	}
	path, err := linkPath(ctx, api, c.Code)
	if err != nil {
		return err
	}
	if c.At != "" {
		query := c.query()
		query.Set("at", c.At)
		return run(ctx, api, get(path, query), printPastLink)
	}
	return runList(ctx, api, get(path+"/history", nil), noLimit, historyTable.printList)
}

// exactTime is an event's time in full, so that it can be pasted into --at and include that event.
const exactTime = "2006-01-02T15:04:05.000000Z"

var historyTable = table[wire.Entry]{
	plural:  "events",
	heading: []string{"REV", "WHEN", "WHO", "EVENT", "WHAT", "WHY"},
	row: func(entry wire.Entry) []string {
		return eventRow(entry, auditEntry(entry).DescribeInHistory(timeText))
	},
}

// auditEntry gives the parts of an entry that its description needs.
func auditEntry(entry wire.Entry) audit.Entry {
	described := audit.Entry{Data: entry.Data, Withheld: entry.Withheld, Erased: entry.Erased}
	described.Type = entry.Type
	return described
}

// clippedFields can be too long for a row. --json gives them whole.
var clippedFields = []string{"statement", "codes", "reportIds", "values"}

func eventRow(entry wire.Entry, description audit.Description) []string {
	var facts []string
	var why string
	for _, fact := range description.Facts {
		if slices.Contains(clippedFields, fact.Name) {
			fact.Value = clip(fact.Value, 60)
		}
		if fact.Name == "reason" {
			why = fact.Value
		} else {
			facts = append(facts, strings.ToLower(fact.Label)+" "+fact.Value)
		}
	}
	what := description.Heading
	if len(facts) > 0 {
		what += ": " + strings.Join(facts, "; ")
	}
	return []string{
		fmt.Sprint(entry.Revision), entry.At.UTC().Format(exactTime), actorText(entry.Actor), string(entry.Type),
		what, why,
	}
}

func actorText(actor wire.Actor) string {
	switch {
	case actor.Kind == domain.ActorJob:
		return actor.ID + " job"
	case string(actor.Name) == actor.ID:
		return actor.ID
	}
	return fmt.Sprintf("%s (%s)", actor.Name, actor.ID)
}
