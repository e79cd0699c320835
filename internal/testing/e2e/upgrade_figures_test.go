package e2e

// expectTheReleasesFigures checks the figures of what upgrade.moderate did. The release had no categories.
func (u *upgrade) expectTheReleasesFigures() {
	u.t.Helper()
	contains(u.t, u.admin.current("/transparency").text,
		`"reports":{"filed":3,"blocked":1,"dismissed":0,"open":2,`, `"other":3`,
		`"blocks":{"total":4,"automatic":0,"manual":4,`, `"report":1,"reviewer":2,`, `"sweep":1}`,
		`"byGround":{"law":1,"policy":3},"lifted":1}`,
		`"appeals":{"filed":1,"upheld":0,"rejected":0,"closed":0,"open":1,`,
	)
}
