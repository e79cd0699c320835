package redisconn

import (
	"hash/crc32"

	"github.com/redis/go-redis/v9"
)

// shardTags are the hash tags of a cluster's shards. They name the slots 512, 1536, 2560 and so on, one in the middle
// of each sixteenth of the slots. Changing them, or ShardOf, would move every key.
var shardTags = [...]string{
	"1768", "20261", "18360", "41271", "3453", "11199", "29098", "8591",
	"265", "45842", "13409", "17891", "46093", "3635", "2912", "48623",
}

// ShardPrefixes gives what begins the keys of each shard. Outside a cluster there is one shard.
func ShardPrefixes(client redis.UniversalClient) []string {
	if _, isCluster := client.(*redis.ClusterClient); !isCluster {
		return []string{"linkledger:"}
	}
	prefixes := make([]string, len(shardTags))
	for i, tag := range shardTags {
		prefixes[i] = "linkledger:{" + tag + "}:"
	}
	return prefixes
}

// ShardOf gives the index of the shard, out of so many, that holds a name.
func ShardOf(name string, shards int) int {
	return int(crc32.ChecksumIEEE([]byte(name))>>1) % shards
}
