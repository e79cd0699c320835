package app

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"time"

	"linkledger/domain"
	"linkledger/handlers/console"
	"linkledger/internal/jobs"
	"linkledger/internal/limits"
	"linkledger/internal/sidetable"
	"linkledger/internal/signon"
)

// PeopleSettings are the settings of who can sign in, and of links with no account.
type PeopleSettings struct {
	OIDCIssuer       string            `name:"oidc-issuer" env:"LINKLEDGER_OIDC_ISSUER" placeholder:"URL" help:"The OpenID Connect provider for single sign-on (default: none)."`
	OIDCClientID     string            `name:"oidc-client-id" env:"LINKLEDGER_OIDC_CLIENT_ID" placeholder:"ID" help:"This service's client ID there."`
	OIDCClientSecret string            `name:"oidc-client-secret" env:"LINKLEDGER_OIDC_CLIENT_SECRET" placeholder:"SECRET" help:"Its client secret."`
	OIDCRoles        domain.GroupRoles `name:"oidc-roles" env:"LINKLEDGER_OIDC_ROLES" placeholder:"GROUP=ROLE,..." help:"The roles of the provider's groups; * is everyone."`
	OIDCGroupsClaim  string            `name:"oidc-groups-claim" default:"groups" env:"LINKLEDGER_OIDC_GROUPS_CLAIM" placeholder:"NAME" help:"The claim that holds the groups (default ${default})."`
	OIDCScopes       []string          `name:"oidc-scopes" env:"LINKLEDGER_OIDC_SCOPES" placeholder:"SCOPE" help:"What to ask for beside openid (default: profile, email, and groups if the provider offers it)."`
	OIDCKeyLapse     Duration          `name:"oidc-key-lapse" default:"30d" env:"LINKLEDGER_OIDC_KEY_LAPSE" placeholder:"TIME" help:"How long a person's keys work after their last single sign-on; 0 is for ever (default ${default})."`

	Anonymous      bool        `env:"LINKLEDGER_ANONYMOUS" help:"Let anyone make a link, for a proof of work."`
	AnonymousLimit limits.Rate `default:"30/h" env:"LINKLEDGER_ANONYMOUS_LIMIT" placeholder:"RATE" help:"Such links from one address (default ${default})."`
}

func (s PeopleSettings) checkSignOn() error {
	hasOthers := s.OIDCClientID != "" || s.OIDCClientSecret != "" || len(s.OIDCRoles) > 0
	switch {
	case s.OIDCIssuer == "" && hasOthers:
		return errors.New("--oidc-client-id, --oidc-client-secret and --oidc-roles need --oidc-issuer")
	case s.OIDCIssuer == "":
		return nil
	case !isSafeIssuer(s.OIDCIssuer):
		return errors.New("--oidc-issuer must be an https address with no query; http will do only on loopback")
	case s.OIDCClientID == "":
		return errors.New("--oidc-issuer needs --oidc-client-id")
	case len(s.OIDCRoles) == 0:
		return errors.New("--oidc-issuer needs --oidc-roles, such as staff=owner,it=admin, or nobody could sign in")
	}
	return nil
}

func isSafeIssuer(text string) bool {
	issuer, err := url.Parse(text)
	if err != nil || !isHTTP(issuer) || issuer.RawQuery != "" {
		return false
	}
	address, _ := netip.ParseAddr(issuer.Hostname())
	return issuer.Scheme == "https" || issuer.Hostname() == "localhost" || address.IsLoopback()
}

// identityProvider is nil without single sign-on.
func (b *builder) identityProvider() console.IdentityProvider {
	if b.settings.OIDCIssuer == "" {
		return nil
	}
	return signon.New(signon.Config{
		Issuer:       b.settings.OIDCIssuer,
		ClientID:     b.settings.OIDCClientID,
		ClientSecret: b.settings.OIDCClientSecret,
		RedirectURL:  b.consoleURL() + console.SignOnReturnPath,
		Scopes:       b.settings.OIDCScopes,
		GroupsClaim:  b.settings.OIDCGroupsClaim,
		Logger:       b.logger,
	})
}

// newKeyUses adds the job that saves when keys were last used. It saves once more as the process stops.
func (b *builder) newKeyUses(side *sidetable.Table) *sidetable.KeyUses {
	const interval, timeout = 10 * time.Second, time.Second
	uses := sidetable.NewKeyUses(side)
	save := func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
		defer cancel()
		return uses.Save(ctx)
	}
	b.addJobs(func(ctx context.Context) {
		jobs.Repeat(ctx, b.logger, "saving when keys were last used", interval, save)
		_ = save(ctx) // These times are only a guide.
	})
	return uses
}
