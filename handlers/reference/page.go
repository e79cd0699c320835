package reference

import (
	"html/template"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

type site struct {
	BaseURL, BasePath string
	Style             template.CSS
}

// A page is the document with every reference followed, as the template wants it.
type page struct {
	Site                        site
	Title, Version, Description string
	Groups                      []group
	Schemas                     []field
}

type group struct {
	Name      string
	Endpoints []endpoint
}

type endpoint struct {
	ID, Method, Path, Summary, Description, Curl string
	NeedsKey                                     bool
	Parameters, Body                             []field
	Answers                                      []answer
	Callbacks                                    []callback
}

type answer struct {
	Status, Tone, Description string
	Body                      field
	Headers                   []field
	// Problems are the types that it can have, without their prefix.
	Problems []any
}

// A callback is a request that the service makes.
type callback struct {
	Summary, Description string
	Parameters           []field
	Body                 kind
}

func newPage(d *openapi3.T, s site) page {
	p := page{
		Site:        s,
		Title:       d.Info.Title,
		Version:     d.Info.Version,
		Description: d.Info.Description,
		Groups:      groups(d, s.BaseURL),
	}
	for _, name := range inFileOrder(d.Components.Schemas, schemaOrigin) {
		p.Schemas = append(p.Schemas, newField(name, d.Components.Schemas[name], false))
	}
	// Only objects have entries of their own. Other schemas are spelt out wherever they are used.
	p.Schemas = slices.DeleteFunc(p.Schemas, func(f field) bool { return f.Kind.Name != "object" })
	return p
}

// groups files each operation under its first tag. Tags that the document does not list come last.
func groups(d *openapi3.T, baseURL string) []group {
	var groups []group
	for _, tag := range d.Tags {
		groups = append(groups, group{Name: tag.Name})
	}
	for _, path := range inFileOrder(d.Paths.Map(), pathOrigin) {
		item := d.Paths.Value(path)
		for _, method := range inFileOrder(item.Operations(), operationOrigin) {
			o := item.GetOperation(method)
			tag := "Other"
			if len(o.Tags) > 0 {
				tag = o.Tags[0]
			}
			i := slices.IndexFunc(groups, func(g group) bool { return g.Name == tag })
			if i < 0 {
				i = len(groups)
				groups = append(groups, group{Name: tag})
			}
			e := newEndpoint(baseURL, method, path, item.Parameters, o)
			groups[i].Endpoints = append(groups[i].Endpoints, e)
		}
	}
	return groups
}

func newEndpoint(baseURL, method, path string, shared openapi3.Parameters, o *openapi3.Operation) endpoint {
	e := endpoint{
		ID:          o.OperationID,
		Method:      method,
		Path:        path,
		Summary:     o.Summary,
		Description: o.Description,
		NeedsKey:    o.Security == nil || len(*o.Security) > 0,
	}
	for _, p := range slices.Concat(shared, o.Parameters) {
		e.Parameters = append(e.Parameters, parameterField(*p.Value))
	}
	var body *openapi3.SchemaRef
	if o.RequestBody != nil {
		body = schemaOf(o.RequestBody.Value.Content)
		e.Body = fields(body)
	}
	e.Curl = curl(baseURL, e, body)
	for _, status := range slices.Sorted(maps.Keys(o.Responses.Map())) {
		e.Answers = append(e.Answers, newAnswer(status, o.Responses.Value(status).Value))
	}
	for _, name := range slices.Sorted(maps.Keys(o.Callbacks)) {
		for _, item := range o.Callbacks[name].Value.Map() {
			e.Callbacks = append(e.Callbacks, newCallback(item.Post))
		}
	}
	return e
}

func newCallback(o *openapi3.Operation) callback {
	c := callback{Summary: o.Summary, Description: o.Description, Body: kindOf(schemaOf(o.RequestBody.Value.Content))}
	for _, p := range o.Parameters {
		c.Parameters = append(c.Parameters, parameterField(*p.Value))
	}
	return c
}

func newAnswer(status string, m *openapi3.Response) answer {
	a := answer{Status: status, Description: text(m.Description)}
	a.Problems, _ = m.Extensions["x-problems"].([]any)
	switch {
	case strings.HasPrefix(status, "2"):
		a.Tone = "good"
	case strings.HasPrefix(status, "4"):
		a.Tone = "warn"
	case strings.HasPrefix(status, "5"):
		a.Tone = "bad"
	}
	if body := schemaOf(m.Content); body != nil {
		a.Body = newField("", body, false)
	}
	for _, name := range inFileOrder(m.Headers, headerOrigin) {
		header := m.Headers[name].Value.Parameter
		header.Name = name
		a.Headers = append(a.Headers, parameterField(header))
	}
	return a
}
