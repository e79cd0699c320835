//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// stopPatience is how long a process has to end by itself.
const stopPatience = 15 * time.Second

// A placement says which cores a process gets.
type placement int

const (
	// helper has every core until clearServerCore.
	helper placement = iota
	underTest
)

// A process is a server that we started.
type process struct {
	name   string
	pid    int
	log    string
	exited chan struct{}
}

// command prepares a program, which is asked to stop when the context ends. The caller's own settings of linkledger do
// not reach it.
func command(ctx context.Context, on coreList, env []string, args ...string) *exec.Cmd {
	//nolint:gosec // The developer's own tools.
	c := exec.CommandContext(ctx, "taskset", append([]string{"-c", string(on)}, args...)...)
	isSetting := func(variable string) bool { return strings.HasPrefix(variable, "LINKLEDGER_") }
	c.Env = append(slices.DeleteFunc(os.Environ(), isSetting), env...)
	// In a group of its own it misses Ctrl-C, so that servers stop in order. It still ends if we are killed.
	c.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	c.Cancel = func() error { return c.Process.Signal(syscall.SIGTERM) }
	c.WaitDelay = stopPatience
	return c
}

// outputOf runs a command to its end.
func outputOf(c *exec.Cmd) ([]byte, error) {
	var complaints bytes.Buffer
	c.Stderr = &complaints
	output, err := c.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", c.Args[3], err, tail(complaints.Bytes()))
	}
	return output, nil
}

// start runs a server until the scenario ends, and waits until it is ready.
func (r *run) start(
	ctx context.Context, name string, place placement, env, args []string, ready func() bool,
) (*process, error) {
	log, err := os.CreateTemp(r.dir, "*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close() //nolint:errcheck // Only the server writes to it.

	on := r.cores.all
	if place == underTest {
		on, env = r.cores.server, append(slices.Clone(env), "GOMAXPROCS=1")
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	c := command(life, on, env, args...)
	c.Stdout, c.Stderr = log, log
	if err := c.Start(); err != nil {
		stop()
		return nil, err
	}
	p := &process{name: name, pid: c.Process.Pid, log: log.Name(), exited: make(chan struct{})}
	go func() {
		_ = c.Wait()
		close(p.exited)
	}()
	r.atEnd.add(func() error {
		early := p.alive()
		stop()
		<-p.exited
		return early
	})
	if place == helper {
		r.helpers = append(r.helpers, p)
	}
	return p, await(
		ctx, name+" is ready", 2*time.Minute, 25*time.Millisecond, func() (bool, error) { return ready(), p.alive() },
	)
}

func (p *process) alive() error {
	select {
	case <-p.exited:
		text, _ := os.ReadFile(p.log) // That it ended is the fault to report.
		return fmt.Errorf("%s ended early:\n%s", p.name, tail(text))
	default:
		return nil
	}
}

func tail(text []byte) []byte { return text[max(0, len(text)-1500):] }

// freeAddresses holds each until it has found them all, so that they differ.
func freeAddresses(ctx context.Context, count int) (addresses []string, err error) {
	for range count {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses, nil
}

func portOf(address string) string { return address[strings.LastIndex(address, ":")+1:] }
