package app

import (
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/sealing"
)

// Keyring reads --encryption-key-file. It gives nil if there is none.
func (s Settings) Keyring() (none *sealing.Keyring, err error) {
	if s.EncryptionKeyFile == "" {
		return none, nil
	}
	ring, err := sealing.ReadKeyring(s.EncryptionKeyFile)
	return ring, flagError("--encryption-key-file", err)
}

func (in *installation) readKeyring() (err error) {
	if in.keyring == nil {
		in.keyring, err = in.settings.Keyring()
	}
	return err
}

// chooseSealer refuses a log that needs a key which the process lacks. A restore has chosen its sealer already.
func (in *installation) chooseSealer(ctx context.Context, store eventstore.Store) error {
	if in.sealer != nil {
		return nil
	}
	var keys domain.Encryption
	err := in.waitForStore(ctx, "--event-store", func(ctx context.Context) (err error) {
		keys, err = eventstore.Load[domain.Encryption](ctx, store, eventstore.EncryptionStream)
		return err
	})
	if err != nil {
		return err
	}
	if in.sealer, err = sealing.NewSealer(in.keyring, keys); err != nil {
		return fmt.Errorf("the log is encrypted, and cannot be read: %w", err)
	}
	return nil
}
