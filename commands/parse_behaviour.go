package commands

import (
	"errors"
	"fmt"

	"linkledger/domain"
	"linkledger/wire"
)

// A destinationParser checks a destination that is given in the field url.
type destinationParser func(text string) (domain.Destination, error)

func (check destinationParser) parseBehaviour(input wire.Behaviour) (domain.Behaviour, error) {
	var faults fieldErrors
	behaviour := domain.Behaviour{
		StartsAt:     domain.Instant(input.StartsAt),
		MaxVisits:    parse(&faults, domain.ParseVisitLimit, input.MaxVisits),
		FallbackURL:  parse(&faults, check.parseFallback, input.FallbackURL),
		Targets:      parse(&faults, check.parseTargets, input.Targets),
		ForwardQuery: input.ForwardQuery,
	}
	return behaviour, faults.err
}

// parseFallback checks a fallback, which may be empty.
func (check destinationParser) parseFallback(text string) (domain.Destination, error) {
	return check.parseOptional("fallbackUrl", text)
}

func (check destinationParser) parseOptional(field, text string) (domain.Destination, error) {
	if text == "" {
		return "", nil
	}
	url, err := check(text)
	return url, domain.InField(field, err)
}

func (check destinationParser) parseTargets(inputs []wire.Target) ([]domain.Target, error) {
	if len(inputs) > domain.MaxTargets {
		complaint := fmt.Sprintf("may have %d entries, and has more", domain.MaxTargets)
		return nil, domain.InvalidValue("targets", complaint)
	}
	var targets []domain.Target
	var faults error
	for i, input := range inputs {
		when, whenErr := domain.ParseCondition(i, input.When)
		url, urlErr := check(input.URL)
		faults = errors.Join(faults, whenErr, domain.InField(domain.TargetField(i, "url"), urlErr))
		targets = append(targets, domain.Target{When: when, URL: url})
	}
	return targets, errors.Join(faults, domain.CheckTargetBytes(targets))
}
