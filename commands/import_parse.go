package commands

import (
	"linkledger/domain"
	"linkledger/wire"
)

// parse checks every field of a row, and reports all that are bad.
func (r importRun) parse(input wire.ImportLink) (domain.ImportedLink, error) {
	if err := r.ownerFaults[input.Owner]; err != nil {
		return domain.ImportedLink{}, err
	}
	wanted := domain.ImportedLink{
		NewLink: domain.NewLink{
			Owner:     r.ownerOf(input),
			Reason:    r.reason,
			Permanent: input.Permanent,
			ExpiresAt: domain.Instant(input.ExpiresAt),
		},
		CreatedAt: domain.Instant(input.CreatedAt),
		Clicks:    input.Clicks,
		Disabled:  input.Disabled,
		Protected: input.Protected,
		Deleted:   input.Deleted,
		Purged:    input.Purged,
	}
	var faults fieldErrors
	if input.Code != "" {
		wanted.Alias, faults.err = domain.ParseImportedCode(r.caller, input.Code)
	}
	if !input.Purged {
		wanted.URL = parse(&faults, r.config.Destinations.Parse, input.URL)
	}
	wanted.Title = parse(&faults, domain.ParseTitle, input.Title)
	wanted.Tags = parse(&faults, domain.ParseTags, input.Tags)
	for _, name := range input.Restrictions {
		wanted.Restrictions = append(wanted.Restrictions, parse(&faults, domain.ParseRestriction, name))
	}
	for _, block := range input.Blocks {
		wanted.Blocks = append(wanted.Blocks, domain.ImportedBlock{
			Reason: parse(&faults, domain.ParseReason, block.Reason),
			Ground: parse(&faults, domain.ParseGround, block.Ground),
		})
	}
	faults.keep(wanted.Check(r.config.Now()))
	return wanted, faults.err
}
