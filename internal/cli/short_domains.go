package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/wire"
)

type shortDomainsCommand struct {
	connection `embed:""`

	List listShortDomainsCommand `cmd:"" default:"1" help:"List the short domains."`
	Add  addShortDomainCommand   `cmd:"" help:"Register a short domain, whose links are apart from all others."`
	Edit editShortDomainCommand  `cmd:"" help:"Add hosts to a short domain, or change its settings."`
}

var shortDomainTable = table[wire.ShortDomain]{
	plural:  "short domains",
	heading: []string{"NAME", "SHORT URLS", "HOSTS", "SETTINGS", "ROOT LEADS TO", "ONLY FOR"},
	row: func(short wire.ShortDomain) []string {
		var settings []string
		if short.IgnoreCase {
			settings = append(settings, "ignore-case")
		}
		if short.WideAliases {
			settings = append(settings, "wide-aliases")
		}
		return []string{
			string(short.Name), short.Prefix, join(short.Hosts, ", "), strings.Join(settings, ", "),
			string(wire.OrZero(short.RootRedirect)), join(short.Accounts, ", "),
		}
	},
}

type listShortDomainsCommand struct{}

func (*listShortDomainsCommand) Run(ctx context.Context, api client) error {
	return runList(ctx, api, get("/short-domains", nil), noLimit, shortDomainTable.printList)
}

// shortDomains gives them all. A server of an earlier release has none.
func (c client) shortDomains(ctx context.Context) ([]wire.ShortDomain, error) {
	answer, err := c.sendForList(ctx, get("/short-domains", nil), noLimit)
	if isNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	list, err := decode[wire.List[wire.ShortDomain]](answer)
	return list.Items, err
}

// shortDomainFlags are what adding and editing both take.
type shortDomainFlags struct {
	Name         string   `arg:"" help:"Its permanent name, of a-z, 0-9 and -."`
	Hosts        []string `name:"host" placeholder:"HOST" help:"A host to add; repeat it. A short domain's first is used in its short URLs."`
	IgnoreCase   bool     `help:"Let a visit to MENU find menu. It cannot be switched off again."`
	WideAliases  *bool    `negatable:"" help:"Allow aliases such as docs/setup, guide.pdf and those in other scripts."`
	RootRedirect *string  `placeholder:"URL" help:"Where a visit with no path leads; an empty one clears it."`
	Accounts     []string `name:"account" placeholder:"OWNER" help:"The only accounts and teams that may create on it; --account= allows everyone."`
	Reason       string   `placeholder:"TEXT" help:"Why, for the log."`
	Yes          bool     `help:"Confirm that the hosts are to be this short domain's for good."`
}

// confirmHosts asks for a yes before a host is taken away from the default short domain.
func (f *shortDomainFlags) confirmHosts() error {
	if f.Yes || len(f.Hosts) == 0 || f.Name == string(domain.DefaultShortDomain) {
		return nil
	}
	return fmt.Errorf("a host is never removed or moved, and once registered it reaches only the links of %s. "+
		"One that already serves default's links belongs among default's hosts: use `short-domains edit default "+
		"--host HOST` for that. Add --yes to go ahead", plain(f.Name))
}

// settings gives all but the hosts.
func (f *shortDomainFlags) settings(ctx context.Context, api client) (wire.EditShortDomain, error) {
	settings := wire.EditShortDomain{
		WideAliases:  optional(f.WideAliases),
		RootRedirect: optional(f.RootRedirect),
		Accounts:     optionalList(slices.Clone(f.Accounts)),
		Reason:       f.Reason,
	}
	if f.IgnoreCase {
		settings.IgnoreCase = wire.Set(true)
	}
	for i, name := range f.Accounts {
		id, err := api.ownerID(ctx, anyOwner, name)
		if err != nil {
			return settings, err
		}
		settings.Accounts.Value[i] = id
	}
	return settings, nil
}

type addShortDomainCommand struct {
	shortDomainFlags `embed:""`
}

func (c *addShortDomainCommand) Run(ctx context.Context, api client) error {
	if err := c.confirmHosts(); err != nil {
		return err
	}
	settings, err := c.settings(ctx, api)
	if err != nil {
		return err
	}
	settings.Hosts = optionalList(c.Hosts)
	add := wire.AddShortDomain{Name: c.Name, EditShortDomain: settings}
	return run(ctx, api, post("/short-domains", add), shortDomainTable.printItem)
}

type editShortDomainCommand struct {
	shortDomainFlags `embed:""`
}

func (c *editShortDomainCommand) Run(ctx context.Context, api client) error {
	if len(c.Hosts) == 0 && !c.IgnoreCase && c.WideAliases == nil && c.RootRedirect == nil && c.Accounts == nil {
		return errors.New("nothing to change: pass --host, --ignore-case, --wide-aliases, --root-redirect or --account")
	}
	if err := c.confirmHosts(); err != nil {
		return err
	}
	settings, err := c.settings(ctx, api)
	if err != nil {
		return err
	}
	path := "/short-domains/" + url.PathEscape(c.Name)
	if len(c.Hosts) > 0 {
		// The API takes the whole list. It refuses one that lacks a host which someone has added in the meantime.
		current, err := fetch[wire.ShortDomain](ctx, api, get(path, nil))
		if err != nil {
			return err
		}
		hosts := wire.Map(current.Hosts, func(host domain.ShortHost) string { return string(host) })
		for _, host := range c.Hosts {
			if !slices.Contains(hosts, host) {
				hosts = append(hosts, host)
			}
		}
		settings.Hosts = wire.Set(hosts)
	}
	return run(ctx, api, patch(path, settings), shortDomainTable.printItem)
}
