package cli

import (
	"fmt"

	"linkledger/eventstore/sealing"
)

type encryptionKeyCommand struct{}

func (encryptionKeyCommand) Run(term terminal) error {
	fmt.Fprintln(term.out, sealing.NewKey())
	fmt.Fprintln(term.log, "Keep a copy apart from your backups: a lost key is lost links.")
	return nil
}
