// Package signon asks an OpenID Connect provider who a person is, by the code flow with PKCE.
package signon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"linkledger/domain"
	"linkledger/handlers/console"
	"linkledger/handlers/problem"
)

// requestTimeout bounds each request to the provider.
const requestTimeout = 8 * time.Second

// Config says who the provider is, and who we are to it.
type Config struct {
	Issuer, ClientID, ClientSecret string
	// RedirectURL is where the provider sends browsers back to.
	RedirectURL string
	// Scopes are asked for beside openid. If there are none, it is profile, email, and groups if the provider has it.
	Scopes []string
	// GroupsClaim names the claim that holds a person's groups.
	GroupsClaim string
	Logger      *slog.Logger
}

// A Provider is a console.IdentityProvider. It is first contacted when someone signs in, so its outage stops no start.
type Provider struct {
	config     Config
	client     *http.Client
	discovered atomic.Pointer[discovery]
}

// A discovery is what the provider says of itself, and our client there.
type discovery struct {
	*oidc.Provider
	// oauth is kept because it learns how the provider wants the client's secret.
	oauth *oauth2.Config
}

// New makes a Provider.
func New(config Config) *Provider {
	return &Provider{config: config, client: &http.Client{Timeout: requestTimeout}}
}

// The details of a failure go to the log alone, since a provider's answer may hold anything.
var (
	errUnreachable = problem.New(http.StatusServiceUnavailable, "provider-unavailable", "",
		"the identity provider did not answer as it should. Try again, or sign in with an API key; "+
			"the server's log has the cause")
	errCodeRefused = refused("the identity provider did not accept this sign-in, which may have been used already")
	errBadClient   = refused("the identity provider does not accept this service's client ID or secret; tell an admin")
	errBadToken    = refused("the identity provider's token is not valid for this service; the server's log says why")
)

func refused(message string) error {
	return &domain.Refusal{Kind: domain.Forbidden, Cause: "sign-on-refused", Message: message}
}

// Begin gives the provider's address to send a browser to.
func (p *Provider) Begin(ctx context.Context, attempt console.SignOnAttempt) (string, error) {
	provider, err := p.discover(ctx)
	if err != nil {
		return "", err
	}
	options := []oauth2.AuthCodeOption{oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)}
	return provider.oauth.AuthCodeURL(attempt.State, options...), nil
}

// Finish trades the code that a browser came back with for the person.
func (p *Provider) Finish(ctx context.Context, attempt console.SignOnAttempt, code string) (domain.Person, error) {
	provider, err := p.discover(ctx)
	if err != nil {
		return domain.Person{}, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := provider.oauth.Exchange(ctx, code, oauth2.VerifierOption(attempt.Verifier))
	if err != nil {
		return domain.Person{}, p.failExchange(ctx, err)
	}
	signed, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: p.config.ClientID}).Verify(ctx, signed)
	if err == nil {
		err = p.checkIsOurs(token, attempt)
	}
	if err != nil {
		return domain.Person{}, p.fail(ctx, errBadToken, err)
	}
	return p.personOf(ctx, provider.Provider, token, tokens)
}

// failExchange logs no answer's body, which may repeat the client's secret.
func (p *Provider) failExchange(ctx context.Context, err error) error {
	answer, answered := errors.AsType[*oauth2.RetrieveError](err)
	if !answered {
		return p.fail(ctx, errUnreachable, err)
	}
	cause := fmt.Errorf("the token endpoint answered %d %.40q", answer.Response.StatusCode, answer.ErrorCode)
	switch {
	case answer.Response.StatusCode >= http.StatusInternalServerError:
		return p.fail(ctx, errUnreachable, cause)
	case answer.ErrorCode == "invalid_client":
		return p.fail(ctx, errBadClient, cause)
	}
	return p.fail(ctx, errCodeRefused, cause)
}

// checkIsOurs makes the checks that the library leaves to its caller.
func (p *Provider) checkIsOurs(token *oidc.IDToken, attempt console.SignOnAttempt) error {
	var issued struct {
		To string `json:"azp"`
	}
	switch err := token.Claims(&issued); {
	case err != nil:
		return err
	case issued.To != "" && issued.To != p.config.ClientID:
		return errors.New("the token was issued to another client")
	case token.Nonce != attempt.Nonce:
		return errors.New("the token has another sign-in's nonce")
	case token.Subject == "":
		return errors.New("the token has no subject")
	}
	return nil
}

func (p *Provider) discover(ctx context.Context) (*discovery, error) {
	if known := p.discovered.Load(); known != nil {
		return known, nil
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.config.Issuer)
	if err != nil {
		return nil, p.fail(ctx, errUnreachable, err)
	}
	found := &discovery{Provider: provider, oauth: p.oauth(provider)}
	p.discovered.Store(found)
	return found, nil
}

func (p *Provider) oauth(provider *oidc.Provider) *oauth2.Config {
	return &oauth2.Config{
		ClientID:     p.config.ClientID,
		ClientSecret: p.config.ClientSecret,
		Endpoint:     provider.Endpoint(),
		RedirectURL:  p.config.RedirectURL,
		Scopes:       append([]string{oidc.ScopeOpenID}, p.scopes(provider)...),
	}
}

// scopes asks for groups only where that is offered, since most providers refuse a scope that they do not know.
func (p *Provider) scopes(provider *oidc.Provider) []string {
	if len(p.config.Scopes) > 0 {
		return slices.DeleteFunc(slices.Clone(p.config.Scopes), func(scope string) bool {
			return scope == oidc.ScopeOpenID
		})
	}
	var offered struct {
		Scopes []string `json:"scopes_supported"`
	}
	if provider.Claims(&offered) == nil && slices.Contains(offered.Scopes, "groups") {
		return []string{"profile", "email", "groups"}
	}
	return []string{"profile", "email"}
}

// fail logs a cause, and gives what the person is told.
func (p *Provider) fail(ctx context.Context, told, cause error) error {
	p.config.Logger.WarnContext(ctx, "a single sign-on failed", "error", fmt.Sprintf("%.500s", cause))
	return told
}
