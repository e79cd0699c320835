// Package extremes tests one property: no value that a command accepts halts a projection, on any store.
package extremes
