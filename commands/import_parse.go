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
			By:        r.caller.Account,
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
	wanted.Restrictions = parse(&faults, domain.ParseRestrictions, input.Restrictions)
	if r.caller.MayModerate() == nil {
		wanted.Blocks = r.parseBlocks(&faults, input.Blocks)
	} else {
		wanted.BannedElsewhere = len(input.Blocks) > 0
	}
	faults.keep(wanted.Check(r.config.Now()))
	return wanted, faults.err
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
