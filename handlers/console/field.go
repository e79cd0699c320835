package console

// A field is one control of a form, ready to be shown.
type field struct {
	ID, Name, Label, Value string
	Type, Hint, Example    string
	Error                  string
	// Suggestions is the ID of a datalist.
	Suggestions        string
	Options            []option
	Required, ReadOnly bool
}

type option struct {
	Value, Label string
}

// Field gives one of the form's fields. Functions in the template add to it.
func (f *form) Field(name, label string) field {
	shown := field{ID: string(f.name) + "-" + name, Name: name, Label: label, Value: f.Value(name), Type: "text"}
	if message := f.fieldErrors[name]; message != "" {
		shown.Error = sentence(label + " " + message)
	}
	return shown
}

func withHint(text string, f field) field {
	f.Hint = text
	return f
}

func withExample(text string, f field) field {
	f.Example = text
	return f
}

func withType(inputType string, f field) field {
	f.Type = inputType
	return f
}

func withSuggestions(listID string, f field) field {
	f.Suggestions = listID
	return f
}

func asRequired(f field) field {
	f.Required = true
	return f
}

func withReadOnly(readOnly bool, f field) field {
	f.ReadOnly = readOnly
	return f
}

func withOption(value, label string, f field) field {
	return withOptions([]option{{value, label}}, f)
}

func withOptions(options []option, f field) field {
	f.Options = append(f.Options, options...)
	return f
}
