package redisconn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/redis/go-redis/v9"
)

// PrimaryOf gives the server that holds a key, for commands that name no key, such as INFO and WAIT.
func PrimaryOf(ctx context.Context, client redis.UniversalClient, key string) (*redis.Client, error) {
	switch client := client.(type) {
	case *redis.ClusterClient:
		return client.MasterForKey(ctx, key)
	case sentinelClient:
		return client.Client, nil
	case *redis.Client:
		return client, nil
	}
	return nil, fmt.Errorf("%T is not a client that Open makes", client)
}

// Primaries gives every server that holds keys, always in the same order. SCAN must visit each of them.
func Primaries(ctx context.Context, client redis.UniversalClient) ([]*redis.Client, error) {
	nodes, isCluster := client.(*redis.ClusterClient)
	if !isCluster {
		primary, err := PrimaryOf(ctx, client, "")
		return []*redis.Client{primary}, err
	}
	var mu sync.Mutex
	var all []*redis.Client
	err := nodes.ForEachMaster(ctx, func(_ context.Context, node *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		all = append(all, node)
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b *redis.Client) int { return cmp.Compare(a.Options().Addr, b.Options().Addr) })
	// A primary that failed and was replaced is still listed, though it has no slots.
	owners, err := slotOwners(ctx, client)
	withSlots := slices.DeleteFunc(slices.Clone(all), func(node *redis.Client) bool {
		return !owners[node.Options().Addr] && !owners[node.Options().NodeAddress]
	})
	if len(withSlots) < len(owners) {
		return all, err // Some owner goes by another address here, so none can be ruled out.
	}
	return withSlots, err
}

// slotOwners gives the addresses of a cluster's primaries that have slots.
func slotOwners(ctx context.Context, client redis.UniversalClient) (map[string]bool, error) {
	ranges, err := client.ClusterSlots(ctx).Result()
	owners := map[string]bool{}
	for _, slots := range ranges {
		if len(slots.Nodes) > 0 {
			owners[slots.Nodes[0].Addr] = true
		}
	}
	return owners, err
}
