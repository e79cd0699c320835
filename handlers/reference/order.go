package reference

import (
	"cmp"
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
)

// inFileOrder gives the keys of a YAML mapping in the order that the file has them. The library loads a mapping
// into a map, which has no order, but it notes where in the file each value came from.
func inFileOrder[T any](mapping map[string]T, originOf func(T) *openapi3.Origin) []string {
	return slices.SortedFunc(maps.Keys(mapping), func(a, b string) int {
		first, second := originOf(mapping[a]).Key, originOf(mapping[b]).Key
		return cmp.Or(cmp.Compare(first.Line, second.Line), cmp.Compare(first.Column, second.Column))
	})
}

func pathOrigin(item *openapi3.PathItem) *openapi3.Origin { return item.Origin }

func operationOrigin(operation *openapi3.Operation) *openapi3.Origin { return operation.Origin }

// These may be a $ref, which has an origin of its own. Otherwise the value has it.

func schemaOrigin(ref *openapi3.SchemaRef) *openapi3.Origin {
	return cmp.Or(ref.Origin, ref.Value.Origin)
}

func headerOrigin(ref *openapi3.HeaderRef) *openapi3.Origin {
	return cmp.Or(ref.Origin, ref.Value.Origin)
}
