package console

import (
	"linkledger/domain"
	"linkledger/wire"
)

const (
	passwordField = "password"
	// setPasswordField stands in for a password that was typed. A form that is shown again has it as a ticked box, so
	// that sending it with the password missing is refused, and does not leave the link open.
	setPasswordField    = "setPassword"
	removePasswordField = "removePassword"
)

// setPasswordAside takes a link's password out of the form's values, which are put into pages and hashed into
// idempotency keys.
func (f *form) setPasswordAside() {
	if !f.values.Has(passwordField) {
		return
	}
	f.password = f.values.Get(passwordField)
	f.values.Set(passwordField, "")
	if f.password != "" {
		f.values.Set(setPasswordField, ticked)
	}
}

// newPassword gives the password that was typed, if one was.
func (f *form) newPassword() (string, error) {
	if f.password == "" && f.isTicked(setPasswordField) {
		return "", domain.InvalidValue(passwordField, "must be typed again, since no page keeps it")
	}
	return f.password, nil
}

// changesPassword reports whether the form sets, replaces or removes a link's password.
func (f *form) changesPassword() bool {
	return f.isTicked(setPasswordField) || f.isTicked(removePasswordField)
}

// passwordChange gives what the edit form does to the password.
func (f *form) passwordChange() (wire.Optional[*string], error) {
	password, err := f.newPassword()
	switch {
	case err != nil || !f.changesPassword():
		return wire.Optional[*string]{}, err
	case !f.isTicked(removePasswordField):
		return wire.Set(&password), nil
	case password != "":
		return wire.Optional[*string]{}, domain.InvalidValue(passwordField, "cannot be both replaced and removed")
	}
	return wire.Set[*string](nil), nil
}
