package commands

import "linkledger/domain"

func (r importRun) parse(input ImportLink) (domain.ImportedLink, error) {
	if err := r.ownerFaults[input.Owner]; err != nil {
		return domain.ImportedLink{}, err
	}
	var faults fieldErrors
	wanted := domain.ImportedLink{
		NewLink: domain.NewLink{
			Owner: r.ownerOf(input), Reason: r.reason,
			Permanent: input.Permanent, ExpiresAt: domain.Instant(input.ExpiresAt),
		},
		CreatedAt: domain.Instant(input.CreatedAt), Clicks: input.Clicks,
		Disabled: input.Disabled, Protected: input.Protected, Deleted: input.Deleted, Purged: input.Purged,
	}
	if input.Code != "" {
		wanted.Alias = parse(
			&faults,
			func(text string) (domain.Code, error) { return domain.ParseImportedCode(r.caller, text) },
			input.Code,
		)
	}
	if !input.Purged {
		wanted.URL = parse(&faults, r.config.Destinations.Parse, input.URL)
	}
	wanted.Title, wanted.Tags = parse(
		&faults, domain.ParseTitle, input.Title,
	), parse(
		&faults, domain.ParseTags, input.Tags,
	)
	for _, name := range input.Restrictions {
		wanted.Restrictions = append(wanted.Restrictions, parse(&faults, domain.ParseRestriction, name))
	}
	for _, block := range input.Blocks {
		wanted.Blocks = append(wanted.Blocks, domain.ImportedBlock{
			Reason: parse(
				&faults, domain.ParseReason, block.Reason,
			),
			Ground: parse(&faults, domain.ParseGround, block.Ground),
		})
	}
	faults.keep(wanted.Check(r.config.Now()))
	return wanted, faults.err
}
