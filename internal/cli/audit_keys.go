package cli

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

type publicKeyCommand struct {
	client `embed:""`
}

func printPublicKey(term terminal, key struct{ PublicKey string }) {
	fmt.Fprintln(term.out, key.PublicKey)
}

func (c *publicKeyCommand) Run(ctx context.Context, term terminal) error {
	return run(ctx, c.client, term, call{method: http.MethodGet, path: "/audit/key"}, printPublicKey)
}

type signingKeysCommand struct {
	client `embed:""`
}

type signingKey struct {
	PublicKey, Reason string
	RecordedAt        time.Time
	Current           bool
}

func (c *signingKeysCommand) Run(ctx context.Context, term terminal) error {
	return run(ctx, c.client, term, call{method: http.MethodGet, path: "/audit/keys"}, printSigningKeys)
}

func printSigningKeys(term terminal, keys list[signingKey]) {
	rows := [][]string{{"RECORDED", "STATE", "PUBLIC KEY", "WHY"}}
	for _, key := range keys.Items {
		state := "replaced"
		if key.Current {
			state = "current"
		}
		rows = append(rows, []string{timeText(key.RecordedAt), state, key.PublicKey, key.Reason})
	}
	printTable(term.out, rows)
}

type changeKeyCommand struct {
	client `embed:""`

	Reason string `required:"" placeholder:"TEXT" help:"Why the key is changed, for the log."`
	Use    string `placeholder:"KEY" help:"The public key of the key now in the server's --audit-dir (default: make one)."`
}

func (c *changeKeyCommand) Run(ctx context.Context, term terminal) error {
	body := fields{"reason": c.Reason}
	setIfGiven(body, "publicKey", c.Use)
	change := call{method: http.MethodPost, path: "/audit/change-key", body: body}
	if err := run(ctx, c.client, term, change, printPublicKey); err != nil {
		return err
	}
	fmt.Fprintln(term.log, "Save --audit-dir again, and give auditors this key. Old keys still verify old proofs.")
	return nil
}
