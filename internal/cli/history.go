package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/wire"
)

type historyCommand struct {
	connection   `embed:""`
	linkArgument `embed:""`

	At string `placeholder:"TIME" help:"Show the link as it was at this RFC 3339 time."`
}

func (c *historyCommand) Run(ctx context.Context, api client) error {
	path, err := linkPath(ctx, api, c.Code)
	if err != nil {
		return err
	}
	if c.At != "" {
		return run(ctx, api, get(path, url.Values{"at": {c.At}}), printPastLink)
	}
	return runList(ctx, api, get(path+"/history", nil), noLimit, historyTable.printList)
}

func printPastLink(term terminal, link wire.Link) {
	status := problem.VisitStatus(link.Status, link.Permanent)
	visit := strconv.Itoa(status) + " " + http.StatusText(status)
	if link.Status == domain.StatusActive {
		visit += ", to " + cmp.Or(string(orZero(link.URL)), "a destination that has since been purged")
	}
	printTable(term.out, append(linkDetails(link), []string{"A visitor got", visit}))
}

// exactTime is an event's time in full, so that it can be pasted into --at and include that event.
const exactTime = "2006-01-02T15:04:05.000000Z"

var historyTable = table[wire.Entry]{
	plural:  "events",
	heading: []string{"REV", "WHEN", "WHO", "EVENT", "WHAT", "WHY"},
	row: func(entry wire.Entry) []string {
		return []string{
			fmt.Sprint(entry.Revision), entry.At.UTC().Format(exactTime), actorText(entry.Actor), string(entry.Type),
			changeText(entry), eventField[string](entry, "reason"),
		}
	},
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

// eventField gives one of an event's fields. It is zero if this type of event has none, or if it was withheld.
func eventField[T any](entry wire.Entry, name string) T {
	value, _ := decode[T](entry.Data[name])
	return value
}

// changeText lists the fields of an event that say what changed.
func changeText(entry wire.Entry) string {
	text := func(name string) string { return eventField[string](entry, name) }
	expiry := timeText(eventField[time.Time](entry, "expiresAt"))
	title := text("title")
	tags := join(eventField[[]domain.Tag](entry, "tags"), ", ")
	// In these events, an empty field means that it was cleared.
	switch entry.Type {
	case domain.LinkExpiryChanged{}.Type():
		expiry = cmp.Or(expiry, "never")
	case domain.LinkDescribed{}.Type():
		title = cmp.Or(title, "(none)")
		tags = cmp.Or(tags, "(none)")
	}
	var firstCreated string
	if eventField[bool](entry, "imported") {
		firstCreated = timeText(eventField[time.Time](entry, "createdAt"))
	}
	fields := []struct{ label, value string }{
		{"", text("url")},
		{"key ", text("publicKey")},
		{"imported, first created ", firstCreated},
		{"expiry ", expiry},
		{"title ", title},
		{"tags ", tags},
		{"block ", text("blockId")},
		{"ground ", text("ground")},
		{"note ", text("note")},
		{"evidence ", text("evidence")},
		{"appeal ", strings.TrimSpace(text("appealId") + " " + text("outcome"))},
		{"statement ", clip(text("statement"), 60)},
		{"blocks ", join(eventField[[]domain.BlockID](entry, "blockIds"), ", ")},
	}
	var parts []string
	for _, field := range fields {
		if field.value != "" {
			parts = append(parts, field.label+field.value)
		}
	}
	return strings.Join(parts, "; ")
}
