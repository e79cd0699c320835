package commands

import (
	"cmp"
	"context"
	"errors"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

// parse checks every field of a row, and reports all that are bad.
func (r importRun) parse(ctx context.Context, input wire.ImportLink) (domain.ImportedLink, error) {
	if err := r.ownerFaults[input.Owner]; err != nil {
		return domain.ImportedLink{}, err
	}
	place, pathText, err := r.placeOf(input)
	if err == nil {
		err = r.caller.MayCreateOn(place, r.ownerOf(input))
	}
	if err != nil {
		return domain.ImportedLink{}, err
	}
	wanted := domain.ImportedLink{
		NewLink: domain.NewLink{
			Owner:       r.ownerOf(input),
			By:          r.caller.Account,
			ShortDomain: place.Name,
			Reason:      r.reason,
			Permanent:   input.Permanent,
			ExpiresAt:   domain.Instant(input.ExpiresAt),
		},
		CreatedAt: domain.Instant(input.CreatedAt),
		Clicks:    input.Clicks,
		Visits:    input.VisitsTaken,
		Disabled:  input.Disabled,
		Protected: input.Protected,
		Deleted:   input.Deleted,
		Purged:    input.Purged,
	}
	var faults fieldErrors
	if pathText != "" {
		wanted.Alias, faults.err = r.parseCode(ctx, place, pathText)
	}
	if !input.Purged {
		check := r.destinationsOf(wanted.Alias)
		wanted.URL = parse(&faults, check, input.URL)
		wanted.Behaviour = parse(&faults, check.parseBehaviour, input.Behaviour)
	}
	wanted.Title = parse(&faults, domain.ParseTitle, input.Title)
	wanted.Tags = parse(&faults, domain.ParseTags, input.Tags)
	wanted.ExternalID = parse(&faults, domain.ParseExternalID, input.ExternalID)
	wanted.Restrictions = parse(&faults, domain.ParseRestrictions, input.Restrictions)
	if r.caller.MayModerate() == nil {
		wanted.Blocks = r.parseBlocks(&faults, input.Blocks)
	} else {
		wanted.BannedElsewhere = len(input.Blocks) > 0
	}
	faults.keep(wanted.Check(r.config.Now()))
	return wanted, faults.err
}

// placeOf gives a row's short domain, and its path there, which is empty to have one made.
func (r importRun) placeOf(input wire.ImportLink) (domain.ShortDomain, string, error) {
	code, isCode := domain.ParseCode(input.Code)
	isEncoded := isCode && string(code.Path()) != input.Code
	switch {
	case input.Code != "" && input.Path != "":
		return domain.ShortDomain{}, "", domain.InvalidValue("path", "cannot be given together with a code")
	case isEncoded:
		place, err := r.ours.short.Find(string(code.ShortDomain()))
		if named, _ := r.ours.short.Find(input.ShortDomain); input.ShortDomain != "" && named.Name != place.Name {
			err = cmp.Or(err, error(domain.InvalidValue("shortDomain", "is not the one that the code names")))
		}
		return place, string(code.Path()), err
	case input.ShortDomain == "" && input.Host != "":
		return r.ours.short.AtHost(input.Host), cmp.Or(input.Path, input.Code), nil
	}
	place, err := r.ours.short.Find(input.ShortDomain)
	return place, cmp.Or(input.Path, input.Code), err
}

// parseCode gives the code of an imported path. An admin's keeps its case. Anyone else's is placed as an alias is, or
// MENU could take over visits that a short domain which ignores case has been sending to menu.
func (r importRun) parseCode(ctx context.Context, place domain.ShortDomain, text string) (domain.Code, error) {
	path, err := place.ParseImportedPath(r.caller, text)
	switch {
	case err != nil:
		return "", err
	case r.caller.Has(domain.RoleAdmin):
		return domain.NewCode(place.Name, path), nil
	}
	return eventstore.FindSought(ctx, r.store, place.Seek(path))
}

// destinationsOf gives the check of a row's destinations. An admin's row may lead to another of our links, since old
// files have such chains, but not to itself.
func (r importRun) destinationsOf(code domain.Code) destinationParser {
	return func(text string) (domain.Destination, error) {
		url, err := r.ours.destinations.Parse(text)
		if !errors.Is(err, domain.ErrOwnAddress) || !r.caller.Has(domain.RoleAdmin) {
			return url, err
		}
		sought, notALink := r.ours.short.Read(text, "")
		isItself := code != "" && (sought.Exact == code || sought.Lower == code)
		if notALink != nil || isItself {
			return "", err
		}
		return domain.ParseOwnLink(text)
	}
}

func (r importRun) parseBlocks(faults *fieldErrors, inputs []wire.ImportBlock) (blocks []domain.ImportedBlock) {
	for _, input := range inputs {
		block := domain.ImportedBlock{
			Reason: parse(faults, domain.ParseReason, input.Reason),
			Ground: parse(faults, domain.ParseGround, input.Ground),
		}
		if !input.Unverified {
			block.By = r.caller.Account
		}
		blocks = append(blocks, block)
	}
	return blocks
}
