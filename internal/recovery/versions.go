package recovery

import (
	"errors"
	"fmt"
	"slices"

	"linkledger/clickhouse"
	"linkledger/internal/redisconn"
	"linkledger/internal/sqldb"
)

// The lowest version of Redis is the first that can trim a stream up to an ID, and list its idle messages.
const lowestRedisMajor, lowestRedisMinor = 6, 2

var errRedisTooOld = errors.New("this Redis server is too old")

// checkSupported fails if a store answered, but its server is one that cannot be used. Waiting would not change that.
func (in Inspection) checkSupported() error {
	return in.Problem(sqldb.ErrUnsupported, errRedisTooOld, redisconn.ErrWrongScheme, clickhouse.ErrTooOld)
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
