package redisconn

import (
	"context"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"
)

// ErrWrongScheme means that a server answered, but is not of the kind that its address says.
var ErrWrongScheme = errors.New("the address has the wrong scheme")

var (
	errIsSentinel = fmt.Errorf("%w: this is a Sentinel, so use redis+sentinel://HOST:PORT/MASTER", ErrWrongScheme)
	errIsCluster  = fmt.Errorf("%w: this is a node of a cluster, so use redis+cluster://HOST:PORT", ErrWrongScheme)
	errNoCluster  = fmt.Errorf("%w: this server is in no cluster, so use redis://HOST:PORT", ErrWrongScheme)
)

// Hello gives the version of the server that holds a key, and checks that it is of the kind that its address says.
// It asks with HELLO, which every user may run. Redis before version 6 has only INFO.
func Hello(ctx context.Context, client redis.UniversalClient, key string) (version string, err error) {
	server, err := PrimaryOf(ctx, client, key)
	if redis.HasErrorPrefix(err, "This instance has cluster support disabled") {
		return "", errNoCluster
	}
	if err != nil {
		return "", err
	}
	hello := redis.NewMapStringInterfaceCmd(ctx, "HELLO", server.Options().Protocol)
	err = server.Process(ctx, hello)
	mode := hello.Val()["mode"]
	switch {
	case redis.HasErrorPrefix(err, "unknown command") || redis.HasErrorPrefix(err, "NOPROTO"):
		return server.InfoMap(ctx, "server").Item("Server", "redis_version"), nil
	case redis.HasErrorPrefix(err, "SELECT is not allowed in cluster mode"):
		return "", errIsCluster
	case mode == "sentinel":
		return "", errIsSentinel
	case mode == "cluster" && !FailsOver(client):
		// A node that has every slot works as one server does, so only a cluster that is known to be larger is refused.
		if owners, _ := slotOwners(ctx, client); len(owners) > 1 {
			return "", errIsCluster
		}
	}
	version, _ = hello.Val()["version"].(string)
	return version, err
}
