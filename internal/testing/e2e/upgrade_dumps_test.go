package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"linkledger/internal/testing/services"
)

// The servers' contents are kept as text, so that they load into any version of each server.

func (u *upgrade) dumpServers() {
	u.t.Helper()
	u.record("events.sql", dumpPostgres(u.t, u.store.url))
	u.record("dashboard.sql", dumpPostgres(u.t, u.dashboard))
	u.record("clickhouse.sql", dumpClickHouse(u.clickhouse))
	u.record("redis.txt", dumpRedis(u.t, u.redis))
}

func (u *upgrade) loadServers() {
	u.t.Helper()
	services.Exec(u.t, u.store.url, readFile(u.t, u.file("events.sql")))
	services.Exec(u.t, u.dashboard, readFile(u.t, u.file("dashboard.sql")))
	for statement := range strings.Lines(readFile(u.t, u.file("clickhouse.sql"))) {
		u.clickhouse.Query(strings.TrimSpace(statement))
	}
	for line := range strings.Lines(readFile(u.t, u.file("redis.txt"))) {
		var command []any
		for quoted := range strings.SplitSeq(strings.TrimSpace(line), "\t") {
			word, err := strconv.Unquote(quoted)
			noError(u.t, err)
			command = append(command, word)
		}
		u.redis.Do(command...)
	}
}

// dumpPostgres leaves out comments, and the commands that only psql understands.
func dumpPostgres(t testing.TB, url string) string {
	t.Helper()
	dump, err := exec.CommandContext(t.Context(), "pg_dump", "--inserts", "--no-owner", "--no-privileges", url).Output()
	noError(t, err)
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(dump))), func(line string) bool {
		return strings.HasPrefix(line, "--") || strings.HasPrefix(line, `\`)
	})
	return strings.Join(lines, "")
}

// dumpClickHouse gives a statement on each line.
func dumpClickHouse(server *services.ClickHouse) string {
	const tables = " FROM system.tables WHERE database = 'default'"
	dump := server.Query("SELECT create_table_query"+tables+" ORDER BY engine = 'View', name FORMAT TSVRaw") + "\n"
	for _, table := range strings.Fields(server.Query("SELECT name" + tables + " AND engine != 'View' ORDER BY name")) {
		if rows := server.Query("SELECT * FROM " + table + " FORMAT Values"); rows != "" {
			dump += "INSERT INTO " + table + " VALUES " + rows + "\n"
		}
	}
	return dump
}

// dumpRedis gives a command on each line, as quoted words with tabs between them.
func dumpRedis(t testing.TB, server *services.Redis) string {
	t.Helper()
	var dump strings.Builder
	write := func(words ...string) {
		quoted := make([]string, len(words))
		for i, word := range words {
			quoted[i] = strconv.QuoteToASCII(word)
		}
		fmt.Fprintln(&dump, strings.Join(quoted, "\t"))
	}
	ctx, client := t.Context(), server.Client
	for _, key := range slices.Sorted(slices.Values(server.Keys("*"))) {
		switch kind := client.Type(ctx, key).Val(); kind {
		case "string":
			write("SET", key, client.Get(ctx, key).Val())
		case "hash":
			for field, value := range client.HGetAll(ctx, key).Val() {
				write("HSET", key, field, value)
			}
		case "stream":
			for _, entry := range client.XRange(ctx, key, "-", "+").Val() {
				command := []string{"XADD", key, entry.ID}
				for field, value := range entry.Values {
					command = append(command, field, fmt.Sprint(value))
				}
				write(command...)
			}
			for _, group := range client.XInfoGroups(ctx, key).Val() {
				write("XGROUP", "CREATE", key, group.Name, group.LastDeliveredID, "MKSTREAM")
			}
		default:
			t.Fatalf("%s is a %s, which this cannot dump", key, kind)
		}
		if life := client.PTTL(ctx, key).Val(); life > 0 {
			write("PEXPIRE", key, strconv.FormatInt(life.Milliseconds(), 10))
		}
	}
	return dump.String()
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	noError(t, err)
	return string(content)
}

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
