//go:build linux

package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// tick is the unit of CPU time in /proc, whatever the kernel's own.
const tick = 10 * time.Millisecond

// procField reads one line of a file of names and values.
func procField(path, name string) (string, error) {
	text, err := os.ReadFile(path) //nolint:gosec // Always under /proc.
	if err != nil {
		return "", err
	}
	return field(string(text), name)
}

func field(text, name string) (string, error) {
	for line := range strings.Lines(text) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value), nil
		}
	}
	return "", fmt.Errorf("found no %s", name)
}

func procBytes(path, name string) (float64, error) {
	value, err := procField(path, name)
	if err != nil {
		return 0, err
	}
	kibibytes, err := strconv.ParseFloat(strings.TrimSuffix(value, " kB"), 64)
	return kibibytes * 1024, err
}

func statusFile(pid int) string { return fmt.Sprintf("/proc/%d/status", pid) }

func peakMemory(pid int) (float64, error) { return procBytes(statusFile(pid), "VmHWM") }

// cpuTime is user and system time, of every thread.
func cpuTime(pid int) (time.Duration, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	// The name before these may hold spaces.
	fields := strings.Fields(string(text[strings.LastIndex(string(text), ")")+1:]))
	var user, system int64
	_, err = fmt.Sscan(fields[11]+" "+fields[12], &user, &system)
	return time.Duration(user+system) * tick, err
}

func parentOf(pid int) (int, error) {
	value, err := procField(statusFile(pid), "PPid")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(value)
}

func childrenOf(parent int) (children []int) {
	entries, _ := os.ReadDir("/proc") // What cannot be read cannot be pinned either.
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if its, err := parentOf(pid); err == nil && its == parent {
				children = append(children, pid)
			}
		}
	}
	return children
}
