package reference

import (
	"html/template"
	"slices"
	"strings"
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
}

type answer struct {
	Status, Tone, Description string
	Body                      field
	Headers                   []field
}

func (d *document) page(s site) page {
	p := page{
		Site:        s,
		Title:       d.Info.Title,
		Version:     d.Info.Version,
		Description: d.Info.Description,
		Groups:      d.groups(s.BaseURL),
	}
	for _, named := range d.Components.Schemas {
		p.Schemas = append(p.Schemas, d.field(named.name, named.value, false))
	}
	// The rest are spelt out wherever they are used.
	p.Schemas = slices.DeleteFunc(p.Schemas, func(f field) bool { return f.Kind.Name != "object" })
	return p
}

// groups files each operation under its first tag. Tags that the document does not list come last.
func (d *document) groups(baseURL string) []group {
	var groups []group
	for _, tag := range d.Tags {
		groups = append(groups, group{Name: tag.Name})
	}
	for _, item := range d.Paths {
		for _, o := range item.value.operations {
			tag := "Other"
			if len(o.value.Tags) > 0 {
				tag = o.value.Tags[0]
			}
			i := slices.IndexFunc(groups, func(g group) bool { return g.Name == tag })
			if i < 0 {
				i, groups = len(groups), append(groups, group{Name: tag})
			}
			e := d.endpoint(strings.ToUpper(o.name), item.name, item.value.parameters, o.value)
			e.Curl = d.curl(baseURL, e, o.value.Body)
			groups[i].Endpoints = append(groups[i].Endpoints, e)
		}
	}
	return groups
}

func (d *document) endpoint(method, path string, shared []parameter, o operation) endpoint {
	e := endpoint{
		ID:          o.ID,
		Method:      method,
		Path:        path,
		Summary:     o.Summary,
		Description: o.Description,
		NeedsKey:    o.needsKey(),
	}
	for _, p := range slices.Concat(shared, o.Parameters) {
		e.Parameters = append(e.Parameters, d.parameterField(d.Components.Parameters.follow(p.Ref, p)))
	}
	if body, ok := o.Body.schema(); ok {
		e.Body = d.fields(body)
	}
	for _, r := range o.Responses {
		e.Answers = append(e.Answers, d.answer(r.name, d.Components.Responses.follow(r.value.Ref, r.value)))
	}
	return e
}

func (d *document) answer(status string, m message) answer {
	a := answer{Status: status, Description: m.Description}
	switch {
	case strings.HasPrefix(status, "2"):
		a.Tone = "good"
	case strings.HasPrefix(status, "4"):
		a.Tone = "warn"
	case strings.HasPrefix(status, "5"):
		a.Tone = "bad"
	}
	if body, ok := m.schema(); ok {
		a.Body = d.field("", body, false)
	}
	for _, h := range m.Headers {
		header := d.Components.Headers.follow(h.value.Ref, h.value)
		header.Name = h.name
		a.Headers = append(a.Headers, d.parameterField(header))
	}
	return a
}
