package console

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/queries"
	"linkledger/wire"
)

const shortDomainsPath = "/short-domains"

func shortDomainPath(name domain.ShortDomainName) string {
	return shortDomainsPath + "/" + string(name)
}

func (s *server) showShortDomains(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.MayAdminister(); err != nil {
		return nil, err
	}
	found, err := s.Queries.ShortDomains(ctx, r.caller, r.paging(2*pageSize))
	return page{view: "short-domains", Title: "Short domains", Section: shortDomainsPath, Data: found}, err
}

func (s *server) showShortDomain(ctx context.Context, r *request, name domain.ShortDomainName) (reply, error) {
	if err := r.caller.MayAdminister(); err != nil {
		return nil, err
	}
	found, err := s.Queries.ShortDomain(ctx, r.caller, name)
	if err != nil {
		return nil, err
	}
	return page{
		view: "short-domain", Title: "Short domain " + string(name), Section: shortDomainsPath, Data: found,
		forms:    formValues{"short-domain": withShown(s.shortDomainFields(ctx, found.ShortDomain))},
		subjects: []subject{shortDomainSubject(found.ShortDomain)},
	}, nil
}

// shortDomainFields gives a short domain as its form holds it.
func (s *server) shortDomainFields(ctx context.Context, shown domain.ShortDomain) url.Values {
	hosts := wire.Map(shown.Hosts, func(host domain.ShortHost) string { return string(host) })
	accounts := wire.Map(shown.Accounts, func(id domain.OwnerID) string {
		return domain.NamedOwner{ID: id, Name: s.ownerName(ctx, id)}.String()
	})
	return url.Values{
		"hosts":        {strings.Join(hosts, "\r\n")},
		"ignoreCase":   {tickValue(shown.IgnoreCase)},
		"wideAliases":  {tickValue(shown.WideAliases)},
		"rootRedirect": {string(shown.RootRedirect)},
		"accounts":     {strings.Join(accounts, "\r\n")},
	}
}

func (s *server) addShortDomain(ctx context.Context, r *request) (reply, error) {
	settings, err := s.typedShortDomain(ctx, r)
	if err != nil {
		return nil, err
	}
	input := wire.AddShortDomain{Name: r.form.get("name"), EditShortDomain: settings}
	added, err := s.Commands.AddShortDomain(ctx, r.caller, input)
	text := "The short domain is added. Its links work once DNS and your proxy lead its hosts here."
	return done(shortDomainPath(added.Name), text), err
}

func (s *server) editShortDomain(ctx context.Context, r *request, name domain.ShortDomainName) (reply, error) {
	settings, err := s.typedShortDomain(ctx, r)
	if err != nil {
		return nil, err
	}
	_, err = s.Commands.EditShortDomain(ctx, r.caller, name, settings)
	return done(shortDomainPath(name), "Your changes are saved."), err
}

// typedShortDomain gives the settings that the form's user changed.
func (s *server) typedShortDomain(ctx context.Context, r *request) (wire.EditShortDomain, error) {
	// The command would refuse too, but only after the names had been looked up.
	if err := r.caller.MayAdminister(); err != nil {
		return wire.EditShortDomain{}, err
	}
	root, _ := r.form.destination("rootRedirect")
	settings := wire.EditShortDomain{
		Hosts:        ifChanged(r.form, "hosts", filledLines(r.form.get("hosts"))),
		IgnoreCase:   ifChanged(r.form, "ignoreCase", r.form.isTicked("ignoreCase")),
		WideAliases:  ifChanged(r.form, "wideAliases", r.form.isTicked("wideAliases")),
		RootRedirect: ifChanged(r.form, "rootRedirect", root),
		Reason:       r.form.get("reason"),
	}
	if !r.form.changed("accounts") {
		return settings, nil
	}
	accounts, err := s.typedOwners(ctx, r, "accounts")
	settings.Accounts = wire.Set(accounts)
	return settings, err
}

// typedOwners gives the IDs of the accounts and teams that a field names, one to a line. As with typedHeir, a choice
// that must be confirmed is filled in, so that sending the form again does that.
func (s *server) typedOwners(ctx context.Context, r *request, field string) ([]string, error) {
	lines := filledLines(r.form.get(field))
	if len(lines) > domain.MaxShortDomainAccounts {
		complaint := fmt.Sprintf("has %d lines; the limit is %d", len(lines), domain.MaxShortDomainAccounts)
		return nil, domain.InvalidValue(field, complaint)
	}
	var ids []string
	for i, line := range lines {
		owner, err := s.Queries.FindHeir(ctx, r.caller, field, line)
		if err == nil {
			ids = append(ids, string(owner.ID))
			continue
		}
		if owner.Name != "" {
			lines[i] = owner.String()
			r.form.values.Set(field, strings.Join(lines, "\r\n"))
		}
		if refusal, refused := errors.AsType[*domain.Refusal](err); refused && refusal.Field == field {
			complaint := strings.TrimPrefix(refusal.Message, field+" ")
			err = domain.InvalidValue(field, fmt.Sprintf("holds “%.100s”, which %s", line, complaint))
		}
		return nil, err
	}
	return ids, nil
}

// shortDomainChoices gives every short domain, and those on which the caller can make links.
func (s *server) shortDomainChoices(ctx context.Context, caller domain.Caller) (all, open []option) {
	// A list needs nothing else from the log, and must not fail with it. It then offers no choice.
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	found, _ := s.Queries.ShortDomains(ctx, caller, queries.Paging{})
	for _, item := range found.Items {
		_, address, _ := strings.Cut(item.Prefix, "://")
		choice := option{Value: string(item.Name), Label: strings.TrimSuffix(address, "/")}
		all = append(all, choice)
		if item.MayCreate {
			open = append(open, choice)
		}
	}
	return all, open
}
