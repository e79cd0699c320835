package redisconn

import (
	"fmt"
	"strings"
	"testing"
)

func TestGoodAddresses(t *testing.T) {
	for text, want := range map[string]string{
		"redis://":                       "0 [] db=0 tls=false",
		"rediss://u:p@a/2?max_retries=1": "0 [] u p db=2 tls=true",
		"unix:///run/redis.sock":         "0 [] db=0 tls=false",
		"redis+sentinel://a,b:1/links":   "1 [a:26379 b:1] db=0 tls=false links",
		"rediss+sentinel://u:p%2F,@[::1]:1,[::2]/links?db=3&sentinel_username=s&sentinel_password=q%26@": "" +
			"1 [[::1]:1 [::2]:26379] u p/, db=3 tls=true links s q&@",
		"redis+cluster://:p@a:1,b":                     "2 [a:1 b:6379] p db=0 tls=false",
		"REDISS+CLUSTER://a/0?dial_timeout=2s":         "2 [a:6379] db=0 tls=true",
		"redis+cluster://a/?pool_size=3&client_name=x": "2 [a:6379] db=0 tls=false",
	} {
		got, err := parseAddress(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		options := got.options
		described := fmt.Sprintf("%d %v %s %s db=%d tls=%t %s %s %s",
			got.topology, got.hosts, options.Username, options.Password, options.DB, options.TLSConfig != nil,
			got.masterName, got.sentinelUsername, got.sentinelPassword)
		if described = strings.Join(strings.Fields(described), " "); described != want {
			t.Errorf("%s is %q, want %q", text, described, want)
		}
		if got.topology != oneServer && options.TLSConfig != nil && options.TLSConfig.ServerName != "" {
			t.Errorf("%s expects every certificate to be for %s", text, options.TLSConfig.ServerName)
		}
	}
}

func TestABadAddressNamesItsCauseAndNeverItsPassword(t *testing.T) {
	for text, cause := range map[string]string{
		"u:hunter2@a:6379":                                       "not a URL",
		"redis+shards://u:hunter2@a":                             "must begin with",
		"redis://u:hunter2@a:1,b:2":                              "takes one host",
		"redis://u:hunter2@a:65536":                              "1 to 65535",
		"redis://u:hunter2@a?colour=red":                         "colour",
		"redis+sentinel://u:hunter2@a":                           "master's name",
		"redis+sentinel://u:hunter2@a/":                          "master's name",
		"redis+sentinel://u:hunter2@a/links/1":                   "?db=1",
		"redis+sentinel://u:hunter2@/links":                      "is empty",
		"redis+sentinel://u:hunter2@a,,b/links":                  "is empty",
		"redis+sentinel://u:hunter2@a/links?db=x":                "database number",
		"redis+sentinel://u:hunter2@a/links?replica_only=true":   `unknown option "replica_only"`,
		"redis+sentinel://u:hunter2@a/links?sentinel_username=s": "without sentinel_password",
		"redis+sentinel://a/links?sentinel_password=x&hunter2":   "%26",
		"redis+sentinel://a/links?sentinel_password=x#hunter2":   "percent-encoded",
		"redis+sentinel://a/links?sentinel_password=%hunter2":    "percent-encoded",
		"redis+cluster://u:%hunter2@a":                           "percent-encoded",
		"redis://u:12?hunter2=x@a":                               "percent-encoded",
		"redis+cluster://u:12?hunter2=x@a":                       "percent-encoded",
		"redis+cluster://u:hunter2":                              "number for its port",
		"redis+cluster://u:hunter2@a,:1":                         "is empty",
		"redis+cluster://u:hunter2@a,b:0":                        "1 to 65535",
		"redis+cluster://u:hunter2@a:x":                          "number for its port",
		"redis+cluster://u:hunter2@a/1":                          "only one database",
		"redis+cluster://u:hunter2@a?db=1":                       "only one database",
		"redis+cluster://u:hunter2@a?read_only=true":             `unknown option "read_only"`,
		"redis+cluster://u:hunter2@a?route_randomly=true":        `unknown option "route_randomly"`,
		"redis+cluster://u:hunter2@a?dial_timeout=soon":          "dial_timeout",
	} {
		_, err := Open(text, nil)
		if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v, want %q", text, err, cause)
		}
	}
}
