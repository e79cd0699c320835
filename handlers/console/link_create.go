package console

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"linkledger/domain"
	"linkledger/wire"
)

const schemeAdded = " We put https:// in front of the destination."

// errOtherPassword explains a key that was used before. The key covers all that was typed but the password.
var errOtherPassword = domain.InvalidValue(passwordField,
	"is not the one with which this form has already made its link; change it on that link's page")

// destination gives a field that holds a URL, and a remark if it had to be given a scheme. The form keeps the addition
// too.
func (f *form) destination(name string) (url, remark string) {
	if !f.changed(name) {
		return f.get(name), ""
	}
	url, added := domain.CompleteURL(f.get(name))
	if !added {
		return url, ""
	}
	f.values.Set(name, url)
	return url, schemeAdded
}

func (s *server) createLink(ctx context.Context, r *request) (reply, error) {
	url, remark := r.form.destination("url")
	expiry, expiryErr := r.time("expiresAt")
	behaviour, behaviourErr := r.behaviour()
	password, passwordErr := r.form.newPassword()
	if err := errors.Join(expiryErr, behaviourErr, passwordErr); err != nil {
		return nil, err
	}
	input := wire.CreateLink{
		URL:         url,
		Alias:       r.form.get("alias"),
		Title:       r.form.get("title"),
		Tags:        r.form.split("tags", ","),
		ExternalID:  r.form.get("externalId"),
		ExpiresAt:   expiry,
		Owner:       r.form.get("owner"),
		Permanent:   r.form.get("permanent") != "",
		ShortDomain: r.form.get("shortDomain"),
		Password:    password,
		Behaviour:   behaviour,
	}
	// One showing of the form makes one link, however often it is sent. The key covers what was typed, so a form that
	// is changed and sent again, as after Back, makes another.
	if token := r.form.get(tokenField); token != "" {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", token, r.form.values.Encode()))
		input.IdempotencyKey = fmt.Sprintf("console:%x", sum)
	}
	created, err := s.Commands.Create(ctx, r.caller, input)
	if errors.Is(err, domain.ErrKeyReused) {
		err = errOtherPassword
	}
	return done(linkPath(created.Link.Code), "Your link is ready."+remark), err
}
