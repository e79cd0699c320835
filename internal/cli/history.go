package cli

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

type historyCommand struct {
	client       `embed:""`
	linkArgument `embed:""`

	At string `placeholder:"TIME" help:"Show the link as it was at this RFC 3339 time."`
}

type historyEntry struct {
	Stream   string
	Revision int
	Type     string
	At       time.Time
	Actor    struct{ Kind, ID, Name string }
	Data     struct {
		URL, Title, Reason, Note, BlockID, Ground, Evidence, AppealID, Outcome, Statement string
		PublicKey                                                                         string
		Tags, BlockIDs                                                                    []string
		Imported                                                                          bool
		ExpiresAt, CreatedAt                                                              time.Time
	}
}

func (c *historyCommand) Run(ctx context.Context, term terminal) error {
	path, err := c.path(ctx, term, c.client)
	if err != nil {
		return err
	}
	if c.At != "" {
		return run(
			ctx,
			c.client,
			term,
			call{method: http.MethodGet, path: path, query: url.Values{"at": {c.At}}},
			printPastLink,
		)
	}
	answer, err := c.fetchList(ctx, term, path+"/history", url.Values{}, 0)
	if err != nil {
		return err
	}
	return show(
		c.client, term, answer, func(term terminal, history list[historyEntry]) { printHistory(term, history.Items) },
	)
}

func printHistory(term terminal, history []historyEntry) {
	rows := [][]string{historyHeading}
	for _, entry := range history {
		rows = append(rows, entry.row())
	}
	printTable(term.out, rows)
}

var historyHeading = []string{"REV", "WHEN", "WHO", "EVENT", "WHAT", "WHY"}

func (e historyEntry) row() []string {
	// The time is in full, so that it can be pasted into --at and include its event.
	return []string{
		strconv.Itoa(e.Revision),
		e.At.UTC().Format("2006-01-02T15:04:05.000000Z"),
		e.who(),
		e.Type,
		e.what(),
		e.Data.Reason,
	}
}

func printPastLink(term terminal, l link) {
	status := problem.VisitStatus(domain.Status(l.Status), l.Permanent)
	visit := strconv.Itoa(status) + " " + http.StatusText(status)
	if l.Status == string(domain.StatusActive) {
		visit += ", to " + cmp.Or(l.URL, "a destination that has since been purged")
	}
	printTable(term.out, append(l.rows(), []string{"A visitor got", visit}))
}

func (e historyEntry) who() string {
	switch {
	case e.Actor.Kind == "job":
		return e.Actor.ID + " job"
	case e.Actor.Name == e.Actor.ID:
		return e.Actor.ID
	}
	return e.Actor.Name + " (" + e.Actor.ID + ")"
}

func (e historyEntry) what() string {
	var parts []string
	add := func(label, value string) {
		if value != "" {
			parts = append(parts, label+value)
		}
	}
	expiry, title, tags := timeText(e.Data.ExpiresAt), e.Data.Title, strings.Join(e.Data.Tags, ", ")
	switch e.Type {
	case "LinkExpiryChanged":
		expiry = cmp.Or(expiry, "never")
	case "LinkDescribed":
		title, tags = cmp.Or(title, "(none)"), cmp.Or(tags, "(none)")
	}
	add("", e.Data.URL)
	add("key ", e.Data.PublicKey)
	if e.Data.Imported {
		add("imported, first created ", timeText(e.Data.CreatedAt))
	}
	add("expiry ", expiry)
	add("title ", title)
	add("tags ", tags)
	add("block ", e.Data.BlockID)
	add("ground ", e.Data.Ground)
	add("note ", e.Data.Note)
	add("evidence ", e.Data.Evidence)
	add("appeal ", strings.TrimSpace(e.Data.AppealID+" "+e.Data.Outcome))
	add("statement ", clip(e.Data.Statement, 60))
	add("blocks ", strings.Join(e.Data.BlockIDs, ", "))
	return strings.Join(parts, "; ")
}
