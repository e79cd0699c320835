//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/redis/go-redis/v9"
)

const servicesScript = "scripts/services"

// An haStack is the highly available stack of scripts/services. Its servers go by the names of their folders.
type haStack struct {
	dir   string
	cores coreList
}

// A redisGroup is how the names of some Redis servers begin.
type redisGroup string

const (
	redisCluster redisGroup = "redis-cluster"
	redisStream  redisGroup = "redis-stream"
)

// startHAStack runs one until the scenario ends.
func (r *run) startHAStack(ctx context.Context) (haStack, error) {
	h := haStack{dir: filepath.Join(r.dir, "services"), cores: r.cores.all}
	r.atEnd.add(func() error { return h.script(context.WithoutCancel(ctx), "down") })
	return h, h.up(ctx)
}

func (h haStack) script(ctx context.Context, verb string, options ...string) error {
	_, err := outputOf(command(ctx, h.cores, nil, append([]string{servicesScript, verb, h.dir}, options...)...))
	return err
}

// up starts whatever is not running, and returns once any one server may be lost.
func (h haStack) up(ctx context.Context) error { return h.script(ctx, "up", "--ha") }

// settings are those that lead linkledger to the stack. Their file is written for a shell.
func (h haStack) settings(ctx context.Context) ([]string, error) {
	shell := command(ctx, h.cores, nil, "bash", "-c", ". ./env && env | grep ^LINKLEDGER_")
	shell.Dir = h.dir
	output, err := outputOf(shell)
	return strings.Fields(string(output)), err
}

func (h haStack) read(server, file string) (string, error) {
	text, err := os.ReadFile(filepath.Join(h.dir, server, file)) //nolint:gosec // Our own folder.
	return strings.TrimSpace(string(text)), err
}

func (h haStack) kill(server string) error {
	text, err := h.read(server, "pid")
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(text)
	if err != nil {
		return err
	}
	return syscall.Kill(pid, syscall.SIGKILL)
}

func (h haStack) postgresPrimary() (server string, err error) { return h.read(".", "postgres-primary") }

// database is on the server that is now the primary.
func (h haStack) database(name string) (postgres, error) {
	server, err := h.postgresPrimary()
	if err != nil {
		return "", err
	}
	password, passwordErr := h.read(server, "password")
	port, portErr := h.read(server, "port")
	address := fmt.Sprintf("postgres://postgres:%s@127.0.0.1:%s/%s", password, port, name)
	return postgres(address), errors.Join(passwordErr, portErr)
}

// redisInfo gives one section of a server's INFO.
func (h haStack) redisInfo(ctx context.Context, server, section string) (string, error) {
	port, err := h.read(server, "port")
	if err != nil {
		return "", err
	}
	client := redis.NewClient(&redis.Options{Addr: "127.0.0.1:" + port})
	info, err := client.Info(ctx, section).Result()
	return info, errors.Join(err, client.Close())
}

// redisPrimaries asks every server of the group but the dead one, if one is named.
func (h haStack) redisPrimaries(ctx context.Context, group redisGroup, dead string) (primaries []string, err error) {
	folders, err := filepath.Glob(filepath.Join(h.dir, string(group)+"-[0-9]"))
	if err != nil {
		return nil, err
	}
	for _, folder := range folders {
		server := filepath.Base(folder)
		if server == dead {
			continue
		}
		info, err := h.redisInfo(ctx, server, "replication")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", server, err)
		}
		if strings.Contains(info, "role:master") {
			primaries = append(primaries, server)
		}
	}
	return primaries, nil
}
