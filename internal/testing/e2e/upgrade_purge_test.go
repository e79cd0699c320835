package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// In each of these the release purged a link, and left its title and tags in every read model.
var installationsWithAPurge = []installation{{name: "sqlite-purged"}, {name: "stack-purged", fullStack: true}}

const purgedTitle, purgedTag, sparedTag = "zqpurgedtitleqz", "zqpurgedtagqz", "zqsparedtagqz"

// TestRecordAPurge is like TestRecordARelease.
func TestRecordAPurge(t *testing.T) {
	if *releaseBinary == "" {
		t.Skip("it writes test data, and only when given -release")
	}
	binary, watchedBinary = *releaseBinary, *releaseBinary
	for _, old := range installationsWithAPurge {
		t.Run(old.name, func(t *testing.T) {
			u := newEmptyUpgrade(t, old, old.fullStack)
			noError(t, os.RemoveAll(u.file("")))
			noError(t, os.MkdirAll(u.file(""), 0o755))
			u.start()
			u.admin.key = strings.TrimSpace(readFile(t, filepath.Join(u.dataDir(), "admin-key")))
			u.admin.create(object{"url": lunch, "alias": "purged", "title": purgedTitle, "tags": []string{purgedTag}})
			u.admin.create(object{"url": lunch, "alias": "spared", "tags": []string{sparedTag}})
			u.admin.ok("POST /links/purged/purge", nil)
			u.awaitEveryProjection()
			u.stop()
			u.recordStores()
			answers, err := json.Marshal(object{"AdminKey": u.admin.key})
			noError(t, err)
			u.record("answers.json", string(answers)+"\n")
		})
	}
}

func TestALinkThatTheLastReleasePurgedLosesItsTitleAndTags(t *testing.T) {
	t.Parallel()
	labels := markers{purgedTitle, purgedTag}
	for _, old := range installationsWithAPurge {
		t.Run(old.name, func(t *testing.T) {
			u := newUpgrade(t, old, old.fullStack)
			u.unpackDataFolder("linkledger-data")
			before := filesUnder(t, u.dataDir())
			if old.fullStack {
				u.loadServers()
				before = tablesOf(t, u.dashboard)
				contains(t, u.clickhouse.Query("SELECT * FROM links"), labels...)
			}
			before.expectAll(t, theDashboard, labels)

			u.start()
			u.awaitEveryProjection()
			answers := u.admin.answers("admin", []subject{{code: "purged", owner: "admin", at: time.Now()}})
			answers.expectAll(t, "API /tags", markers{sparedTag})
			answers.expectAll(t, "API /links?status=purged", markers{`"code":"purged"`})
			answers.except(answersFromTheLog...).expectNone(t, labels)
			for _, query := range []string{"q=" + purgedTitle, "tag=" + purgedTag} {
				if found := u.admin.links("status=purged&" + query); len(found) > 0 {
					t.Errorf("%s finds %v", query, found)
				}
			}
			if old.fullStack {
				views := u.clickhouse.Query("SELECT * FROM links") + u.clickhouse.Query("SELECT * FROM link_versions")
				contains(t, views, sparedTag)
				lacks(t, views, labels...)
			}
			u.reconcile(0, nil)
		})
	}
}
