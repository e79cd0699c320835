package console

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

type (
	// A formName tells the forms of one page apart. The query of a GET is the form with no name.
	formName string
	// formValues is what each form of a page holds before anything is typed.
	formValues map[formName]url.Values
)

// A form is what was typed, and what is wrong with it.
type form struct {
	name   formName
	values url.Values
	// password is a link's, as it was typed. It is never among the values.
	password string
	// fieldErrors are by field name. Each is worded to follow that field's label.
	fieldErrors map[string]string
	// Problems are the errors that belong to no field.
	Problems []string
	// Retargeted means that it was refused because a link's destination had changed.
	Retargeted bool
	failure    error
	// digests record what the form's page shows, to be compared when it is posted. See digestsFor.
	digests []string
}

func newForm(name formName, values url.Values) *form {
	return &form{name: name, values: values, fieldErrors: map[string]string{}}
}

// get gives a field as a command should have it. Browsers send each line break as CRLF.
func (f *form) get(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(f.values.Get(name), "\r\n", "\n"))
}

// ticked is what a tick box sends.
const ticked = "yes"

// tickValue gives what a tick box holds.
func tickValue(isOn bool) string {
	if isOn {
		return ticked
	}
	return ""
}

func (f *form) isTicked(name string) bool { return f.get(name) != "" }

// list gives a field with many values, such as a group of tick boxes.
func (f *form) list(name string) []string {
	return slices.DeleteFunc(slices.Clone(f.values[name]), func(value string) bool { return value == "" })
}

// split gives the items of a field that holds a list as text.
func (f *form) split(name, separator string) []string {
	return nonBlank(strings.Split(f.get(name), separator))
}

// nonBlank trims each text, and leaves out those that are then empty.
func nonBlank(texts []string) []string {
	var kept []string
	for _, text := range texts {
		if trimmed := strings.TrimSpace(text); trimmed != "" {
			kept = append(kept, trimmed)
		}
	}
	return kept
}

// action says which button was pressed.
func (f *form) action() string { return f.values.Get("action") }

var errUnknownAction = &domain.Refusal{
	Kind:    domain.Invalid,
	Cause:   "action-unknown",
	Message: "the form did not say what to do; press one of its buttons",
}

// fail puts each refusal beside its field, if the form has that field.
func (f *form) fail(err error) {
	if err == nil {
		return
	}
	f.failure = errors.Join(f.failure, err)
	for _, part := range splitRefusals(err) {
		found := problem.From(part)
		text := found.Detail
		if len(found.Suggestions) > 0 {
			text += ". Free now: " + join(found.Suggestions)
		}
		message, namesField := strings.CutPrefix(text, found.Field+" ")
		if !namesField || !f.values.Has(found.Field) {
			f.Problems = append(f.Problems, sentence(text))
		} else if f.fieldErrors[found.Field] == "" {
			f.fieldErrors[found.Field] = message
		}
	}
}

// failFilter puts a query's refusal of its filter on the form that holds the filter. It gives back any other error.
func (f *form) failFilter(err error) error {
	refusal, refused := errors.AsType[*domain.Refusal](err)
	if !refused || refusal.Kind != domain.Invalid || refusal.Field == "cursor" {
		return err
	}
	f.fail(err)
	return nil
}

// splitRefusals takes joined refusals apart. Any other error stays whole, since only the whole says what kind it is.
func splitRefusals(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok || !errors.As(err, new(*domain.Refusal)) {
		return []error{err}
	}
	var all []error
	for _, part := range joined.Unwrap() {
		all = append(all, splitRefusals(part)...)
	}
	return all
}

// renamed moves the refusals of some fields to the one field that stands for them in a form.
func renamed(err error, to string, from ...string) error {
	var all []error
	for _, part := range splitRefusals(err) {
		if refusal, ok := errors.AsType[*domain.Refusal](part); ok && slices.Contains(from, refusal.Field) {
			part = domain.InvalidValue(to, strings.TrimPrefix(refusal.Message, refusal.Field+" "))
		}
		all = append(all, part)
	}
	return errors.Join(all...)
}

// Hidden gives the fields that every posted form carries: its name, its token, and what its page showed.
// A form that is shown again keeps its token, since its first sending may have taken effect after all.
func (f *form) Hidden() url.Values {
	hidden := url.Values{"form": {string(f.name)}, tokenField: {cmp.Or(f.get(tokenField), uuid.NewString())}}
	hidden[shownField] = f.digests
	for name, values := range f.values {
		if strings.HasPrefix(name, shownPrefix) {
			hidden[name] = values
		}
	}
	return hidden
}

// Value gives a field as it was typed.
func (f *form) Value(name string) string { return f.values.Get(name) }

// Holds reports whether a field has a value among its own.
func (f *form) Holds(name, value string) bool { return slices.Contains(f.values[name], value) }

// Failed reports whether the form was refused.
func (f *form) Failed() bool { return f.failure != nil }

// InvalidFields counts the fields that have an error.
func (f *form) InvalidFields() int { return len(f.fieldErrors) }
