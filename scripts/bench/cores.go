//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// A coreList is in the form that taskset takes, such as 0,2-3.
type coreList string

// cores sets one aside for the server under test.
type cores struct{ all, server, rest coreList }

func coresOf(pid int) (coreList, error) {
	list, err := procField(statusFile(pid), "Cpus_allowed_list")
	return coreList(list), err
}

func findCores() (cores, error) {
	all, err := coresOf(os.Getpid())
	if err != nil {
		return cores{}, err
	}
	var each []string
	for span := range strings.SplitSeq(string(all), ",") {
		var first, last int
		_, _ = fmt.Sscanf(span, "%d-%d", &first, &last) // A single core has no last.
		for core := first; core <= max(first, last); core++ {
			each = append(each, strconv.Itoa(core))
		}
	}
	if len(each) < 2 {
		return cores{}, errors.New("the benchmark needs two cores")
	}
	return cores{all: all, server: coreList(each[0]), rest: coreList(strings.Join(each[1:], ","))}, nil
}

// pin moves every thread of a process. One that has ended meanwhile is no fault.
func pin(ctx context.Context, pid int, to coreList) (err error) {
	for range 3 { // A thread that ends during the move fails it.
		//nolint:gosec // Only numbers.
		taskset := exec.CommandContext(ctx, "taskset", "-a", "-p", "-c", string(to), strconv.Itoa(pid))
		output, failure := taskset.CombinedOutput()
		if _, gone := os.Stat(statusFile(pid)); failure == nil || errors.Is(gone, os.ErrNotExist) {
			return nil
		}
		err = fmt.Errorf("pin process %d: %w: %s", pid, failure, output)
	}
	return err
}

// pinFamily moves the parent first, so that children born meanwhile follow it.
func pinFamily(ctx context.Context, parent int, to coreList) error {
	err := pin(ctx, parent, to)
	for _, child := range childrenOf(parent) {
		err = errors.Join(err, pin(ctx, child, to))
	}
	return err
}

// clearServerCore moves this program, its helpers and PostgreSQL to the other cores, until the scenario ends.
// It comes after seeding, which is quicker with every core.
func (r *run) clearServerCore(ctx context.Context) error {
	postmaster, err := r.postgres.pid(ctx)
	if err != nil {
		return err
	}
	before, err := coresOf(postmaster)
	if err != nil {
		return err
	}
	r.atEnd.add(func() error {
		ctx := context.WithoutCancel(ctx)
		return errors.Join(pinFamily(ctx, postmaster, before), pin(ctx, os.Getpid(), r.cores.all))
	})
	err = errors.Join(pinFamily(ctx, postmaster, r.cores.rest), pin(ctx, os.Getpid(), r.cores.rest))
	for _, helper := range r.helpers {
		err = errors.Join(err, pinFamily(ctx, helper.pid, r.cores.rest))
	}
	return err
}
