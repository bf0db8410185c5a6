package declared

import (
	"maps"
	"reflect"
	"slices"
)

// ActionNames lists what a rule's do may be.
func ActionNames() []string { return slices.Sorted(maps.Keys(actions)) }

// KeyNames lists the keys of a file and of its tables.
func KeyNames() (names []string) {
	for _, table := range []reflect.Type{reflect.TypeFor[definition](), reflect.TypeFor[rule](), reflect.TypeFor[Sample]()} {
		for _, field := range reflect.VisibleFields(table) {
			if name := field.Tag.Get("toml"); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}
