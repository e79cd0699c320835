package redisconn_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"linkledger/internal/redisconn"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

func open(t *testing.T, url string) redis.UniversalClient {
	t.Helper()
	client, err := redisconn.Open(url, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// awaitWrite tries again and again with a short time limit, as visits do.
func awaitWrite(t *testing.T, client redis.UniversalClient, key string) {
	t.Helper()
	testlog.Eventually(t, "Redis takes a write", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 250*time.Millisecond)
		defer cancel()
		return client.Incr(ctx, key).Err() == nil
	})
}

func expectWrongScheme(t *testing.T, url, advice string) {
	t.Helper()
	_, err := redisconn.Hello(t.Context(), open(t, url), "linkledger:key")
	if !errors.Is(err, redisconn.ErrWrongScheme) || !strings.Contains(err.Error(), advice) {
		t.Errorf("%s gave %v, want advice to use %s", url, err, advice)
	}
}

func TestAServerThatIsNoSentinelIsRefused(t *testing.T) {
	t.Parallel()
	expectWrongScheme(t, "redis+sentinel://"+services.StartRedis(t).Client.Options().Addr+"/links", "redis://")
}

func TestAClientLeavesASilentSentinelAndAFrozenPrimary(t *testing.T) {
	t.Parallel()
	servers := services.StartRedisSentinel(t)
	expectWrongScheme(t, "redis://"+servers.Sentinels[0].Client.Options().Addr, "redis+sentinel://")
	expectWrongScheme(t, strings.Replace(servers.Primary().URL, "redis", "redis+cluster", 1), "redis://")
	expectWrongScheme(t, "redis+cluster://"+servers.Sentinels[0].Client.Options().Addr, "redis+sentinel://")
	err := open(t, strings.Replace(servers.URL, "/links?", "/typo?", 1)).Get(t.Context(), "linkledger:key").Err()
	if errors.Is(err, redis.Nil) || !strings.Contains(fmt.Sprint(err), "no master of the name") {
		t.Errorf("an unknown master gave %v", err)
	}

	// This client is told of one Sentinel, so that is the one that it uses. It learns of the others from that one.
	first := servers.Sentinels[0]
	user, _, _ := strings.Cut(servers.URL, "@")
	_, query, _ := strings.Cut(servers.URL, "/links")
	client := open(t, user+"@"+first.Client.Options().Addr+"/links"+query)
	awaitWrite(t, client, "linkledger:key")
	servers.FreezeSentinel(first)
	servers.FreezePrimary()
	awaitWrite(t, client, "linkledger:key")
}

func TestAClientFindsEveryPrimaryOfAClusterThatHasLostOne(t *testing.T) {
	t.Parallel()
	servers := services.StartRedisCluster(t)
	expectWrongScheme(t, servers.Primary().URL, "redis+cluster://")
	expectWrongScheme(t, servers.Primary().URL+"/1", "redis+cluster://")
	for i, prefix := range redisconn.ShardPrefixes(servers.Client) {
		if slot := servers.Slot(prefix + "{epoch}:key"); slot != 1024*i+512 {
			t.Errorf("shard %d is in slot %d", i, slot)
		}
	}
	awaitWrite(t, servers.Client, servers.Key)
	servers.KillPrimary()
	awaitWrite(t, servers.Client, servers.Key)
	primaries, err := redisconn.Primaries(t.Context(), servers.Client)
	if err != nil || len(primaries) != 3 {
		t.Fatalf("the primaries are %v, %v", primaries, err)
	}
	for _, primary := range primaries {
		if err := primary.Ping(t.Context()).Err(); err != nil {
			t.Error(err)
		}
	}
}
