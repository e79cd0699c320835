package e2e

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"linkledger/internal/testing/testlog"
)

// A machine is a home folder and an environment, with nothing of the developer's in it.
type machine struct {
	t   testing.TB
	dir string
	env []string
}

func newMachine(t testing.TB, env ...string) machine {
	t.Helper()
	dir := t.TempDir()
	return machine{t: t, dir: dir, env: append([]string{"HOME=" + dir, "GORACE=atexit_sleep_ms=0"}, env...)}
}

func (m machine) with(env ...string) machine {
	m.env = slices.Concat(m.env, env)
	return m
}

func (m machine) command(ctx context.Context, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Env = m.dir, m.env
	return cmd
}

type outcome struct {
	out, log string
	status   int
}

// try runs a command to its end.
func (m machine) try(args ...string) outcome {
	ctx, cancel := context.WithTimeout(m.t.Context(), 2*time.Minute)
	defer cancel()
	var out, log strings.Builder
	cmd := m.command(ctx, args)
	cmd.Stdout, cmd.Stderr = &out, &log
	_ = cmd.Run() // The exit status tells.
	return outcome{out.String(), log.String(), cmd.ProcessState.ExitCode()}
}

// run runs a command that must succeed, and gives its output.
func (m machine) run(args ...string) string {
	m.t.Helper()
	result := m.try(args...)
	if result.status != 0 {
		command := strings.Join(args, " ")
		m.t.Fatalf("linkledger %s: exit status %d\n%s%s", command, result.status, result.out, result.log)
	}
	return result.out
}

// A process is a running serve or demo.
type process struct {
	t            testing.TB
	cmd          *exec.Cmd
	exited       chan struct{}
	url, metrics string

	mu     sync.Mutex
	output bytes.Buffer
}

var banner = regexp.MustCompile(`serving at (\S+)\n(?s:.*)Metrics are at (\S+)\n`)

// serve starts a server on free ports, and stops it when the test ends.
func (m machine) serve(flags ...string) *process {
	m.t.Helper()
	program := watchedBinary
	if slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "--roles") }) {
		program = binary
	}
	return m.serveWith(program, flags...)
}

func (m machine) serveWith(program string, flags ...string) *process {
	m.t.Helper()
	p := m.start(program, banner, serveOnFreePorts(flags...))
	found := banner.FindStringSubmatch(p.text())
	p.url, p.metrics = found[1], found[2]
	return p
}

// serveOnFreePorts gives the arguments of serve, with a free port for each address that the flags do not set.
func serveOnFreePorts(flags ...string) []string {
	args := append([]string{"serve"}, flags...)
	for _, name := range []string{"--listen", "--metrics-listen"} {
		if !slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, name) }) {
			args = append(args, name+"=127.0.0.1:0")
		}
	}
	return args
}

// start runs a program until the test ends, and returns once its output says that it is ready.
func (m machine) start(program string, ready *regexp.Regexp, args []string) *process {
	m.t.Helper()
	p := &process{t: m.t, cmd: m.command(context.Background(), args), exited: make(chan struct{})}
	p.cmd.Path, p.cmd.Stdout, p.cmd.Stderr = program, p, p
	if err := p.cmd.Start(); err != nil {
		m.t.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait() // The exit status tells.
		close(p.exited)
	}()
	m.t.Cleanup(func() {
		if p.kill(); m.t.Failed() || strings.Contains(p.text(), "DATA RACE") || strings.Contains(p.text(), "panic") {
			m.t.Errorf("%v wrote:\n%.6000s", args, p.text())
		}
	})
	testlog.Eventually(m.t, "the server is up", func() bool {
		select {
		case <-p.exited:
			m.t.Fatal("the server exited")
		default:
		}
		return ready.MatchString(p.text())
	})
	return p
}

func (p *process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(text)
}

func (p *process) text() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

func (p *process) signal(signal os.Signal) {
	_ = p.cmd.Process.Signal(signal) // It fails only if the process has ended.
}

func (p *process) kill() {
	p.signal(os.Kill)
	<-p.exited
}

// stop asks the server to shut down, and expects it to do so cleanly.
func (p *process) stop() {
	p.t.Helper()
	p.signal(syscall.SIGTERM)
	p.expectCleanExit()
}

func (p *process) expectCleanExit() {
	p.t.Helper()
	<-p.exited
	if status := p.cmd.ProcessState.ExitCode(); status != 0 {
		p.t.Errorf("the server exited with status %d", status)
	}
}

// metric reads one series, named without the linkledger_ prefix. It is -1 if there is none.
func (p *process) metric(series string) float64 {
	p.t.Helper()
	for line := range strings.Lines(get(p.t, p.metrics).text) {
		if text, ok := strings.CutPrefix(line, "linkledger_"+series+" "); ok {
			value, _ := strconv.ParseFloat(strings.TrimSpace(text), 64)
			return value
		}
	}
	return -1
}
