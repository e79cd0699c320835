package reference

import (
	"path"
	"slices"
	"strings"
)

// A field is one row of the page: a parameter, a property or a header.
type field struct {
	Name, In, Description, Limits string
	Kind                          kind
	Required                      bool
	Values                        []string
	Pattern, Default, Example     string
	// Fields are those of an object that has no entry of its own to link to.
	Fields []field
}

// A kind is a type in words. If Linked, its name is that of a schema.
type kind struct {
	Before, Name, After string
	Linked              bool
}

func (d *document) kind(s schema) kind {
	resolved := d.resolve(s)
	k := kind{Name: resolved.Type}
	switch {
	case s.Ref != "" && resolved.Type == "object":
		k = kind{Name: path.Base(s.Ref), Linked: true}
	case resolved.Items != nil:
		k = d.kind(*resolved.Items)
		k.Before = "array of " + k.Before
	case resolved.Format != "":
		k.After = " (" + resolved.Format + ")"
	}
	if resolved.Nullable {
		k.After += " or null"
	}
	return k
}

func (d *document) field(name string, s schema, required bool) field {
	resolved := d.resolve(s)
	f := field{
		Name: name, Kind: d.kind(s), Required: required, Description: resolved.Description,
		Values: resolved.Enum, Pattern: resolved.Pattern, Default: resolved.Default, Example: resolved.Example,
	}
	limits := []string{
		between(resolved.Minimum, resolved.Maximum, ""),
		between(resolved.MinLength, resolved.MaxLength, " character"),
		between(resolved.MinItems, resolved.MaxItems, " item"),
	}
	if resolved.Items != nil {
		resolved = d.resolve(*resolved.Items)
		f.Values = resolved.Enum
		if each := between(resolved.MinLength, resolved.MaxLength, " character"); each != "" {
			limits = append(limits, "each "+each)
		}
	}
	f.Limits = strings.Join(slices.DeleteFunc(limits, func(limit string) bool { return limit == "" }), ", ")
	if !f.Kind.Linked {
		f.Fields = d.fields(resolved)
	}
	return f
}

func (d *document) fields(s schema) []field {
	s = d.resolve(s)
	var fields []field
	for _, p := range s.Properties {
		fields = append(fields, d.field(p.name, p.value, slices.Contains(s.Required, p.name)))
	}
	return fields
}

func (d *document) parameterField(p parameter) field {
	f := d.field(p.Name, p.Schema, p.Required)
	f.In = p.In
	if p.Description != "" {
		f.Description = p.Description
	}
	return f
}

func between(least, most, unit string) string {
	counted := func(number string) string {
		if unit == "" || number == "1" {
			return number + unit
		}
		return number + unit + "s"
	}
	switch {
	case least != "" && most != "":
		return least + " to " + counted(most)
	case least != "":
		return "at least " + counted(least)
	case most != "":
		return "at most " + counted(most)
	}
	return ""
}
