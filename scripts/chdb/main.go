//go:build linux

// Command chdb runs chDB, the embedded build of ClickHouse, as a server on loopback until it
// gets SIGTERM or SIGINT. It is for development and tests; scripts/services builds and starts it.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/ebitengine/purego"
)

//go:embed config.xml
var config []byte

func main() {
	if len(os.Args) != 5 {
		fmt.Fprintln(os.Stderr, "Usage: chdb LIBRARY DIR TCP_PORT HTTP_PORT")
		os.Exit(2)
	}
	if err := serve(os.Args[1], os.Args[2], os.Args[3], os.Args[4]); err != nil {
		fmt.Fprintln(os.Stderr, "chdb:", err)
		os.Exit(1)
	}
}

func serve(library, dir, tcpPort, httpPort string) error {
	configFile := filepath.Join(dir, "config.xml")
	if err := os.WriteFile(configFile, config, 0o600); err != nil { //nolint:gosec // The developer names the folder.
		return err
	}

	if err := errors.Join(relay(context.Background(), tcpPort), relay(context.Background(), httpPort)); err != nil {
		return err
	}

	// The engine lives as long as its last statement, which reads this pipe until a signal closes it.
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reader.Close() //nolint:errcheck // Nothing is written to it.
	signalled, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	context.AfterFunc(signalled, func() { _ = writer.Close() })

	return run(library, "clickhouse", "--path="+dir, "--config-file="+configFile, "--log-level=information",
		"--listen_host="+engineHost, "--tcp_port="+tcpPort, "--http_port="+httpPort,
		fmt.Sprintf(`--query=SYSTEM START LISTEN TCP; SYSTEM START LISTEN HTTP;
			SELECT count() FROM file('/dev/fd/%d', LineAsString)`, reader.Fd()))
}

// run runs clickhouse-local, from the library, with a command line.
func run(library string, args ...string) error {
	handle, err := purego.Dlopen(library, purego.RTLD_NOW)
	if err != nil {
		return err
	}
	var (
		handleSignals func(enabled int32)
		query         func(argc int32, argv []*byte) uintptr
		resultError   func(result uintptr) string
	)
	purego.RegisterLibFunc(&handleSignals, handle, "chdb_set_signal_handlers_enabled")
	purego.RegisterLibFunc(&query, handle, "chdb_query_cmdline")
	purego.RegisterLibFunc(&resultError, handle, "chdb_result_error")

	argv := make([]*byte, len(args)+1)
	for i, arg := range args {
		if argv[i], err = syscall.BytePtrFromString(arg); err != nil {
			return err
		}
	}
	handleSignals(0) // Its handlers would replace Go's.
	result := query(int32(len(args)), argv)
	runtime.KeepAlive(argv)
	if message := resultError(result); message != "" {
		return errors.New(message)
	}
	return nil
}
