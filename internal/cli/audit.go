package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"linkledger/audit"
)

type auditCommand struct {
	Events      auditEventsCommand `cmd:"" help:"Search the log."`
	Export      exportLogCommand   `cmd:"" help:"Write the whole log to standard output, an event a line."`
	Evidence    evidenceCommand    `cmd:"" help:"Write a link's evidence file to standard output."`
	Checkpoint  checkpointCommand  `cmd:"" help:"Print a signed checkpoint that covers everything written so far."`
	Key         publicKeyCommand   `cmd:"" help:"Print the public key that the log records."`
	Keys        signingKeysCommand `cmd:"" help:"List every signing key that the log has had."`
	ChangeKey   changeKeyCommand   `cmd:"" help:"Sign with another key from now on, and record that in the log."`
	Verify      verifyCommand      `cmd:"" help:"Check an evidence file, or a log against a checkpoint. Needs no server."`
	Acknowledge acknowledgeCommand `cmd:"" help:"Record why the log does not extend earlier checkpoints, as after a restore, and let signing go on."`
	Reconcile   reconcileCommand   `cmd:"" help:"Compare the read models with the log. Takes the same settings as serve."`
}

type auditEventsCommand struct {
	client `embed:""`

	Actor string `placeholder:"ID" help:"An account's ID, or a job's name."`
	Type  string `placeholder:"TYPE" help:"An event's name, such as LinkBlocked."`
	Link  string `placeholder:"LINK" help:"Only the events of the link with this code or short URL."`
	From  string `placeholder:"TIME" help:"From this RFC 3339 time."`
	To    string `placeholder:"TIME" help:"Until just before this time."`
	Limit uint16 `default:"100" placeholder:"N" help:"How many to list; 0 is all (default ${default})."`
}

func (c *auditEventsCommand) Run(ctx context.Context, term terminal) error {
	query := url.Values{"actor": {c.Actor}, "type": {c.Type}, "link": {c.Link}, "from": {c.From}, "to": {c.To}}
	answer, err := c.fetchList(ctx, term, "/audit/events", query, int(c.Limit))
	if err != nil {
		return err
	}
	return show(c.client, term, answer, func(term terminal, found list[historyEntry]) {
		rows := [][]string{append([]string{"STREAM"}, historyHeading...)}
		for _, entry := range found.Items {
			rows = append(rows, append([]string{clip(entry.Stream, 30)}, entry.row()...))
		}
		if printTable(term.out, rows); found.NextCursor != nil {
			fmt.Fprintln(term.log, "There may be more; --limit 0 lists all.")
		}
	})
}

type exportLogCommand struct {
	client `embed:""`
}

func (c *exportLogCommand) Run(ctx context.Context, term terminal) error {
	out := bufio.NewWriter(term.out)
	lines := json.NewEncoder(out)
	for query := (url.Values{"limit": {strconv.Itoa(pageSize)}}); ; {
		// Not with --json, which would print a refusal among the events.
		quiet := c.client
		quiet.JSON = false
		answer, err := quiet.send(ctx, term, call{method: http.MethodGet, path: "/audit/log", query: query})
		var page list[audit.Disclosure]
		if err == nil {
			err = json.Unmarshal(answer, &page)
		}
		for i := 0; err == nil && i < len(page.Items); i++ {
			err = lines.Encode(page.Items[i])
		}
		if err != nil {
			return fmt.Errorf("the export is incomplete: %w", err)
		}
		if page.NextCursor == nil {
			return out.Flush()
		}
		query.Set("cursor", *page.NextCursor)
	}
}

type evidenceCommand struct {
	client       `embed:""`
	linkArgument `embed:""`
}

func (c *evidenceCommand) Run(ctx context.Context, term terminal) error {
	path, err := c.path(ctx, term, c.client)
	if err != nil {
		return err
	}
	answer, err := c.send(ctx, term, call{method: http.MethodGet, path: path + "/evidence"})
	if err != nil {
		return err
	}
	return printJSON(term.out, answer)
}

type checkpointCommand struct {
	client `embed:""`
}

func printCheckpoint(term terminal, signed struct{ Checkpoint string }) {
	fmt.Fprint(term.out, signed.Checkpoint)
}

func (c *checkpointCommand) Run(ctx context.Context, term terminal) error {
	return run(ctx, c.client, term, call{method: http.MethodGet, path: "/audit/checkpoint"}, printCheckpoint)
}

type acknowledgeCommand struct {
	client `embed:""`

	Reason string `required:"" placeholder:"TEXT" help:"What happened, for the log."`
}

func (c *acknowledgeCommand) Run(ctx context.Context, term terminal) error {
	return run(
		ctx,
		c.client,
		term,
		call{method: http.MethodPost, path: "/audit/acknowledge", body: fields{"reason": c.Reason}},
		printCheckpoint,
	)
}
