// Package simulation runs the real commands, guard, resolver and projections against stores in memory, on a simulated
// clock and under seeded faults. It has only tests. docs/development.md says what they check.
package simulation
