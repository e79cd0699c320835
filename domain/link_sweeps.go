package domain

import (
	"slices"
	"strings"
)

// Sweeps gives the sweeps whose blocks the link has, or has had lifted.
func (l Link) Sweeps() []SweepID {
	blocks := slices.Clone(l.LiftedBlocks)
	for _, block := range l.Blocks {
		blocks = append(blocks, block.ID)
	}
	prefix := string(SweepID("").BlockID())
	var sweeps []SweepID
	for _, block := range blocks {
		if id, isSweep := strings.CutPrefix(string(block), prefix); isSweep {
			sweeps = append(sweeps, SweepID(id))
		}
	}
	return sweeps
}
