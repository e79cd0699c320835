package console

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"linkledger/domain"
	"linkledger/wire"
)

// behaviour reads the fields that the forms for creating and editing a link share, but for the password.
func (r *request) behaviour() (wire.Behaviour, error) {
	start, startErr := r.editedTime("startsAt")
	limit, limitErr := r.form.visitLimit()
	fallback, _ := r.form.destination("fallbackUrl")
	return wire.Behaviour{
		StartsAt:     start,
		MaxVisits:    limit,
		FallbackURL:  fallback,
		Targets:      r.form.targets(),
		ForwardQuery: r.form.isTicked("forwardQuery"),
	}, errors.Join(startErr, limitErr)
}

// visitLimit gives nil for no limit.
func (f *form) visitLimit() (limit *int, err error) {
	if f.get("maxVisits") == "" {
		return limit, nil
	}
	typed, numberErr := strconv.Atoi(f.get("maxVisits"))
	_, rangeErr := domain.ParseVisitLimit(&typed)
	if numberErr != nil || rangeErr != nil {
		complaint := fmt.Sprintf("must be a whole number from 1 to %s, or empty", number(domain.MaxVisitLimit))
		return nil, domain.InvalidValue("maxVisits", complaint)
	}
	return &typed, nil
}

// HasBehaviour reports whether any of those fields has a value or an error, so that their fold must be open.
func (f *form) HasBehaviour() bool {
	names := []string{
		"startsAt", "maxVisits", "fallbackUrl", "forwardQuery",
		targetsField, passwordField, setPasswordField, removePasswordField,
	}
	return slices.ContainsFunc(names, func(name string) bool { return f.get(name) != "" || f.fieldErrors[name] != "" })
}

// behaviourFields is what the template of those fields takes.
type behaviourFields struct {
	Form        *form
	Zone        string
	HasPassword bool
}

// Behaviour pairs a form with whether its link has a password already.
func (s screen) Behaviour(shown *form, hasPassword bool) behaviourFields {
	return behaviourFields{Form: shown, Zone: s.Zone.String(), HasPassword: hasPassword}
}
