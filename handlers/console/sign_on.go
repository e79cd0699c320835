package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

// SignOnReturnPath follows the console's address in the one that the identity provider sends browsers back to.
const SignOnReturnPath = "/sign-on/return"

const (
	// signOnPatience is how long a person has to sign in at the provider.
	signOnPatience = 15 * time.Minute
	// maxNextLength keeps the cookie within what browsers store.
	maxNextLength = 1500
)

// A SignOnAttempt is the random values that tie one sign-in at the provider to the browser that began it.
type SignOnAttempt struct {
	State, Nonce, Verifier string
}

// An IdentityProvider says who people are.
type IdentityProvider interface {
	// Begin gives the address to send the browser to.
	Begin(ctx context.Context, attempt SignOnAttempt) (string, error)
	// Finish gives the person for whom the browser came back with a code.
	Finish(ctx context.Context, attempt SignOnAttempt, code string) (domain.Person, error)
}

// A pendingSignOn is kept in a cookie while the browser is at the provider.
type pendingSignOn struct {
	SignOnAttempt
	Next, Zone string
}

// A departure sends the browser to the identity provider.
type departure string

func (to departure) send(_ *server, r *request) int {
	problem.SetHeaders(r.writer.Header(), http.StatusSeeOther)
	r.writer.Header().Set("Location", string(to))
	r.writer.WriteHeader(http.StatusSeeOther)
	return http.StatusSeeOther
}

func (s *server) beginSignOn(ctx context.Context, r *request) (reply, error) {
	if s.Provider == nil {
		return nil, errUnknownPage
	}
	zone, _ := parseZone(r.parameter("zone"))
	// A verifier needs at least 43 characters.
	attempt := SignOnAttempt{State: rand.Text(), Nonce: rand.Text(), Verifier: rand.Text() + rand.Text()}
	pending := pendingSignOn{SignOnAttempt: attempt, Next: nextPath(r), Zone: zone.String()}
	if len(pending.Next) > maxNextLength {
		pending.Next = "/"
	}
	address, err := s.Provider.Begin(ctx, attempt)
	if err != nil {
		r.form.fail(err)
		return s.signInPage(pending.Next), nil
	}
	putCookie(s.cookies, r, signOnCookie, pending, time.Now().Add(signOnPatience))
	return departure(address), nil
}

func (s *server) finishSignOn(ctx context.Context, r *request) (reply, error) {
	if s.Provider == nil {
		return nil, errUnknownPage
	}
	// The provider has sent the browser to the console's own address.
	r.overTLS = strings.HasPrefix(s.URL, "https://")
	pending, found := getCookie[pendingSignOn](s.cookies, r, signOnCookie)
	if !found || pending.State != r.parameter("state") {
		r.form.fail(signOnRefusal("this sign-in did not begin in this browser at " + s.URL +
			", or it has been used or has run out; sign in again"))
		return s.signInPage("/"), nil
	}
	s.cookies.clear(r, signOnCookie)
	if err := s.admitPerson(ctx, r, pending); err != nil {
		r.form.fail(err)
		return s.signInPage(pending.Next), nil
	}
	return redirect{path: pending.Next}, nil
}

// errorCode matches OAuth's names for errors. Other text in the address is not shown, since anyone can write that.
var errorCode = regexp.MustCompile(`^[a-z_]{1,40}$`)

func (s *server) admitPerson(ctx context.Context, r *request, pending pendingSignOn) error {
	if r.parameter("code") == "" {
		cause := cmp.Or(errorCode.FindString(r.parameter("error")), "no cause given")
		return signOnRefusal("the identity provider did not sign you in (" + cause + ")")
	}
	address := s.Gate.Address(r.Request)
	if err := s.FailedSignOns.Check(address); err != nil {
		return err
	}
	person, err := s.Provider.Finish(ctx, pending.SignOnAttempt, r.parameter("code"))
	if err != nil {
		return cmp.Or(s.FailedSignOns.Take(ctx, address), err)
	}
	key, err := s.Commands.SignOn(ctx, person)
	if errors.Is(err, domain.ErrNoMappedGroup) {
		s.Logger.WarnContext(ctx, "someone is in none of the groups of --oidc-roles; "+
			"if they have none at all, check --oidc-groups-claim",
			"groups", fmt.Sprintf("%.500s", strings.Join(person.Groups, ", ")))
	}
	if err != nil {
		return err
	}
	caller, err := s.Commands.Authenticate(ctx, key)
	if err != nil {
		return err
	}
	return s.startSession(ctx, r, caller, session{Key: key, Zone: pending.Zone}, domain.SignOnLength)
}

func signOnRefusal(message string) error {
	return &domain.Refusal{Kind: domain.Forbidden, Cause: "sign-on-refused", Message: message}
}
