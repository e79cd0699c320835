package e2e

import "linkledger/internal/testing/testlog"

// expectTheReleasesFigures checks the figures of what upgrade.moderate did. The release had no categories.
func (u *upgrade) expectTheReleasesFigures() {
	u.t.Helper()
	contains(u.t, u.admin.current("/transparency").text,
		`"reports":{"filed":3,"blocked":1,"dismissed":0,"open":2,`, `"other":3`,
		`"blocks":{"total":4,"automatic":0,"manual":4,`, `"report":1,"reviewer":2,`, `"sweep":1}`,
		`"byGround":{"law":1,"policy":3},"lifted":1}`,
		`"appeals":{"filed":1,"upheld":0,"rejected":0,"closed":0,"open":1,`,
	)
	if u.stack == nil {
		return
	}
	// The release's projection had passed these by, so the first worker must go back for them.
	for query, want := range map[string]string{
		"SELECT count(), countIf(outcome = 'open') FROM reports":                    "3\t2",
		"SELECT count() FROM reports JOIN blocks USING (code, block_id)":            "1",
		"SELECT count(), countIf(ground = 'law'), count(lifted_at) FROM blocks":     "4\t1\t1",
		"SELECT outcome FROM appeals":                                               "open",
		"SELECT count() FROM links WHERE owner NOT IN (SELECT owner FROM accounts)": "0",
	} {
		testlog.Eventually(u.t, query+" gives "+want, func() bool {
			// The view accounts is the last to be made.
			return u.clickhouse.Query("EXISTS accounts") == "1" && u.clickhouse.Query(query) == want
		})
	}
}
