package cli

import (
	"context"
	"fmt"

	"linkledger/wire"
)

type publicKeyCommand struct {
	connection `embed:""`
}

func printPublicKey(term terminal, key wire.PublicKey) {
	fmt.Fprintln(term.out, key.PublicKey)
}

func (*publicKeyCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, getProof("/audit/key", nil), printPublicKey)
}

type signingKeysCommand struct {
	connection `embed:""`
}

func (*signingKeysCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, get("/audit/keys", nil), printSigningKeys)
}

func printSigningKeys(term terminal, keys wire.List[wire.SigningKey]) {
	rows := [][]string{{"RECORDED", "STATE", "PUBLIC KEY", "WHY"}}
	for _, key := range keys.Items {
		state := "replaced"
		if key.Current {
			state = "current"
		}
		rows = append(rows, []string{timeText(key.RecordedAt), state, string(key.PublicKey), string(key.Reason)})
	}
	printTable(term.out, rows)
}

type changeKeyCommand struct {
	connection `embed:""`

	Reason string `required:"" placeholder:"TEXT" help:"Why the key is changed, for the log."`
	Use    string `placeholder:"KEY" help:"The public key of the key now in the server's --audit-dir (default: make one)."`
}

func (c *changeKeyCommand) Run(ctx context.Context, api client) error {
	change := post("/audit/change-key", wire.ChangeSigningKey{Reason: c.Reason, PublicKey: c.Use})
	if err := run(ctx, api, change, printPublicKey); err != nil {
		return err
	}
	fmt.Fprintln(api.term.log, "Save --audit-dir again, and give auditors this key. Old keys still verify old proofs.")
	return nil
}
