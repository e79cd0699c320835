package console

import (
	"context"
	"crypto/sha256"
	"fmt"

	"linkledger/domain"
	"linkledger/wire"
)

const schemeAdded = " We put https:// in front of the destination."

// destination gives the url field, and a remark if it had to be given a scheme. The form keeps the addition too.
func (f *form) destination() (url, remark string) {
	url, added := domain.CompleteURL(f.get("url"))
	if !added {
		return url, ""
	}
	f.values.Set("url", url)
	return url, schemeAdded
}

func (s *server) createLink(ctx context.Context, r *request) (reply, error) {
	url, remark := r.form.destination()
	expiry, err := r.time("expiresAt")
	if err != nil {
		return nil, err
	}
	input := wire.CreateLink{
		URL:       url,
		Alias:     r.form.get("alias"),
		Title:     r.form.get("title"),
		Tags:      r.form.split("tags", ","),
		ExpiresAt: expiry,
		Owner:     r.form.get("owner"),
		Permanent: r.form.get("permanent") != "",
	}
	// One showing of the form makes one link, however often it is sent. The key covers what was typed, so a form that
	// is changed and sent again, as after Back, makes another.
	if token := r.form.get(tokenField); token != "" {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", token, r.form.values.Encode()))
		input.IdempotencyKey = fmt.Sprintf("console:%x", sum)
	}
	created, err := s.Commands.Create(ctx, r.caller, input)
	return done(linkPath(created.Link.Code), "Your link is ready."+remark), err
}
