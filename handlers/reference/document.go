package reference

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// A document is as much of OpenAPI 3.0 as the page shows.
type document struct {
	Info       struct{ Title, Version, Description string }
	Tags       []struct{ Name string }
	Paths      ordered[pathItem]
	Components struct {
		Parameters ordered[parameter]
		Headers    ordered[parameter]
		Responses  ordered[message]
		Schemas    ordered[schema]
	}
}

type pathItem struct {
	parameters []parameter
	operations ordered[operation]
}

func (p *pathItem) UnmarshalYAML(node *yaml.Node) error {
	var parts ordered[yaml.Node]
	if err := node.Decode(&parts); err != nil {
		return err
	}
	for _, part := range parts {
		var err error
		switch part.name {
		case "parameters":
			err = part.value.Decode(&p.parameters)
		case "get", "head", "post", "put", "patch", "delete", "options", "trace":
			var o operation
			err = part.value.Decode(&o)
			p.operations = append(p.operations, entry[operation]{part.name, o})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type operation struct {
	ID                   string `yaml:"operationId"`
	Tags                 []string
	Summary, Description string
	Security             *[]map[string][]string
	Parameters           []parameter
	Body                 message `yaml:"requestBody"`
	Responses            ordered[message]
}

func (o operation) needsKey() bool { return o.Security == nil || len(*o.Security) > 0 }

// A parameter is also the header of a response.
type parameter struct {
	Ref                   string `yaml:"$ref"`
	Name, In, Description string
	Required              bool
	Schema                schema
}

// A message is a request's body or a response.
type message struct {
	Ref         string `yaml:"$ref"`
	Description string
	Headers     ordered[parameter]
	Content     ordered[struct{ Schema schema }]
}

func (m message) schema() (schema, bool) {
	if len(m.Content) == 0 {
		return schema{}, false
	}
	return m.Content[0].value.Schema, true
}

// A schema keeps its numbers as written, so that an absent one is empty.
type schema struct {
	Ref                       string   `yaml:"$ref"`
	AllOf                     []schema `yaml:"allOf"`
	Type, Format, Description string
	Pattern, Default, Example string
	Minimum, Maximum          string
	MinLength                 string `yaml:"minLength"`
	MaxLength                 string `yaml:"maxLength"`
	MinItems                  string `yaml:"minItems"`
	MaxItems                  string `yaml:"maxItems"`
	Nullable                  bool
	Enum, Required            []string
	Items                     *schema
	Properties                ordered[schema]
}

// resolve follows a schema's $ref, and joins the objects of its allOf into one.
func (d *document) resolve(s schema) schema {
	s = d.Components.Schemas.follow(s.Ref, s)
	for _, part := range s.AllOf {
		part = d.resolve(part)
		s.Type, s.Description = cmp.Or(s.Type, part.Type), cmp.Or(s.Description, part.Description)
		s.Properties = slices.Concat(s.Properties, part.Properties)
		s.Required = slices.Concat(s.Required, part.Required)
	}
	s.AllOf = nil
	return s
}
