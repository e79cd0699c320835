//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"

	"github.com/jackc/pgx/v5"
)

// A postgres is the URL of a database.
type postgres string

func (p postgres) with(ctx context.Context, use func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(ctx, string(p))
	if err != nil {
		return err
	}
	return errors.Join(use(conn), conn.Close(ctx))
}

func (p postgres) exec(ctx context.Context, sql string) error {
	return p.with(ctx, func(conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sql)
		return err
	})
}

func (p postgres) value(ctx context.Context, sql string, args ...any) (value string, err error) {
	err = p.with(ctx, func(conn *pgx.Conn) error { return conn.QueryRow(ctx, sql, args...).Scan(&value) })
	return value, err
}

// sibling is another database of the same server.
func (p postgres) sibling(name string) (postgres, error) {
	address, err := url.Parse(string(p))
	if err != nil {
		return "", errors.New("LINKLEDGER_TEST_POSTGRES is not a URL")
	}
	address.Path = "/" + name
	return postgres(address.String()), nil
}

func (p postgres) has(ctx context.Context, name string) (bool, error) {
	count, err := p.value(ctx, "SELECT count(*)::text FROM pg_database WHERE datname = $1", name)
	return count == "1", err
}

func (p postgres) drop(ctx context.Context, name string) error {
	return p.exec(context.WithoutCancel(ctx), "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
}

// create makes an empty database, in place of any with that name. It is not interrupted, since the server would finish
// it after the clean-up.
func (p postgres) create(ctx context.Context, name string) error {
	if err := p.drop(ctx, name); err != nil {
		return err
	}
	return p.exec(context.WithoutCancel(ctx), "CREATE DATABASE "+name)
}

// pid finds the server's first process, as the parent of a connection's.
func (p postgres) pid(ctx context.Context) (pid int, err error) {
	err = p.with(ctx, func(conn *pgx.Conn) error {
		if pid, err = parentOf(int(conn.PgConn().PID())); err != nil {
			return err
		}
		if name, err := procField(statusFile(pid), "Name"); err != nil || name != "postgres" {
			return errors.New("process " + strconv.Itoa(pid) + " is not PostgreSQL")
		}
		return nil
	})
	if err != nil {
		return 0, fmt.Errorf("PostgreSQL must run on this host, outside a container, to be pinned: %w", err)
	}
	return pid, nil
}

func (p postgres) checkDurable(ctx context.Context) error {
	for _, setting := range []string{"fsync", "synchronous_commit"} {
		if value, err := p.value(ctx, "SHOW "+setting); err != nil {
			return err
		} else if value == "off" {
			return fmt.Errorf(
				"PostgreSQL has %s off, so its writes are not durable; the one of scripts/services has it on", setting,
			)
		}
	}
	return nil
}
