package reference

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// A field is one row of the page: a parameter, a property or a header.
type field struct {
	Name, In, Description, Limits string
	Kind                          kind
	Required                      bool
	Values                        []any
	Pattern, Default, Example     string
	// Fields are those of an object that has no entry of its own to link to.
	Fields []field
	// Choices are the schemas of which it is one.
	Choices []kind
}

// A kind is a type in words. If Linked, its name is that of a schema.
type kind struct {
	Before, Name, After string
	Linked              bool
}

func kindOf(ref *openapi3.SchemaRef) kind {
	resolved := resolve(ref)
	k := kind{Name: resolved.typeName}
	switch {
	case ref.Ref != "" && resolved.typeName == "object":
		k = kind{Name: path.Base(ref.Ref), Linked: true}
	case resolved.Items != nil:
		k = kindOf(resolved.Items)
		k.Before = "array of " + k.Before
	case resolved.Format != "":
		k.After = " (" + resolved.Format + ")"
	}
	if resolved.Nullable {
		k.After += " or null"
	}
	return k
}

func newField(name string, ref *openapi3.SchemaRef, required bool) field {
	resolved := resolve(ref)
	f := field{
		Name:        name,
		Kind:        kindOf(ref),
		Required:    required,
		Description: resolved.Description,
		Values:      resolved.Enum,
		Pattern:     resolved.Pattern,
		Default:     text(resolved.Default),
		Example:     text(resolved.Example),
	}
	for _, choice := range resolved.AnyOf {
		f.Choices = append(f.Choices, kindOf(choice))
	}
	limits := []string{
		between(text(resolved.Min), text(resolved.Max), ""),
		between(text(resolved.MinLength), text(resolved.MaxLength), " character"),
		between(text(resolved.MinItems), text(resolved.MaxItems), " item"),
	}
	if resolved.Items != nil {
		ref = resolved.Items
		resolved = resolve(ref)
		f.Values = resolved.Enum
		if each := between(text(resolved.MinLength), text(resolved.MaxLength), " character"); each != "" {
			limits = append(limits, "each "+each)
		}
	}
	f.Limits = strings.Join(slices.DeleteFunc(limits, func(limit string) bool { return limit == "" }), ", ")
	if !f.Kind.Linked {
		f.Fields = fields(ref)
	}
	return f
}

func fields(ref *openapi3.SchemaRef) []field {
	s := resolve(ref)
	var fields []field
	for _, p := range s.properties {
		fields = append(fields, newField(p.name, p.schema, slices.Contains(s.Required, p.name)))
	}
	return fields
}

func parameterField(p openapi3.Parameter) field {
	f := newField(p.Name, p.Schema, p.Required)
	f.In = p.In
	f.Description = cmp.Or(p.Description, f.Description)
	return f
}

// between says a range in words, such as "1 to 1000 items". Either end may be empty.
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
