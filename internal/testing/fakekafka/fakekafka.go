// Package fakekafka runs franz-go's kfake, a stand-in for a Kafka cluster, inside a test.
package fakekafka

import (
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"linkledger/internal/testing/services"
)

const brokers = 3

// A Cluster is three brokers on loopback. They keep their ports and their data through a restart.
type Cluster struct {
	*kfake.Cluster

	// Brokers is their addresses, joined by commas.
	Brokers string

	t       testing.TB
	options []kfake.Opt
	dir     string
}

// Start runs a cluster until the test ends.
func Start(t testing.TB, options ...kfake.Opt) *Cluster {
	t.Helper()
	if testing.Short() {
		t.Skip("consumer groups take seconds to form")
	}
	var addresses []string
	var ports []int
	for range brokers {
		address := services.FreeAddress(t)
		addresses = append(addresses, address)
		ports = append(ports, int(netip.MustParseAddrPort(address).Port()))
	}
	c := &Cluster{
		Brokers: strings.Join(addresses, ","),
		t:       t,
		options: slices.Concat(options, []kfake.Opt{kfake.Ports(ports...)}),
		dir:     t.TempDir(),
	}
	c.Restart()
	t.Cleanup(c.Stop)
	return c
}

// URL gives the address of the topic named clicks.
func (c *Cluster) URL() string { return "kafka://" + c.Brokers + "/clicks" }

// Stop stops every broker.
func (c *Cluster) Stop() { c.Close() }

// Restart starts a cluster that has been stopped.
func (c *Cluster) Restart() {
	c.t.Helper()
	cluster, err := kfake.NewCluster(slices.Concat(c.options, []kfake.Opt{kfake.DataDir(c.dir)})...)
	if err != nil {
		c.t.Fatal(err)
	}
	c.Cluster = cluster
}

// Wipe replaces the cluster by an empty one.
func (c *Cluster) Wipe() {
	c.t.Helper()
	c.Stop()
	c.dir = c.t.TempDir()
	c.t.Cleanup(c.Stop) // Before the new folder is removed.
	c.Restart()
}

// Write adds a record, as another program would.
func (c *Cluster) Write(record *kgo.Record) {
	c.t.Helper()
	client, err := kgo.NewClient(kgo.SeedBrokers(c.ListenAddrs()...))
	if err != nil {
		c.t.Fatal(err)
	}
	defer client.Close()
	if err := client.ProduceSync(c.t.Context(), record).FirstErr(); err != nil {
		c.t.Fatal(err)
	}
}
