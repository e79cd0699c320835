package console

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

const sessionLength = 7 * 24 * time.Hour

// A session is checked again on every request, so it ends as soon as it is signed out or its key is revoked.
type session struct {
	ID    domain.SessionID
	Key   domain.APIKey
	Zone  string
	Until time.Time
}

var errSignedOut = errors.New("nobody is signed in")

// A claimant is a cookie whose key works. Its session may have been signed out.
type claimant struct {
	session session
	caller  domain.Caller
}

// identify finds whose share of the process a request takes.
func (s *server) identify(ctx context.Context, r *request) (claimant, error) {
	current, found := getCookie[session](s.cookies, r, sessionCookie)
	if !found {
		return claimant{}, errSignedOut
	}
	caller, err := s.Gate.Identify(ctx, r.Request, current.Key)
	return claimant{session: current, caller: caller}, s.dropIfEnded(r, err)
}

// resume fills in who is signed in.
func (s *server) resume(ctx context.Context, r *request, current session) error {
	caller, err := s.Commands.ResumeSession(ctx, current.ID, current.Key)
	if err != nil {
		return s.dropIfEnded(r, err)
	}
	r.session = current
	r.caller = caller
	r.zone, _ = parseZone(current.Zone)
	return nil
}

// dropIfEnded clears the cookie if the error says that its session is over.
func (s *server) dropIfEnded(r *request, err error) error {
	if errors.Is(err, domain.ErrBadKey) || errors.Is(err, domain.ErrSessionEnded) {
		s.cookies.clear(r, sessionCookie)
		return errSignedOut
	}
	return err
}

// signInFirst leads back to the page that was asked for, or keeps the form that was sent.
func (s *server) signInFirst(r *request) reply {
	if r.form.name != "" {
		return page{
			view: "error", Title: "You are signed out", problem: problem.From(domain.ErrBadKey),
			Data: errorData{Detail: "Nothing was changed.", Unsent: r.form.values, SignedOut: true},
		}
	}
	next := r.pathAndQuery()
	isFront := next == "" || next == "/"
	if isFront && s.Commands.AllowsAnonymous() {
		return redirect{path: shortenPath}
	}
	if isFront {
		return redirect{path: "/sign-in"}
	}
	return redirect{path: "/sign-in?" + url.Values{"next": {next}}.Encode()}
}

func (s *server) showSignIn(_ context.Context, r *request) (reply, error) {
	if r.caller.Account != "" && r.form.name == "" {
		return redirect{path: nextPath(r)}, nil
	}
	return s.signInPage(nextPath(r)), nil
}

type signInData struct {
	SingleSignOn, Anonymous bool
	// Next is where to go afterwards.
	Next string
}

func (s *server) signInPage(next string) page {
	data := signInData{SingleSignOn: s.Provider != nil, Anonymous: s.Commands.AllowsAnonymous(), Next: next}
	return page{view: "sign-in", Title: "Sign in", Alone: true, Data: data}
}

// nextPath gives where to go after signing in. It is always under the console's root.
func nextPath(r *request) string {
	next := r.parameter("next")
	_, err := url.ParseRequestURI(next)
	// Browsers read an escaped dot as a dot, and a backslash as a slash.
	mayLeaveRoot := strings.Contains(next, "..") || strings.Contains(strings.ToLower(next), "%2e") ||
		strings.Contains(next, `\`)
	if err != nil || !strings.HasPrefix(next, "/") || mayLeaveRoot {
		return "/"
	}
	return next
}

func (s *server) signIn(ctx context.Context, r *request) (reply, error) {
	key := domain.APIKey(r.form.get("key"))
	r.form.values.Set("key", "") // A secret is the one thing that a form does not give back.
	caller, err := s.Gate.CheckKey(ctx, r.Request, key)
	if err == nil && caller.OnlyLink != "" {
		// Its sign-out will be recorded, and one address can have many such keys.
		err = s.Anonymous.Take(ctx, s.Gate.Address(r.Request))
	}
	if err == nil {
		err = s.startSession(ctx, r, caller, session{Key: key, Zone: r.form.get("zone")}, sessionLength)
	}
	if errors.Is(err, domain.ErrBadKey) {
		err = domain.InvalidValue("key", strings.TrimPrefix(err.Error(), "the API key "))
	}
	if err != nil {
		r.form.fail(err)
		return s.signInPage(nextPath(r)), nil
	}
	return redirect{path: nextPath(r)}, nil
}

// startSession gives the browser a cookie for a session's key and zone.
func (s *server) startSession(
	ctx context.Context, r *request, caller domain.Caller, started session, length time.Duration,
) (err error) {
	// A browser that is still signed in keeps its session's ID, so that one sign-out ends its earlier cookies too.
	started.ID = r.ID
	if started.ID == "" {
		if started.ID, err = s.Commands.BeginSession(ctx, caller); err != nil {
			return err
		}
	}
	zone, _ := parseZone(started.Zone)
	started.Zone = zone.String()
	started.Until = time.Now().Add(length)
	putCookie(s.cookies, r, sessionCookie, started, started.Until)
	return nil
}

// signOut leaves the cookie in the browser if the session cannot be ended, since trying again needs it.
func (s *server) signOut(ctx context.Context, r *request) (reply, error) {
	if current, found := getCookie[session](s.cookies, r, sessionCookie); found {
		if err := s.Commands.EndSession(ctx, current.ID, current.Key); err != nil {
			r.form.fail(err)
			return page{
				view:    "sign-out",
				Title:   "You are not signed out yet",
				Alone:   true,
				problem: problem.From(err),
			}, nil
		}
	}
	s.cookies.clear(r, sessionCookie)
	return done("/sign-in", "You are signed out."), nil
}

func showSettings(_ context.Context, r *request) (reply, error) {
	return page{
		view:  "settings",
		Title: "Your session",
		Data:  r.Until,
		forms: formValues{"settings": {"zone": {r.zone.String()}}},
	}, nil
}

func (s *server) changeSettings(ctx context.Context, r *request) (reply, error) {
	zone, err := parseZone(r.form.get("zone"))
	if err != nil {
		r.form.fail(err)
		return showSettings(ctx, r)
	}
	r.Zone = zone.String()
	putCookie(s.cookies, r, sessionCookie, r.session, r.Until)
	return done("/settings", "Times are now shown in "+r.Zone+"."), nil
}
