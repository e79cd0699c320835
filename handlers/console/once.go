package console

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"linkledger/commands"
	"linkledger/domain"
)

// tokenField holds a random UUID, which is new each time that a form is shown afresh.
const tokenField = "token"

// randomVersion is the version of a random UUID, which is what a key must be if it has no account.
const randomVersion = 4

const sentBefore = "This form had been sent before, so nothing more was changed. "

var errBadToken = &domain.Refusal{
	Kind: domain.Invalid, Cause: "token-invalid", Message: "the form is damaged; load its page again",
}

// serveForm serves a route. A posted form takes effect once, however often it is
// sent, and only if what its page showed still holds. Routes need do nothing for either.
func (s *server) serveForm(ctx context.Context, route route, r *request) (reply, error) {
	if r.Method != http.MethodPost || route.takesKey {
		return route.serve(ctx, r)
	}
	ctx = commands.IfShown(ctx, shownTo{r: r, linkName: s.linkName})
	token := r.form.get(tokenField)
	if token == "" {
		return route.serve(ctx, r)
	}
	// The values hold no password: see setPasswordAside.
	keyed := commands.Request{
		Account: r.caller.Account,
		Payload: fmt.Appendf(nil, "%q %q", r.URL.RequestURI(), r.form.values.Encode()),
	}
	if route.public {
		if !domain.IsRandomUUID(token) {
			return nil, errBadToken
		}
		keyed.Account = ""
	}
	// The key covers the payload and so the token.
	// A form that is changed and sent again, as after Back, is a new request.
	keyed.Key = uuid.NewHash(sha256.New(), uuid.Nil, keyed.Payload, randomVersion).String()

	var answer reply
	repeated, err := s.Commands.Once(ctx, keyed, func(ctx context.Context) error {
		served, err := route.serve(ctx, r)
		if err != nil {
			return err
		}
		answer = served
		return r.form.failure
	})
	if answer != nil && r.form.Failed() {
		return answer, nil // It is the form's page, which shows the refusal.
	}
	if to, isRedirect := answer.(redirect); isRedirect && repeated {
		// What the first sending achieved may have been undone since, so its message might be false.
		to.notice = notice{Text: strings.TrimSpace(sentBefore + to.onRepeat)}
		answer = to
	}
	return answer, err
}
