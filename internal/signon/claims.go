package signon

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/url"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"linkledger/domain"
)

// claims are what a provider says of a person, by name.
type claims map[string]json.RawMessage

var errTooManyGroups = refused("you are in more groups than the identity provider will list. " +
	"Ask its admin to send only the groups that are assigned to this application, or to use app roles")

// personOf reads a verified token. A provider that leaves the groups or the name out of it is asked for them.
func (p *Provider) personOf(
	ctx context.Context, provider *oidc.Provider, token *oidc.IDToken, tokens *oauth2.Token,
) (domain.Person, error) {
	var said claims
	if err := token.Claims(&said); err != nil {
		return domain.Person{}, p.fail(ctx, errBadToken, err)
	}
	if said.pointsElsewhereFor(p.config.GroupsClaim) {
		return domain.Person{}, errTooManyGroups
	}
	email := said.verifiedEmail()
	lacksGroups := said[p.config.GroupsClaim] == nil
	if (lacksGroups || said.name() == "") && provider.UserInfoEndpoint() != "" {
		more, err := userInfo(ctx, provider, token.Subject, tokens)
		// Groups that are unknown must not pass for none, which would take the person's roles away.
		if err != nil && lacksGroups {
			return domain.Person{}, p.fail(ctx, errUnreachable, err)
		}
		email = cmp.Or(email, more.verifiedEmail())
		maps.Copy(more, said)
		said = more
	}
	return domain.Person{
		// Google's tokens write its issuer in two ways, so the token's own text would not name one person.
		Issuer:  p.config.Issuer,
		Subject: token.Subject,
		Name:    said.name(),
		Groups:  said.texts(p.config.GroupsClaim),
		Email:   email,
	}, nil
}

// userInfo gives no claims if it fails.
func userInfo(ctx context.Context, provider *oidc.Provider, subject string, tokens *oauth2.Token) (claims, error) {
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if _, isNetwork := errors.AsType[*url.Error](err); isNetwork {
		return claims{}, err
	}
	if err != nil {
		// The library's error holds the answer's body, which may name the person.
		return claims{}, errors.New("the user info endpoint refused, or its answer cannot be read")
	}
	if info.Subject != subject {
		return claims{}, errors.New("the user info is of another subject than the token")
	}
	more := claims{}
	return more, info.Claims(&more)
}

// pointsElsewhereFor reports whether the token only says where a claim could be fetched, as Entra ID's does for
// someone in over 200 groups.
func (c claims) pointsElsewhereFor(name string) bool {
	var elsewhere claims
	return json.Unmarshal(c["_claim_names"], &elsewhere) == nil && elsewhere[name] != nil
}

// verifiedEmail is empty unless the provider vouches for the address. Entra ID has its own claim for that, and some
// providers write true as a string.
func (c claims) verifiedEmail() string {
	for _, name := range []string{"email_verified", "xms_edov"} {
		if string(c[name]) == "true" || c.text(name) == "true" {
			return c.text("email")
		}
	}
	return ""
}

func (c claims) name() string {
	return cmp.Or(c.text("name"), c.text("preferred_username"), c.text("email"))
}

func (c claims) text(name string) string {
	var text string
	_ = json.Unmarshal(c[name], &text) // A claim that is absent, or of another type, is empty.
	return text
}

// texts reads a claim that is a list, or one value alone.
func (c claims) texts(name string) []string {
	if one := c.text(name); one != "" {
		return []string{one}
	}
	var texts []string
	_ = json.Unmarshal(c[name], &texts) // As in text.
	return texts
}
