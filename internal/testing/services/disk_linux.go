package services

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

const diskBytes = 384 << 20

// A Disk is a folder whose writes a test can make fail, without filling a real disk.
type Disk struct {
	Dir string

	t       testing.TB
	mounted bool
}

// A Writer is a program that keeps its data on a Disk.
type Writer struct {
	// PIDs lists its processes, the parent first.
	PIDs func() []int
	// As is the prefix that runs a command as the program's user, if that is not ours.
	As []string
}

// NewDisk makes an empty disk. It is a small tmpfs if one is wanted and can be mounted.
func NewDisk(t testing.TB, tmpfs bool) *Disk {
	t.Helper()
	//nolint:usetesting // A server that runs as another user must be able to reach it.
	dir, err := os.MkdirTemp("/tmp", "linkledger-disk")
	check(t, err)
	d := &Disk{Dir: dir, t: t}
	d.mounted = tmpfs && syscall.Mount("tmpfs", dir, "tmpfs", 0, fmt.Sprint("mode=700,size=", diskBytes)) == nil
	t.Cleanup(func() {
		if d.mounted {
			check(t, syscall.Unmount(dir, syscall.MNT_DETACH))
		}
		check(t, os.RemoveAll(dir))
	})
	return d
}

// Mounted reports whether the disk is a file system of its own, which can really become full.
func (d *Disk) Mounted() bool { return d.mounted }

// String says how the disk is filled.
func (d *Disk) String() string {
	if d.mounted {
		return "a tmpfs"
	}
	return "RLIMIT_FSIZE"
}

// Fill leaves the writer no room, until the function that it returns is called.
func (d *Disk) Fill(writer Writer) (free func()) {
	d.t.Helper()
	if !d.mounted {
		d.limit(writer, "0")
		return func() { d.limit(writer, "unlimited") }
	}
	ballast, err := os.Create(filepath.Join(d.Dir, "ballast"))
	check(d.t, err)
	for zeros := make([]byte, 1<<20); err == nil; {
		_, err = ballast.Write(zeros)
	}
	check(d.t, ballast.Close())
	if !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatal(err)
	}
	return func() { check(d.t, os.Remove(ballast.Name())) }
}

// limit sets only the soft limit, which needs no privilege to raise again.
func (d *Disk) limit(writer Writer, bytes string) {
	d.t.Helper()
	done := map[int]bool{}
	for range 2 { // The second pass finds children that were born before their parent's limit changed.
		for _, pid := range writer.PIDs() {
			if done[pid] {
				continue
			}
			done[pid] = true
			args := slices.Concat(writer.As, []string{"prlimit", fmt.Sprint("--pid=", pid), "--fsize=" + bytes + ":"})
			//nolint:gosec // The test's own processes.
			output, err := exec.CommandContext(d.t.Context(), args[0], args[1:]...).CombinedOutput()
			if err != nil && slices.Contains(writer.PIDs(), pid) {
				d.t.Fatalf("%v: %v\n%s", args, err, output)
			}
		}
	}
}
