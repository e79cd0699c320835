package services

import (
	"context"
	"net"
	"os"
	"os/exec"
	"testing"

	"github.com/redis/go-redis/v9"

	"linkledger/internal/testing/testlog"
)

// A Redis is a server of one test's own, which it may kill. It writes a snapshot only when told to SAVE.
type Redis struct {
	Client *redis.Client
	URL    string

	t       testing.TB
	program string
	dir     string
	address string
	process *exec.Cmd
}

// StartRedis starts an empty server, and stops it when the test ends.
func StartRedis(t testing.TB) *Redis {
	t.Helper()
	r := &Redis{t: t, program: setting(t, "LINKLEDGER_TEST_REDIS_SERVER"), dir: t.TempDir(), address: FreeAddress(t)}
	r.URL, r.Client = "redis://"+r.address, redis.NewClient(
		&redis.Options{Addr: r.address, ContextTimeoutEnabled: true, DialerRetries: 1},
	)
	t.Cleanup(func() {
		r.Kill()
		_ = r.Client.Close()
	})
	r.Start()
	return r
}

// Start starts the server again, from its last snapshot if it has one.
func (r *Redis) Start() {
	r.t.Helper()
	host, port, _ := net.SplitHostPort(r.address)
	//nolint:gosec // The developer's own setting.
	r.process = exec.CommandContext(
		context.Background(), r.program, "--bind", host, "--port", port, "--dir", r.dir, "--save", "",
	)
	check(r.t, r.process.Start())
	testlog.Eventually(
		r.t,
		"Redis is up",
		func() bool { return listening(r.t, r.address) && r.Client.Ping(r.t.Context()).Err() == nil },
	)
}

// Signal sends a signal to the server, such as one to freeze it.
func (r *Redis) Signal(signal os.Signal) { check(r.t, r.process.Process.Signal(signal)) }

// Kill ends the server with no chance to save.
func (r *Redis) Kill() {
	if r.process != nil {
		_ = r.process.Process.Kill()
		_ = r.process.Wait()
		r.process = nil
	}
}

// Do runs a command that must succeed.
func (r *Redis) Do(command ...any) {
	r.t.Helper()
	check(r.t, r.Client.Do(r.t.Context(), command...).Err())
}

// Keys lists the keys that match a pattern.
func (r *Redis) Keys(pattern string) []string {
	r.t.Helper()
	keys, err := r.Client.Keys(r.t.Context(), pattern).Result()
	check(r.t, err)
	return keys
}
