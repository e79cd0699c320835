package kafka

import (
	"slices"
	"strings"
	"testing"
)

func TestAnAddressNamesBrokersAndATopic(t *testing.T) {
	address, err := ParseAddress("kafka://me:p%40ss%2F@127.0.0.1:9092,[::1]:9093/link.clicks?visitor-key=redis")
	must(t, err)
	brokers := []string{"127.0.0.1:9092", "[::1]:9093"}
	if !slices.Equal(address.Brokers, brokers) || address.Topic != "link.clicks" || address.KeyPlace != KeyInRedis {
		t.Errorf("got %v, %q, %q", address.Brokers, address.Topic, address.KeyPlace)
	}
}

func TestAMalformedAddressIsRefusedWithItsCauseAndWithoutItsPassword(t *testing.T) {
	const good = "kafka://me:hunter2@localhost:9092/clicks"
	for text, want := range map[string]string{
		"kafka:9092": "has the form kafka://",
		"kafka+ssl://me:hunter2@localhost:9092/t":   "has the form kafka://",
		"kafka:///clicks":                           "broker 1 needs a host and a port",
		"kafka://me:hunter2/clicks":                 "broker 1 needs a host and a port",
		"kafka://me:hunter2@localhost/clicks":       "broker 1 needs a host and a port",
		"kafka://localhost:1,localhost:0/clicks":    "broker 2 needs a host and a port",
		"kafka://localhost:1, localhost:2/clicks":   "broker 2 needs a host and a port",
		"kafka://localhost:1,/clicks":               "broker 2 needs a host and a port",
		"kafka://me:hunter2@localhost:9092":         "needs a topic",
		good + "/more":                              "needs a topic",
		good + strings.Repeat("s", 200):             "needs a topic",
		"kafka://me:1/hunter2@localhost:9092/t":     "percent-encoded",
		"kafka://me:1?hunter2=@localhost:9092/t":    "percent-encoded",
		"kafka://me:%hunter2@localhost:9092/t":      "percent-encoded",
		"kafka://hunter2@localhost:9092/t":          "both a user and a password",
		"kafka://localhost:9092/t?password=hunter2": `unknown option "password"`,
		"kafka://localhost:9092/t?sasl=plain":       "needs a user and a password",
		good + "?sasl=gssapi":                       "plain, scram-sha-256 or scram-sha-512",
		good + "?tls=no":                            "true or false",
		good + "?tls=true&tls=false":                "exactly one value",
		good + "?tls":                               "exactly one value",
		good + "?tls=%":                             "NAME=VALUE",
		good + "?tls=false&tls-ca=ca.pem":           "cannot go with tls=false",
		good + "?tls-ca=absent.pem":                 "tls-ca: open absent.pem",
		good + "?tls-ca=address.go":                 "no PEM certificate",
		good + "?tls-cert=client.pem":               "go together",
		good + "?visitor-key=kafka":                 "redis, clickhouse or folder",
	} {
		_, err := ParseAddress(text)
		if !IsAddress(text) || err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}
