//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// preparePgbench makes the row of the least that a durable create could cost.
func (r *run) preparePgbench(ctx context.Context) (*contender, error) {
	database, err := r.emptyDatabase(ctx, "pgbench")
	if err != nil {
		return nil, err
	}
	config, err := pgx.ParseConfig(string(database))
	if err != nil {
		return nil, err
	}
	env := []string{
		"PGHOST=" + config.Host,
		fmt.Sprint("PGPORT=", config.Port),
		"PGUSER=" + config.User,
		"PGPASSWORD=" + config.Password,
	}
	script := filepath.Join(r.dir, "insert.sql")
	err = errors.Join(
		database.checkDurable(ctx),
		database.exec(
			ctx, "CREATE TABLE links (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, url text NOT NULL)",
		),
		os.WriteFile(script, fmt.Appendf(nil, "INSERT INTO links (url) VALUES ('%s');\n", destinationOf(0)), 0o600),
	)
	return &contender{name: "pgbench", round: func(ctx context.Context, seconds int) (sample, error) {
		prefix := filepath.Join(r.dir, "pgbench")
		pgbench := command(
			ctx, r.cores.all, env, "pgbench", "-n", fmt.Sprint("-c", creators), fmt.Sprint("-T", seconds), "-f", script,
			"--log", "--log-prefix", prefix, config.Database,
		)
		output, err := outputOf(pgbench)
		if err != nil {
			return sample{}, err
		}
		got, err := readPgbench(string(output), fmt.Sprint(prefix, ".", pgbench.Process.Pid))
		return sample{result: got}, err
	}}, err
}

// readPgbench takes the rate from the summary, which leaves out connecting, and the latencies from the log.
func readPgbench(summary, logFile string) (result, error) {
	var rate float64
	_, after, _ := strings.Cut(summary, "tps = ")
	if _, err := fmt.Sscan(after, &rate); err != nil || rate == 0 {
		return result{}, fmt.Errorf("pgbench gave no rate: %s", summary)
	}
	log, err := os.ReadFile(logFile) //nolint:gosec // In our own folder.
	if err != nil {
		return result{}, err
	}
	var times []time.Duration
	for line := range strings.Lines(string(log)) {
		var client, transaction, took int64
		if _, err := fmt.Sscan(line, &client, &transaction, &took); err != nil {
			return result{}, fmt.Errorf("read pgbench's log: %w", err)
		}
		times = append(times, micros(took))
	}
	count := float64(len(times))
	return result{
		count,
		time.Duration(count / rate * float64(time.Second)),
		percentile(times, 50),
		percentile(times, 99),
	}, nil
}
