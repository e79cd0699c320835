package domain

import "slices"

// find gives the first item that matches, if there is one.
func find[T any](list []T, matches func(T) bool) (item T, found bool) {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return list[i], true
	}
	return item, false
}
