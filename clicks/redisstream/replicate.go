package redisstream

import (
	"context"
	"regexp"
	"time"

	"github.com/redis/go-redis/v9"

	"linkledger/internal/redisconn"
)

// replicaWait is the longest that a message waits for a replica.
const replicaWait = time.Second

// replicaInStep matches INFO's line for a replica that has answered its primary in the last three seconds.
var replicaInStep = regexp.MustCompile(`state=online,.*\blag=[0-2]\b`)

// A replicatingClient is a client whose messages reach a replica before they count as published, so that a promotion
// does not lose them. If no replica is in step, the primary alone has to do: losing a replica must not stop clicks.
type replicatingClient struct {
	redis.UniversalClient
	stream *Stream
}

// XAdd is what Watermill publishes with.
func (c replicatingClient) XAdd(ctx context.Context, entry *redis.XAddArgs) *redis.StringCmd {
	primary, err := redisconn.PrimaryOf(ctx, c.UniversalClient, entry.Stream)
	if err != nil {
		return redis.NewStringResult("", err)
	}
	replicated, err := c.hasReplicaInStep(ctx, primary)
	if err != nil {
		return redis.NewStringResult("", err)
	}
	if !replicated {
		return c.UniversalClient.XAdd(ctx, entry)
	}
	// WAIT covers only the writes of its own connection, so the two commands go together.
	both := primary.Pipeline()
	added := both.XAdd(ctx, entry)
	confirmed := both.Do(ctx, "WAIT", 1, replicaWait.Milliseconds())
	_, err = both.Exec(ctx)
	if redis.HasErrorPrefix(err, "MOVED") || redis.HasErrorPrefix(err, "ASK") {
		return c.UniversalClient.XAdd(ctx, entry) // The slot is moving, and the cluster's client follows it.
	}
	if replicas, _ := confirmed.Int(); err == nil && replicas == 0 {
		c.stream.logger.WarnContext(ctx, "no replica has confirmed a batch of clicks, so a fail-over could lose it")
	}
	return redis.NewStringResult(added.Val(), err)
}

func (c replicatingClient) hasReplicaInStep(ctx context.Context, primary *redis.Client) (bool, error) {
	fields, err := c.stream.info(ctx, primary, "Replication")
	for _, value := range fields {
		if replicaInStep.MatchString(value) {
			return true, nil
		}
	}
	return false, err
}
