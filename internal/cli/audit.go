package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"

	"linkledger/audit"
	"linkledger/wire"
)

type auditCommand struct {
	Events      auditEventsCommand `cmd:"" help:"Search the log."`
	Export      exportLogCommand   `cmd:"" help:"Write the whole log to standard output, an event a line."`
	Evidence    evidenceCommand    `cmd:"" help:"Write a link's evidence file to standard output."`
	Checkpoint  checkpointCommand  `cmd:"" help:"Print a signed checkpoint that covers everything written so far."`
	Consistency consistencyCommand `cmd:"" help:"Write a proof that one checkpoint extends another to standard output."`
	Watch       watchCommand       `cmd:"" help:"Check that the log extends what a state file last saw, and save what it is now."`
	Key         publicKeyCommand   `cmd:"" help:"Print the public key that the log records."`
	Keys        signingKeysCommand `cmd:"" help:"List every signing key that the log has had."`
	ChangeKey   changeKeyCommand   `cmd:"" help:"Sign with another key from now on, and record that in the log."`
	Verify      verifyCommand      `cmd:"" help:"Check evidence, a log or consistency proofs against checkpoints. Needs no server."`
	Acknowledge acknowledgeCommand `cmd:"" help:"Record why the log does not extend earlier checkpoints, as after a restore, and let signing go on."`
	Reconcile   reconcileCommand   `cmd:"" help:"Compare the read models with the log. Takes the same settings as serve."`
}

type exportLogCommand struct {
	connection `embed:""`
}

func (*exportLogCommand) Run(ctx context.Context, api client) error {
	api.JSON = false // With --json, a refusal would be printed among the events.
	if err := exportLog(ctx, api); err != nil {
		return fmt.Errorf("the export is incomplete: %w", err)
	}
	return nil
}

func exportLog(ctx context.Context, api client) error {
	out := bufio.NewWriter(api.term.file)
	lines := json.NewEncoder(out)
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	for {
		page, err := fetch[wire.List[audit.Disclosure]](ctx, api, get("/audit/log", query))
		if err != nil {
			return err
		}
		for _, event := range page.Items {
			if err := lines.Encode(event); err != nil {
				return err
			}
		}
		if page.NextCursor == nil {
			return out.Flush()
		}
		query.Set("cursor", *page.NextCursor)
	}
}

type evidenceCommand struct {
	connection   `embed:""`
	linkArgument `embed:""`
}

func (c *evidenceCommand) Run(ctx context.Context, api client) error {
	path, err := linkPath(ctx, api, c.Code)
	if err != nil {
		return err
	}
	evidence, err := api.sendOnce(ctx, get(path+"/evidence", nil))
	if err != nil {
		return err
	}
	return printJSON(api.term.file, evidence)
}

type checkpointCommand struct {
	connection `embed:""`
}

func printCheckpoint(term terminal, signed wire.Checkpoint) {
	fmt.Fprint(term.out, signed.Checkpoint)
}

func (*checkpointCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, getProof("/audit/checkpoint", nil), printCheckpoint)
}

type acknowledgeCommand struct {
	connection `embed:""`

	Reason string `required:"" placeholder:"TEXT" help:"What happened, for the log."`
}

func (c *acknowledgeCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, post("/audit/acknowledge", wire.Reason{Reason: c.Reason}), printCheckpoint)
}
