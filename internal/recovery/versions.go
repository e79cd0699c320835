package recovery

import (
	"context"
	"errors"
	"fmt"
	"slices"

	goredis "github.com/redis/go-redis/v9"

	"linkledger/clickhouse"
	"linkledger/internal/sqldb"
)

// The lowest version of Redis is the first that can trim a stream up to an ID, and list its idle messages.
const lowestRedisMajor, lowestRedisMinor = 6, 2

var errRedisTooOld = errors.New("this Redis server is too old")

// checkSupported fails if a store answered, but its server is one that cannot be used. Waiting would not change that.
func (in Inspection) checkSupported() error {
	return in.Problem(sqldb.ErrUnsupported, errRedisTooOld, clickhouse.ErrTooOld)
}

// checkRedisVersion passes a server that will not give its version, as some proxies do not.
func checkRedisVersion(version string) error {
	if version == "" {
		return nil
	}
	var major, minor int
	_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
	if err != nil || slices.Compare([]int{major, minor}, []int{lowestRedisMajor, lowestRedisMinor}) < 0 {
		return fmt.Errorf("%w: it is version %s, and Linkledger needs %d.%d or later",
			errRedisTooOld, version, lowestRedisMajor, lowestRedisMinor)
	}
	return nil
}

// redisVersion asks with HELLO, which every user may run. Redis before version 6 has only INFO.
func redisVersion(ctx context.Context, client *goredis.Client) (string, error) {
	hello := goredis.NewMapStringInterfaceCmd(ctx, "HELLO", client.Options().Protocol)
	err := client.Process(ctx, hello)
	if goredis.HasErrorPrefix(err, "unknown command") || goredis.HasErrorPrefix(err, "NOPROTO") {
		return client.InfoMap(ctx, "server").Item("Server", "redis_version"), nil
	}
	version, _ := hello.Val()["version"].(string)
	return version, err
}
