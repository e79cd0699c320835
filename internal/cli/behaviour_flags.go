package cli

import (
	"fmt"
	"strings"

	"linkledger/domain"
	"linkledger/wire"
)

// behaviourFlags say what a link does besides sending everyone to its URL.
type behaviourFlags struct {
	Starts       string   `placeholder:"WHEN" notempty:"" help:"When it opens: an RFC 3339 time, or a length of time such as 12h."`
	MaxVisits    *int     `placeholder:"N" help:"How many visits get through in all."`
	Password     string   `placeholder:"TEXT" notempty:"" xor:"password" help:"A password for visitors. --ask-password keeps it out of the shell's history."`
	AskPassword  bool     `xor:"password" help:"Read the password from a prompt, or from standard input."`
	Fallback     string   `placeholder:"URL" notempty:"" help:"Where it leads before it opens, and once it has expired or is used up."`
	Targets      []string `name:"target" sep:"none" placeholder:"WHEN=URL" help:"Send some visitors elsewhere, as in os:ios,country:DE=URL; also device: and language:. Repeat it for the whole list; the first that fits wins."`
	ForwardQuery bool     `help:"Add the visitor's query parameters to the destination."`
}

// parse gives the behaviour and the password, which is empty if there is none.
func (f *behaviourFlags) parse(term terminal) (behaviour wire.Behaviour, password string, err error) {
	behaviour = wire.Behaviour{MaxVisits: f.MaxVisits, FallbackURL: f.Fallback, ForwardQuery: f.ForwardQuery}
	if f.Starts != "" {
		var isTime bool
		if behaviour.StartsAt, isTime = parseWhen(f.Starts); !isTime {
			return behaviour, "", fmt.Errorf("--starts %q must be an RFC 3339 time such as 2030-01-31T09:00:00Z, "+
				"or a length of time such as 12h or 30d", f.Starts)
		}
	}
	for _, text := range f.Targets {
		target, err := parseTarget(text)
		if err != nil {
			return behaviour, "", err
		}
		behaviour.Targets = append(behaviour.Targets, target)
	}
	if !f.AskPassword {
		return behaviour, f.Password, nil
	}
	password, err = askPassword(term)
	return behaviour, password, err
}

// parseTarget reads os:ios,country:DE=URL. The server judges the values.
func parseTarget(text string) (wire.Target, error) {
	conditions, url, hasURL := strings.Cut(text, "=")
	var when domain.TraitsText
	traits := map[string]*string{
		"os": &when.OS, "device": &when.Device, "country": &when.Country, "language": &when.Language,
	}
	for condition := range strings.SplitSeq(conditions, ",") {
		name, value, _ := strings.Cut(condition, ":")
		trait := traits[strings.TrimSpace(name)]
		if !hasURL || trait == nil || *trait != "" || strings.TrimSpace(value) == "" {
			return wire.Target{}, fmt.Errorf("--target %q must be like os:ios,country:DE=https://example.org/app, "+
				"with each of os, device, country and language at most once", text)
		}
		*trait = value
	}
	return wire.Target{When: when, URL: url}, nil
}

// changes gives the edit that sets what the flags name, and removes the parts that --clear names.
func (f *behaviourFlags) changes(term terminal, cleared []string) (wire.LinkChanges, error) {
	wanted, password, err := f.parse(term)
	if err != nil {
		return wire.LinkChanges{}, err
	}
	var changes wire.LinkChanges
	changes.StartsAt.Value = wanted.StartsAt
	changes.MaxVisits.Value = wanted.MaxVisits
	changes.FallbackURL.Value = wanted.FallbackURL
	changes.Targets.Value = wanted.Targets
	changes.ForwardQuery.Value = wanted.ForwardQuery
	if password != "" {
		changes.Password.Value = &password
	}
	parts := map[string]struct {
		isSet bool
		given *bool
	}{
		"starts":        {f.Starts != "", &changes.StartsAt.Given},
		"max-visits":    {f.MaxVisits != nil, &changes.MaxVisits.Given},
		"password":      {password != "", &changes.Password.Given},
		"fallback":      {f.Fallback != "", &changes.FallbackURL.Given},
		"targets":       {len(f.Targets) > 0, &changes.Targets.Given},
		"forward-query": {f.ForwardQuery, &changes.ForwardQuery.Given},
	}
	for _, part := range parts {
		*part.given = part.isSet
	}
	for _, name := range cleared {
		if parts[name].isSet {
			return wire.LinkChanges{}, fmt.Errorf("--clear %s cannot go with a flag that sets it", name)
		}
		*parts[name].given = true
	}
	return changes, nil
}
