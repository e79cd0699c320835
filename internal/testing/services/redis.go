package services

import (
	"context"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"linkledger/internal/testing/testlog"
)

// A Redis is a server of one test's own, which it may kill. It writes a snapshot only when told to SAVE.
type Redis struct {
	// Client and URL are for the user that the manual describes. Do and Keys act as the superuser.
	Client *redis.Client
	URL    string

	admin   *redis.Client
	args    []string
	t       testing.TB
	program string
	dir     string
	address string
	process *exec.Cmd
}

// StartRedis starts an empty server, and stops it when the test ends.
func StartRedis(t testing.TB) *Redis {
	t.Helper()
	r := newRedis(t)
	r.args = append([]string{"--save", "", "--user"}, documentedRules(t, "ACL SETUSER")...)
	r.Start()
	return r
}

// documentedRules gives the user's name and rules from one of the manual's ACL SETUSER lines.
func documentedRules(t testing.TB, beginning string) []string {
	t.Helper()
	return strings.Fields(strings.TrimPrefix(documented(t, beginning), "ACL SETUSER"))
}

// newRedis makes a server that has no arguments yet, and is not started.
func newRedis(t testing.TB) *Redis {
	t.Helper()
	r := &Redis{t: t, program: setting(t, "LINKLEDGER_TEST_REDIS_SERVER"), dir: t.TempDir(), address: FreeAddress(t)}
	r.URL = "redis://" + userName + ":" + userPassword + "@" + r.address
	r.Client = r.connect(userName, userPassword)
	r.admin = r.connect("", "")
	t.Cleanup(func() {
		r.Kill()
		_ = r.Client.Close()
		_ = r.admin.Close()
	})
	return r
}

func (r *Redis) connect(name, password string) *redis.Client {
	return redis.NewClient(&redis.Options{
		Addr: r.address, Username: name, Password: password, ContextTimeoutEnabled: true, DialerRetries: 1,
	})
}

// Start starts the server again, from its last snapshot if it has one.
func (r *Redis) Start() {
	r.t.Helper()
	host, port, _ := net.SplitHostPort(r.address)
	args := slices.Concat(r.args, []string{"--bind", host, "--port", port, "--dir", r.dir})
	//nolint:gosec // The developer's own setting.
	r.process = exec.CommandContext(context.Background(), r.program, args...)
	check(r.t, r.process.Start())
	testlog.Eventually(
		r.t,
		"Redis is up",
		func() bool { return listening(r.t, r.address) && r.admin.Ping(r.t.Context()).Err() == nil },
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
	check(r.t, r.admin.Do(r.t.Context(), command...).Err())
}

// Keys lists the keys that match a pattern.
func (r *Redis) Keys(pattern string) []string {
	r.t.Helper()
	keys, err := r.admin.Keys(r.t.Context(), pattern).Result()
	check(r.t, err)
	return keys
}
