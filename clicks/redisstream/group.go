package redisstream

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// createGroup makes a consumer group, and its stream, unless they exist. A Redis that is out of memory refuses XGROUP
// CREATE, even for a group that exists, and then no worker could empty the stream that filled it. But it lets a script
// that has begun to write go on, so this begins with a trim that removes nothing.
var createGroup = redis.NewScript(`
	redis.call('XTRIM', KEYS[1], 'MINID', 0)
	local reply = redis.pcall('XGROUP', 'CREATE', KEYS[1], ARGV[1], ARGV[2], 'MKSTREAM')
	if reply.err and not string.find(reply.err, 'BUSYGROUP') then return reply end
	return 'OK'`)

// A groupClient is a client that makes consumer groups with createGroup.
type groupClient struct {
	redis.UniversalClient
}

// XGroupCreateMkStream is what Watermill calls before it subscribes.
func (c groupClient) XGroupCreateMkStream(ctx context.Context, stream, group, start string) *redis.StatusCmd {
	return redis.NewStatusResult(createGroup.Run(ctx, c.UniversalClient, []string{stream}, group, start).Text())
}
