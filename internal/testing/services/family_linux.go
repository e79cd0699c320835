package services

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
)

// A status is what the system says of a process.
type status struct {
	state  rune
	parent int
}

// statusOf reports false for a process that has ended, even if nobody has waited for it.
func statusOf(pid int) (s status, alive bool) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err == nil {
		afterName := text[bytes.LastIndexByte(text, ')')+1:]
		_, err = fmt.Sscanf(string(afterName), " %c %d", &s.state, &s.parent)
	}
	return s, err == nil && s.state != 'Z'
}

// childrenOf lists the living children of a process.
func childrenOf(parent int) (children []int) {
	entries, _ := os.ReadDir("/proc") // Whatever could be read is all that there is to go on.
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if s, alive := statusOf(pid); alive && s.parent == parent {
				children = append(children, pid)
			}
		}
	}
	return children
}
