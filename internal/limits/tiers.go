package limits

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"linkledger/domain"
)

// A Tier is what an account may create: how fast, and how many in total. Zero means no limit.
type Tier struct {
	Rate           Rate
	Links, Aliases int
}

// limitsTotal reports whether a new link, which may be an alias, counts towards a total that is limited.
func (t Tier) limitsTotal(alias bool) bool { return t.Links > 0 || (alias && t.Aliases > 0) }

// allowance leaves out what the tier does not limit.
func (t Tier) allowance(name domain.Tier, used totals) domain.Allowance {
	allowance := domain.Allowance{Tier: name}
	if t.Links > 0 {
		allowance.Links = domain.Portion{Used: used.links, Limit: t.Links}
	}
	if t.Aliases > 0 {
		allowance.Aliases = domain.Portion{Used: used.aliases, Limit: t.Aliases}
	}
	return allowance
}

// Tiers gives each tier its limits. A tier that is not listed has those of domain.DefaultTier.
type Tiers map[domain.Tier]Tier

func (t Tiers) of(name domain.Tier) Tier {
	if tier, listed := t[name]; listed {
		return tier
	}
	return t[domain.DefaultTier]
}

// Names gives the tiers that an account may have.
func (t Tiers) Names() []domain.Tier {
	return slices.AppendSeq([]domain.Tier{domain.DefaultTier}, maps.Keys(t))
}

// UnmarshalText reads tiers such as "standard:rate=600/m,links=1000,aliases=100;pro:rate=6000/m".
func (t *Tiers) UnmarshalText(text []byte) error {
	tiers := Tiers{}
	for entry := range strings.SplitSeq(string(text), ";") {
		entry = strings.TrimSpace(entry)
		if entry == "" {
			continue
		}
		label, settings, found := strings.Cut(entry, ":")
		if !found || label == "" {
			return fmt.Errorf("%q must start with a tier's name and a colon, as in standard:links=1000", entry)
		}
		name, err := domain.ParseTier(label)
		if err != nil {
			return fmt.Errorf("%q: %w", label, err)
		}
		if _, listed := tiers[name]; listed {
			return fmt.Errorf("the tier %s is given twice", name)
		}
		tiers[name], err = parseTier(settings)
		if err != nil {
			return fmt.Errorf("the tier %s: %w", name, err)
		}
	}
	*t = tiers
	return nil
}

func parseTier(settings string) (Tier, error) {
	var tier Tier
	seen := map[string]bool{}
	for setting := range strings.SplitSeq(settings, ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(setting), "=")
		var err error
		switch {
		case seen[name]:
			err = errors.New(name + " is given twice")
		case name == "rate":
			err = tier.Rate.UnmarshalText([]byte(value))
		case name == "links":
			tier.Links, err = parseTotal(name, value)
		case name == "aliases":
			tier.Aliases, err = parseTotal(name, value)
		default:
			err = fmt.Errorf("%q is not one of rate, links and aliases", name)
		}
		if err != nil {
			return Tier{}, err
		}
		seen[name] = true
	}
	return tier, nil
}

func parseTotal(name, value string) (int, error) {
	total, err := strconv.Atoi(value)
	if err != nil || total < 0 {
		return 0, fmt.Errorf("%s must be a whole number, or 0 for no limit, not %q", name, value)
	}
	return total, nil
}
