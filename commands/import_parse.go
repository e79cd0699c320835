package commands

import "linkledger/domain"

func (r importRun) parse(input ImportLink) (domain.ImportedLink, error) {
	var faults fieldErrors
	wanted := domain.ImportedLink{
		NewLink:   domain.NewLink{Owner: r.owner, Reason: r.reason, Permanent: input.Permanent, ExpiresAt: domain.Instant(input.ExpiresAt)},
		CreatedAt: domain.Instant(input.CreatedAt), Clicks: input.Clicks,
		Disabled: input.Disabled, Protected: input.Protected, Deleted: input.Deleted, Purged: input.Purged,
	}
	if input.Code != "" {
		wanted.Alias = parse(&faults, func(text string) (domain.Code, error) { return domain.ParseImportedCode(r.caller, text) }, input.Code)
	}
	if !input.Purged {
		wanted.URL = parse(&faults, r.config.Destinations.Parse, input.URL)
	}
	wanted.Title, wanted.Tags = parse(&faults, domain.ParseTitle, input.Title), parse(&faults, domain.ParseTags, input.Tags)
	for _, block := range input.Blocks {
		wanted.Blocks = append(wanted.Blocks, domain.ImportedBlock{
			Reason: parse(&faults, domain.ParseReason, block.Reason), Ground: parse(&faults, domain.ParseGround, block.Ground),
		})
	}
	faults.keep(wanted.Check(r.config.Now()))
	return wanted, faults.err
}
