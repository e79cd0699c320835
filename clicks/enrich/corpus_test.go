package enrich

import (
	"crypto/sha256"
	"testing"

	"go.yaml.in/yaml/v3"

	"linkledger/clicks"
	"linkledger/internal/testing/publicdata"
)

// heldOutAgents returns half of the agents in files of Matomo device-detector's fixtures.
// Write rules from the other half only, or the figures of this one will mean nothing.
func heldOutAgents(t *testing.T, files []string) []clicks.Agent {
	t.Helper()
	var agents []clicks.Agent
	for _, file := range files {
		var fixtures []struct {
			UserAgent string `yaml:"user_agent"`
		}
		if err := yaml.Unmarshal(publicdata.Read(t, "device-detector/"+file+".yml"), &fixtures); err != nil {
			t.Fatal(err)
		}
		for _, fixture := range fixtures {
			if sha256.Sum256([]byte(fixture.UserAgent))[0]%2 == 1 {
				agents = append(agents, clicks.Agent{UserAgent: fixture.UserAgent})
			}
		}
	}
	return agents
}

func TestDevicesOfALabelledCorpus(t *testing.T) {
	t.Parallel()
	phones := []string{
		"feature_phone", "phablet", "smartphone", "smartphone-1", "smartphone-2", "smartphone-3", "smartphone-4",
		"smartphone-5",
	}
	for _, c := range []struct {
		device clicks.Device
		files  []string
		// These are the least percentages that must be named rightly, and that must also be counted as people.
		// The target is 95. Where it is missed, they hold what is reached, and docs/performance.md says why.
		named, counted float64
	}{
		{clicks.Mobile, phones, 95, 95},
		{clicks.Tablet, []string{"tablet", "tablet-1", "tablet-2"}, 84, 83},
		{clicks.Desktop, []string{"desktop"}, 95, 83},
		{clicks.TV, []string{"tv"}, 93, 90},
	} {
		t.Run(string(c.device), func(t *testing.T) {
			t.Parallel()
			agents := heldOutAgents(t, c.files)
			e := newEnricher(t, "")
			var named, counted float64
			for _, agent := range agents {
				if _, device := e.Platform(agent); device == c.device {
					named++
				}
				if e.Enrich(clicks.Visit{Agent: agent}).Device == c.device {
					counted++
				}
			}
			named *= 100 / float64(len(agents))
			counted *= 100 / float64(len(agents))
			t.Logf("of %d agents, %.1f%% are named rightly, and %.1f%% counted so", len(agents), named, counted)
			if len(agents) == 0 || named < c.named || counted < c.counted {
				t.Errorf("want at least %.0f%% and %.0f%%", c.named, c.counted)
			}
		})
	}
}
