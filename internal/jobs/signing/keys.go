package signing

import (
	"context"
	"errors"
	"fmt"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
)

// Start gives the log its first key, if it has none. It fails only if a new log cannot be given one, since no
// later start would make it. Any other trouble stops nothing but signing, and CheckKey names it.
func (n *Notary) Start(ctx context.Context) error {
	_, err := n.Keys(ctx)
	if err == nil {
		return nil
	}
	isNew, checkErr := n.mayMakeFirstKey(ctx)
	if isNew && checkErr == nil {
		return err
	}
	return nil
}

// Keys implements audit.Notary. It gives the log its first key if it has none and one can be had.
func (n *Notary) Keys(ctx context.Context) (domain.SigningKeys, error) {
	keys, err := n.recordedKeys(ctx)
	if err != nil || keys.Current() != "" {
		return keys, err
	}
	inherited, err := n.inheritedKey(ctx)
	if err != nil {
		return keys, err
	}
	if inherited != "" {
		return n.config.Commands.SetFirstSigningKey(ctx, inherited)
	}
	if err := n.folder.create(); err != nil {
		return keys, errors.Join(audit.ErrKeyMissing, err)
	}
	err = n.folder.locked(ctx, func() error {
		keys, err = n.setFirstKey(ctx)
		return err
	})
	if errors.Is(err, errNoLock) {
		err = errors.Join(audit.ErrKeyMissing, err)
	}
	return keys, err
}

// inheritedKey gives the key that signed this log before logs recorded their keys, or "". A new log has no such key,
// so the side table is not asked, and a first start works while that is down.
func (n *Notary) inheritedKey(ctx context.Context) (domain.PublicKey, error) {
	isNew, err := n.mayMakeFirstKey(ctx)
	if err != nil || isNew {
		return "", err
	}
	return n.config.InheritedKey(ctx)
}

func (n *Notary) recordedKeys(ctx context.Context) (domain.SigningKeys, error) {
	return eventstore.Load[domain.SigningKeys](ctx, n.config.Log, eventstore.SigningKeyStream)
}

// setFirstKey records the folder's key, or else makes one for a log that cannot have been signed before.
func (n *Notary) setFirstKey(ctx context.Context) (domain.SigningKeys, error) {
	// Another process may be setting the log up. If the keys were read first, the log could seem used and keyless.
	mayMake, err := n.mayMakeFirstKey(ctx)
	if err != nil {
		return domain.SigningKeys{}, err
	}
	keys, err := n.recordedKeys(ctx)
	if err != nil || keys.Current() != "" {
		return keys, err
	}
	onDisk, err := n.folder.readKey(keyFile)
	switch {
	case err != nil:
		return keys, errors.Join(audit.ErrKeyMissing, err)
	case onDisk.public != "":
		return n.config.Commands.SetFirstSigningKey(ctx, onDisk.public)
	case !mayMake:
		return keys, nil
	}
	draft, err := n.folder.makeDraft()
	if err != nil {
		return keys, errors.Join(audit.ErrKeyMissing, err)
	}
	keys, err = n.config.Commands.SetFirstSigningKey(ctx, draft)
	return keys, n.settleDraft(draft, keys, err)
}

// mayMakeFirstKey reports whether the log is new. A first start deals with the key before it makes the admin
// account, so a log with that account has had a key, even if nothing names it any more.
func (n *Notary) mayMakeFirstKey(ctx context.Context) (bool, error) {
	if n.config.NeverSigned {
		return true, nil
	}
	admin, err := eventstore.LoadAccount(ctx, n.config.Log, domain.AdminAccount)
	return !admin.Exists(), err
}

// settleDraft puts a draft in place if the command recorded it, and removes it if the command surely did not.
func (n *Notary) settleDraft(draft domain.PublicKey, keys domain.SigningKeys, commandErr error) error {
	_, refused := errors.AsType[*domain.Refusal](commandErr)
	switch {
	case commandErr != nil && !refused:
		return commandErr // It may have been recorded, and then the next signature puts it in place.
	case commandErr != nil || keys.Current() != draft:
		return errors.Join(commandErr, n.folder.remove(draftFile(draft)))
	}
	_, err := n.folder.keyFor(draft)
	return err
}

// withKey runs work with the log's key, while no other process that shares the folder signs or changes the key.
// The log and the folder are read each time, so a changed key, or one that was put back, needs no restart.
func (n *Notary) withKey(ctx context.Context, work func(keyPair) error) error {
	keys, err := n.Keys(ctx)
	if err != nil {
		return err
	}
	if keys.Current() == "" {
		return audit.ErrKeyMissing
	}
	err = n.folder.locked(ctx, func() error {
		keys, err := n.recordedKeys(ctx) // It may have changed during the wait for the lock.
		if err != nil {
			return err
		}
		key, err := n.folder.keyFor(keys.Current())
		if key.public == "" {
			return errors.Join(audit.KeyMissing(keys.Current()), err)
		}
		return work(key)
	})
	if errors.Is(err, errNoLock) {
		return errors.Join(audit.KeyMissing(keys.Current()), err)
	}
	return err
}

// CheckKey gives an error that matches audit.ErrKeyMissing if this process cannot sign for want of the key.
func (n *Notary) CheckKey(ctx context.Context) error {
	return n.withKey(ctx, func(keyPair) error { return nil })
}

// ChangeKey has the log record a new key, or else use, which must be the key that the folder holds.
// The last checkpoint stays in force, so a change of key hides no break.
func (n *Notary) ChangeKey(
	ctx context.Context, adminKey domain.APIKey, use domain.PublicKey, reason string,
) (domain.PublicKey, error) {
	if err := n.config.Commands.CheckAdminKey(ctx, adminKey); err != nil {
		return "", err
	}
	// A key that was only inherited so far must be in the log's list before another follows it.
	keys, err := n.Keys(ctx)
	if err != nil && !errors.Is(err, audit.ErrKeyMissing) {
		return "", err
	}
	if err := n.folder.create(); err != nil {
		return "", errors.Join(errFolderUnwritable, err)
	}
	err = n.folder.locked(ctx, func() error {
		var draft domain.PublicKey
		choose := func(keys domain.SigningKeys) (domain.PublicKey, error) {
			if err := n.checkChange(keys, use); err != nil || use != "" {
				return use, err
			}
			if draft != "" {
				return draft, nil // The command is deciding again, after a conflict.
			}
			made, err := n.folder.makeDraft()
			if err != nil {
				return "", errors.Join(errFolderUnwritable, err)
			}
			draft = made
			return draft, nil
		}
		keys, err = n.config.Commands.ChangeSigningKey(ctx, adminKey, reason, choose)
		if draft == "" {
			return err
		}
		return n.settleDraft(draft, keys, err)
	})
	if errors.Is(err, errNoLock) {
		return "", errors.Join(errFolderUnwritable, err)
	}
	return keys.Current(), err
}

var errFolderUnwritable = &domain.Refusal{
	Kind: domain.Conflict, Cause: "audit-folder-unwritable",
	Message: "the key was not changed, because this process cannot write to its --audit-dir",
}

// checkChange refuses two things: to use a key that is not in the folder, and to replace a key that this log has never
// had, since another log may depend on it.
func (n *Notary) checkChange(keys domain.SigningKeys, use domain.PublicKey) error {
	onDisk, err := n.folder.readKey(keyFile)
	if err != nil && !errors.Is(err, errDamagedKey) {
		return errors.Join(errFolderUnwritable, err)
	}
	switch {
	case use != "" && use != onDisk.public:
		return domain.InvalidValue("publicKey", "is not the key that this process has in its --audit-dir")
	case use == "" && onDisk.public != "" && !keys.Includes(onDisk.public):
		return &domain.Refusal{
			Kind: domain.Conflict, Cause: "signing-key-unknown",
			Message: fmt.Sprintf("--audit-dir holds a key that this log has never had, %s, and it may be another "+
				"installation's. To sign with it, name it with --use (publicKey in the API). "+
				"For a new key, give this installation an empty --audit-dir", onDisk.public),
		}
	}
	return nil
}
