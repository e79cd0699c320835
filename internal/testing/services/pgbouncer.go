package services

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// StartPgBouncer puts a pooler in front of a database until the test ends, and gives the URL that goes through it.
// It has its default settings, apart from those given, such as "pool_mode = transaction".
func StartPgBouncer(t testing.TB, database string, settings ...string) string {
	t.Helper()
	program := setting(t, "LINKLEDGER_TEST_PGBOUNCER")
	server, err := url.Parse(database)
	check(t, err)
	pooled := *server
	pooled.Host = FreeAddress(t)
	if os.Geteuid() == 0 {
		// It refuses to run as root, and reads its files before it changes user.
		settings = append(settings, "user = nobody")
	}

	dir := t.TempDir()
	users := filepath.Join(dir, "users")
	password, _ := server.User.Password()
	check(t, os.WriteFile(users, fmt.Appendf(nil, "%q %q\n", server.User.Username(), password), 0o600))
	host, port, _ := net.SplitHostPort(pooled.Host)
	lines := append([]string{
		"[databases]",
		"* = host=" + server.Hostname() + " port=" + server.Port(),
		"[pgbouncer]",
		"listen_addr = " + host,
		"listen_port = " + port,
		"unix_socket_dir =",
		"auth_file = " + users,
	}, settings...)
	config := filepath.Join(dir, "pgbouncer.ini")
	check(t, os.WriteFile(config, []byte(strings.Join(lines, "\n")+"\n"), 0o600))

	runUntilTheEnd(t, "PgBouncer", pooled.Host, program, config)
	return pooled.String()
}
