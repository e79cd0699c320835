package recovery

import (
	"errors"
	"testing"

	"linkledger/internal/redisconn"
	"linkledger/internal/testing/services"
)

func TestTheLowestVersionOfRedis(t *testing.T) {
	for version, want := range map[string]error{
		"5.0.14": errRedisTooOld, "6.0.20": errRedisTooOld, "6.2.0": nil, "7.0.15": nil, "10.0.0": nil, "": nil,
	} {
		if err := checkRedisVersion(version); !errors.Is(err, want) {
			t.Errorf("version %q gave %v, want %v", version, err, want)
		}
	}
}

func TestRedisGivesItsVersionToAUserWhoMayNotRunINFO(t *testing.T) {
	client := services.StartRedis(t).Client
	if err := client.Info(t.Context()).Err(); err == nil {
		t.Error("the user may run INFO")
	}
	if version, err := redisconn.Hello(t.Context(), client, labelKey); err != nil || version == "" {
		t.Errorf("the version is %q, %v", version, err)
	}
}
