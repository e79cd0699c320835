//go:build linux

package main

import (
	"context"
	"net/http"
	"os"
	"path/filepath"

	"github.com/redis/go-redis/v9"
)

// startRedis runs one as scripts/services does, but with room for many links.
func (r *run) startRedis(ctx context.Context, s *stores) error {
	dir := filepath.Join(s.dir, "redis")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	addresses, err := freeAddresses(ctx, 1)
	if err != nil {
		return err
	}
	s.redis = redis.NewClient(&redis.Options{Addr: addresses[0]})
	r.atEnd.add(s.redis.Close)
	s.env = append(s.env, "LINKLEDGER_REDIS=redis://"+addresses[0])
	_, err = r.start(ctx, "Redis", helper, nil, []string{
		os.Getenv("LINKLEDGER_TEST_REDIS_SERVER"), "--bind", "127.0.0.1", "--port", portOf(addresses[0]), "--dir", dir,
		"--appendonly", "yes", "--save", "", "--maxmemory", "2gb", "--maxmemory-policy", "volatile-lru",
	}, func() bool { return listening(ctx, addresses[0]) && s.redis.Ping(ctx).Err() == nil })
	return err
}

func (r *run) startClickHouse(ctx context.Context, s *stores) error {
	dir := filepath.Join(s.dir, "clickhouse")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	addresses, err := freeAddresses(ctx, 2)
	if err != nil {
		return err
	}
	s.env = append(s.env, "LINKLEDGER_CLICKHOUSE=clickhouse://default@"+addresses[0]+"/default")
	_, err = r.start(ctx, "ClickHouse", helper, nil, []string{
		os.Getenv(
			"LINKLEDGER_TEST_CHDB",
		),
		os.Getenv("LINKLEDGER_TEST_CHDB_LIBRARY"),
		dir,
		portOf(addresses[0]),
		portOf(addresses[1]),
	}, func() bool { return answers(ctx, "http://"+addresses[1]+"/?query=SELECT+1", http.StatusOK) })
	return err
}
