package redisstream

import (
	"testing"

	"linkledger/clicks/storetest"
)

func TestProcessesAgreeOnAKeyThatExpires(t *testing.T) {
	f := setUp(t, 1<<20)
	storetest.RunKeyStore(t, f.Stream, f.Stream)
	keys := f.redis.Keys("*visitor-key*")
	if len(keys) != 2 || f.redis.Client.TTL(t.Context(), keys[0]).Val() <= 0 {
		t.Errorf("the keys are %v, or do not expire", keys)
	}
}
