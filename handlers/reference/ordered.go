package reference

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"
)

// ordered is a YAML mapping that keeps the file's order.
type ordered[T any] []entry[T]

type entry[T any] struct {
	name  string
	value T
}

func (o *ordered[T]) UnmarshalYAML(node *yaml.Node) error {
	// By way of a map, so that the library deals with merged keys. Those have no place, and come first.
	var values map[string]T
	if err := node.Decode(&values); err != nil {
		return err
	}
	places := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		places[node.Content[i].Value] = i + 1
	}
	byPlace := func(a, b string) int { return cmp.Or(cmp.Compare(places[a], places[b]), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(values), byPlace) {
		*o = append(*o, entry[T]{name, values[name]})
	}
	return nil
}

// follow gives the component that a $ref names, or own if there is no such thing.
func (o ordered[T]) follow(ref string, own T) T {
	for _, e := range o {
		if ref != "" && e.name == path.Base(ref) {
			return e.value
		}
	}
	return own
}
