package recovery

import (
	"fmt"
	"testing"

	"linkledger/internal/redisconn"
	"linkledger/internal/testing/services"
)

func TestAClusterWithNoLabelIsSearchedOnEveryNode(t *testing.T) {
	t.Parallel()
	client := services.StartRedisCluster(t).Client
	want := map[string]bool{"clicked": true}
	keys := []string{"linkledger:{clicked}:clicks"}
	for i, prefix := range redisconn.ShardPrefixes(client) {
		epoch := fmt.Sprint("epoch", i)
		want[epoch] = true
		keys = append(keys, prefix+"{"+epoch+"}:links1")
	}
	for _, key := range keys {
		if err := client.Set(t.Context(), key, "", 0).Err(); err != nil {
			t.Fatal(err)
		}
	}
	contents, err := inspectRedis(t.Context(), client, nil)
	for _, mark := range contents.Marks {
		delete(want, string(mark.Epoch))
	}
	if err != nil || len(want) > 0 || len(contents.Marks) != len(keys) {
		t.Errorf("found %v, %v, and not %v", contents.Marks, err, want)
	}
}
