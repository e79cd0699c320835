package reference

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// A schema is the library's, with the parts of its allOf joined and its properties in order.
type schema struct {
	openapi3.Schema
	typeName   string
	properties []property
}

type property struct {
	name   string
	schema *openapi3.SchemaRef
}

func resolve(ref *openapi3.SchemaRef) schema {
	s := schema{Schema: *ref.Value, typeName: strings.Join(ref.Value.Type.Slice(), " or ")}
	for _, name := range inFileOrder(s.Properties, schemaOrigin) {
		s.properties = append(s.properties, property{name, s.Properties[name]})
	}
	for _, partRef := range s.AllOf {
		part := resolve(partRef)
		s.typeName = cmp.Or(s.typeName, part.typeName)
		s.Description = cmp.Or(s.Description, part.Description)
		s.properties = slices.Concat(s.properties, part.properties)
		s.Required = slices.Concat(s.Required, part.Required)
	}
	return s
}

// schemaOf gives the schema of a JSON body, or nil if there is no body.
func schemaOf(content openapi3.Content) *openapi3.SchemaRef {
	return cmp.Or(content["application/json"], content["application/problem+json"], &openapi3.MediaType{}).Schema
}

// text prints an optional value of the document, and gives "" for one that is absent.
// The library holds an absent value as nil or, for the least length and the fewest items, as zero.
func text(value any) string {
	present := reflect.Indirect(reflect.ValueOf(value))
	if !present.IsValid() || value == uint64(0) {
		return ""
	}
	return fmt.Sprint(present)
}
