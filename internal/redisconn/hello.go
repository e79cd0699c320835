package redisconn

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"
)

// ErrWrongScheme means that a server answered, but is not of the kind that its address says.
var ErrWrongScheme = errors.New("the address has the wrong scheme")

var (
	errIsSentinel = fmt.Errorf("%w: this is a Sentinel, so use redis+sentinel://HOST:PORT/MASTER", ErrWrongScheme)
	errIsCluster  = fmt.Errorf("%w: this is a node of a cluster, so use redis+cluster://HOST:PORT", ErrWrongScheme)
	errNoCluster  = fmt.Errorf("%w: this server is in no cluster, so use redis://HOST:PORT", ErrWrongScheme)

	errMayBeSentinel = fmt.Errorf("%w: this server is in no cluster; "+
		"if it is a Sentinel, use redis+sentinel://HOST:PORT/MASTER", ErrWrongScheme)
	errNoSentinel = fmt.Errorf("%w: this server is no Sentinel; "+
		"give the Sentinels' hosts and ports, or use redis://HOST:PORT", ErrWrongScheme)
)

// Hello gives the version of the server that holds a key, and checks that it is of the kind that its address says.
// It asks with HELLO, which every user may run. Redis before version 6 has only INFO.
func Hello(ctx context.Context, client redis.UniversalClient, key string) (version string, err error) {
	server, err := PrimaryOf(ctx, client, key)
	switch {
	case redis.HasErrorPrefix(err, "This instance has cluster support disabled"):
		return "", errNoCluster
	case lacksCommand(err, "cluster"):
		return "", errMayBeSentinel
	case err != nil:
		return "", err
	}
	hello := redis.NewMapStringInterfaceCmd(ctx, "HELLO", server.Options().Protocol)
	err = server.Process(ctx, hello)
	mode := hello.Val()["mode"]
	switch {
	case lacksCommand(err, "sentinel"):
		return "", errNoSentinel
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

// lacksCommand reports whether a server that go-redis asked for the way to the primary did not know the command.
func lacksCommand(err error, command string) bool {
	return err != nil && strings.Contains(err.Error(), "unknown command '"+command+"'")
}
