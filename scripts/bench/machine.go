//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
)

// nginxProgram also looks in sbin, which an ordinary user's path leaves out.
func nginxProgram() string {
	if path, err := exec.LookPath("nginx"); err == nil {
		return path
	}
	return "/usr/sbin/nginx"
}

func checkTools(binary string) (err error) {
	for _, tool := range []struct{ program, remedy string }{
		{binary, "run `make build`"},
		{servicesScript, "run the benchmark from the top of the checkout"},
		{"wrk", "install Debian's package wrk"},
		{nginxProgram(), "install Debian's package nginx-light"},
		{"pgbench", "install Debian's package postgresql"},
		{"taskset", "install Debian's package util-linux"},
	} {
		if _, missing := exec.LookPath(tool.program); missing != nil {
			err = errors.Join(err, fmt.Errorf("%s is missing: %s", tool.program, tool.remedy))
		}
	}
	for _, name := range []string{"POSTGRES", "REDIS_SERVER", "CHDB", "CHDB_LIBRARY"} {
		if os.Getenv("LINKLEDGER_TEST_"+name) == "" {
			return errors.Join(err, fmt.Errorf("LINKLEDGER_TEST_%s is not set: run `make bench`", name))
		}
	}
	return err
}

// describe prints what a figure cannot be read without.
func (b *bench) describe(ctx context.Context) error {
	postgresVersion, err := b.postgres.value(ctx, "SHOW server_version")
	if err != nil {
		return err
	}
	model, _ := procField("/proc/cpuinfo", "model name") // Not every processor has one.
	memory, err := procBytes("/proc/meminfo", "MemTotal")
	if err != nil {
		return err
	}
	fmt.Printf("%s, %d cores, %.1f GB; %s\n", model, runtime.NumCPU(), memory/1e9, firstLine(ctx, "uname", "-srm"))
	fmt.Printf(
		"linkledger %s; %s\n",
		strings.TrimPrefix(firstLine(ctx, b.binary, "--version"), "linkledger "), runtime.Version(),
	)
	wrk, _, _ := strings.Cut(firstLine(ctx, "wrk", "--version"), " Copyright")
	redis, _, _ := strings.Cut(firstLine(ctx, os.Getenv("LINKLEDGER_TEST_REDIS_SERVER"), "--version"), " sha=")
	library := os.Getenv("LINKLEDGER_TEST_CHDB_LIBRARY")
	fmt.Printf("%s; %s\n", firstLine(ctx, nginxProgram(), "-v"), wrk)
	fmt.Printf("PostgreSQL %s; %s; %s\n", postgresVersion, redis, library[strings.LastIndex(library, "/")+1:])
	fmt.Printf(
		"Medians of %d rounds of %d s. The server has core %s, and all else %s.\n",
		b.rounds, b.seconds, b.cores.server, b.cores.rest,
	)

	const tmpfs = 0x01021994
	var disk syscall.Statfs_t
	if syscall.Statfs(b.temp, &disk) == nil && disk.Type == tmpfs {
		fmt.Println(
			"WARNING: the temporary folder is in memory, so no write is durable. Set TMPDIR to a folder on a disk.",
		)
	}
	return nil
}

// firstLine ignores failure, because wrk fails after printing its version.
func firstLine(ctx context.Context, program string, args ...string) string {
	//nolint:gosec // The developer's own tools.
	output, _ := exec.CommandContext(ctx, program, args...).CombinedOutput()
	line, _, _ := strings.Cut(string(output), "\n")
	return line
}
