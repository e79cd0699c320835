package services

import (
	"context"
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"linkledger/internal/testing/testlog"
)

// A PostgresServer is a server of one test's own, which it may kill, pause and leave without disk.
type PostgresServer struct {
	// URL is for a database and a user as the manual describes them.
	URL string

	superuser               string
	t                       testing.TB
	bin, data, log, address string
	as                      []string
	process                 *os.Process
	exited                  chan struct{}
}

// StartPostgresServer starts an empty server on a disk, and stops it when the test ends.
func StartPostgresServer(t testing.TB, disk *Disk) *PostgresServer {
	t.Helper()
	p := &PostgresServer{
		t:       t,
		bin:     postgresPrograms(t),
		data:    filepath.Join(disk.Dir, "data"),
		log:     filepath.Join(t.TempDir(), "log"),
		address: FreeAddress(t),
	}
	// A superuser can run programs, so other users of the machine must not get in.
	password, passwordFile := rand.Text(), filepath.Join(disk.Dir, "password")
	p.superuser = "postgres://postgres:" + password + "@" + p.address + "/postgres"
	check(t, os.WriteFile(passwordFile, []byte(password), 0o600))
	if os.Geteuid() == 0 {
		p.dropRoot(disk.Dir, passwordFile)
	}
	initdb := p.command(
		"initdb", "-D", p.data, "-E", "UTF8", "-U", "postgres", "-A", "scram-sha-256", "--pwfile", passwordFile,
		"--no-sync", "--wal-segsize=1",
	)
	if output, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	t.Cleanup(p.stop)
	p.Start()
	p.URL = createDatabase(t, p.superuser, userName)
	return p
}

// postgresPrograms asks the shared server where it was installed.
func postgresPrograms(t testing.TB) (dir string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), setting(t, "LINKLEDGER_TEST_POSTGRES"))
	check(t, err)
	defer conn.Close(t.Context()) //nolint:errcheck // It only reads.
	check(t, conn.QueryRow(t.Context(), "SELECT setting FROM pg_config WHERE name = 'BINDIR'").Scan(&dir))
	return dir
}

// dropRoot does as scripts/services does, since PostgreSQL refuses to run as root.
func (p *PostgresServer) dropRoot(paths ...string) {
	account, err := user.Lookup("nobody")
	check(p.t, err)
	uid, _ := strconv.Atoi(account.Uid)
	for _, path := range paths {
		check(p.t, os.Chown(path, uid, -1))
	}
	p.as = []string{"setpriv", "--reuid", account.Uid, "--regid", account.Gid, "--clear-groups"}
	if p.command("postgres", "--version").Run() != nil { // It is in a private checkout.
		p.as = append(
			p.as, "--securebits", "+no_setuid_fixup", "--inh-caps", "+dac_read_search", "--ambient-caps",
			"+dac_read_search",
		)
	}
}

func (p *PostgresServer) command(program string, args ...string) *exec.Cmd {
	args = slices.Concat(p.as, []string{filepath.Join(p.bin, program)}, args)
	//nolint:gosec // The developer's own setting.
	command := exec.CommandContext(context.Background(), args[0], args[1:]...)
	command.Dir, command.Env = "/", []string{"LC_ALL=C.UTF-8", "PATH=" + os.Getenv("PATH")}
	return command
}

// Start waits until the server answers, starting it with the same port and data whenever it is not running.
func (p *PostgresServer) Start() {
	p.t.Helper()
	testlog.Eventually(p.t, "PostgreSQL is up", func() bool {
		if !p.running() {
			p.launch()
		}
		time.Sleep(50 * time.Millisecond) // Each try costs the server a process.
		conn, err := pgx.Connect(p.t.Context(), p.superuser)
		return err == nil && conn.Close(p.t.Context()) == nil
	})
}

func (p *PostgresServer) launch() {
	log, err := os.OpenFile(p.log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	check(p.t, err)
	defer log.Close() //nolint:errcheck // Only the server writes to it.
	host, port, _ := net.SplitHostPort(p.address)
	command := p.command(
		"postgres", "-D", p.data, "-h", host, "-p", port, "-k", "", "-c", "max_connections=300", "-c",
		"shared_buffers=32MB", "-c", "max_wal_size=32MB",
	)
	command.Stderr = log
	check(p.t, command.Start())
	exited := make(chan struct{})
	p.process, p.exited = command.Process, exited
	go func() {
		_ = command.Wait()
		close(exited)
	}()
}

func (p *PostgresServer) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return p.process != nil
	}
}

// Writer describes the server to its Disk.
func (p *PostgresServer) Writer() Writer { return Writer{PIDs: p.pids, As: p.as} }

func (p *PostgresServer) pids() []int {
	if !p.running() {
		return nil
	}
	return append([]int{p.process.Pid}, childrenOf(p.process.Pid)...)
}

// signal reaches each process by itself, since every connection has one, in a session of its own.
func (p *PostgresServer) signal(signal syscall.Signal) {
	for _, pid := range slices.Backward(p.pids()) {
		_ = syscall.Kill(pid, signal) // It fails only if the process has ended.
	}
}

// Pause freezes every process of the server.
func (p *PostgresServer) Pause() (resume func()) {
	_ = p.process.Signal(syscall.SIGSTOP) // The parent first, so that it starts no more.
	testlog.Eventually(p.t, "PostgreSQL has stopped", func() bool {
		s, alive := statusOf(p.process.Pid)
		return !alive || s.state == 'T'
	})
	p.signal(syscall.SIGSTOP)
	return func() { p.signal(syscall.SIGCONT) }
}

// Kill ends every process of the server with no chance to shut down.
func (p *PostgresServer) Kill() {
	p.Pause()
	p.signal(syscall.SIGKILL)
	<-p.exited
}

// shutDown lets the server free its shared memory, which would outlive a kill.
func (p *PostgresServer) shutDown() {
	if p.running() {
		p.signal(syscall.SIGCONT)
		_ = p.process.Signal(syscall.SIGQUIT)
		<-p.exited
	}
}

func (p *PostgresServer) stop() {
	p.shutDown()
	if p.t.Failed() {
		log := p.Log()
		p.t.Logf("the end of PostgreSQL's log:\n%s", log[max(0, len(log)-2000):])
	}
}

// Log gives what the server has logged.
func (p *PostgresServer) Log() string {
	log, _ := os.ReadFile(p.log)
	return string(log)
}
