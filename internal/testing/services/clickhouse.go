package services

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"linkledger/internal/testing/testlog"
)

// A ClickHouse is a server of one test's own, which it may kill.
type ClickHouse struct {
	// URL is for the native protocol, as the user that the manual describes. Query acts as the superuser.
	URL string
	// HTTP is the address of the HTTP interface, with no path.
	HTTP string

	t           testing.TB
	program     string
	library     string
	dir         string
	tcpAddress  string
	httpAddress string
	process     *os.Process
	exited      chan struct{}
}

// StartClickHouse starts an empty server, and stops it when the test ends.
func StartClickHouse(t testing.TB) *ClickHouse {
	t.Helper()
	c := &ClickHouse{
		t: t, program: setting(t, "LINKLEDGER_TEST_CHDB"), library: setting(t, "LINKLEDGER_TEST_CHDB_LIBRARY"),
		dir: t.TempDir(), tcpAddress: FreeAddress(t), httpAddress: FreeAddress(t),
	}
	c.URL = "clickhouse://" + userName + ":" + userPassword + "@" + c.tcpAddress + "/default"
	c.HTTP = "http://" + c.httpAddress
	c.addUser()
	t.Cleanup(func() {
		c.Kill()
		if t.Failed() {
			log := c.log()
			t.Logf("the end of ClickHouse's log:\n%s", log[max(0, len(log)-2000):])
		}
	})
	c.Start()
	return c
}

// addUser gives the server a file with the manual's user, since chDB does not take CREATE USER.
func (c *ClickHouse) addUser() {
	const config = `<clickhouse>
		<access_control_improvements>
			<select_from_system_db_requires_grant>true</select_from_system_db_requires_grant>
		</access_control_improvements>
		<users><%[1]s>
			<password>%[2]s</password>
			<networks><ip>127.0.0.1</ip></networks>
			<grants><query>%[3]s</query><query>%[4]s</query></grants>
		</%[1]s></users>
	</clickhouse>`
	grant := func(beginning string) string {
		return strings.TrimSuffix(documented(c.t, beginning), " TO "+userName+";")
	}
	folder := filepath.Join(c.dir, "config.d")
	check(c.t, os.Mkdir(folder, 0o700))
	text := fmt.Appendf(nil, config, userName, userPassword, grant("GRANT SELECT"), grant("GRANT TABLE ENGINE"))
	check(c.t, os.WriteFile(filepath.Join(folder, "user.xml"), text, 0o600))
}

// Start starts the server again, with the same ports and data.
func (c *ClickHouse) Start() {
	c.t.Helper()
	if c.process != nil {
		c.t.Fatal("ClickHouse is already running")
	}
	log, err := os.Create(filepath.Join(c.dir, "log"))
	check(c.t, err)
	defer log.Close() //nolint:errcheck // Only the server writes to it.

	_, tcpPort, _ := net.SplitHostPort(c.tcpAddress)
	_, httpPort, _ := net.SplitHostPort(c.httpAddress)
	//nolint:gosec // The developer's own setting.
	command := exec.CommandContext(context.Background(), c.program, c.library, c.dir, tcpPort, httpPort)
	command.Stderr = log
	check(c.t, command.Start())
	exited := make(chan struct{})
	c.process, c.exited = command.Process, exited
	go func() {
		_ = command.Wait()
		close(exited)
	}()

	// The log, unlike an open port, cannot be another server's. HTTP is the last to listen.
	testlog.Eventually(c.t, "ClickHouse is up", func() bool {
		select {
		case <-exited:
			c.t.Fatalf("ClickHouse did not start:\n%s", c.log())
		default:
		}
		return strings.Contains(c.log(), "Listening for http://")
	})
}

func (c *ClickHouse) log() string {
	text, err := os.ReadFile(filepath.Join(c.dir, "log"))
	check(c.t, err)
	return string(text)
}

// Signal sends a signal to the server, such as one to freeze it.
func (c *ClickHouse) Signal(signal os.Signal) {
	_ = c.process.Signal(signal) // It fails only if the server has ended.
}

// Kill ends the server with no chance to shut down.
func (c *ClickHouse) Kill() {
	if c.process != nil {
		_ = c.process.Kill()
		<-c.exited
		c.process = nil
	}
}

// Query runs one statement that must succeed, and gives its output as trimmed TSV.
func (c *ClickHouse) Query(sql string) string {
	c.t.Helper()
	ctx := context.WithoutCancel(c.t.Context()) // It may be used in clean-ups.
	// Otherwise a statement that fails after its first rows has the status 200.
	request, err := http.NewRequestWithContext(
		ctx, http.MethodPost, c.HTTP+"/?wait_end_of_query=1", strings.NewReader(sql),
	)
	check(c.t, err)
	request.Close = true // A kept connection would not survive Kill.
	response, err := http.DefaultClient.Do(request)
	check(c.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(c.t, err)
	if response.StatusCode != http.StatusOK {
		c.t.Fatalf("%s\n%s", sql, body)
	}
	return strings.TrimSpace(string(body))
}
