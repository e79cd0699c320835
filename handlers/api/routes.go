package api

import "context"

type route struct {
	method, path string
	serve        func(context.Context, request) (response, error)
	// parameters are the query parameters that it takes.
	parameters []string
	// public means that it takes no key.
	public bool
	// A bulk route takes a large body and a long time. A takedown has turns of its own.
	bulk, takedown bool
	// createsLinks means that each link has an idempotency key of its own, which the route hands to the command.
	createsLinks bool
	// repeat answers in place of serve when the request has succeeded before. Only
	// a route that also acts outside the log needs one: commands repeat nothing.
	repeat func(context.Context, request) (response, error)
}

func (s *server) routes() []route {
	paging, period, reason := []string{"limit", "cursor"}, []string{"from", "to", "tz"}, []string{"reason"}
	return []route{
		{method: "POST", path: "/links", serve: s.createLink, createsLinks: true},
		{method: "POST", path: "/bulk/links", serve: s.createLinks, bulk: true, createsLinks: true},
		{method: "POST", path: "/bulk/imports", serve: s.importLinks, bulk: true},
		{method: "GET", path: "/quota", serve: s.getQuota},
		// It comes before a block that names a short URL, so it must not wait behind ordinary requests.
		{method: "GET", path: "/resolve", serve: s.resolveShortURL, parameters: []string{"link"}, takedown: true},
		{
			method:     "GET",
			path:       "/links",
			serve:      s.listLinks,
			parameters: append(paging, "status", "tag", "q", "owner", "domain"),
		},
		{method: "GET", path: "/links/{code}", serve: s.getLink, parameters: []string{"at"}},
		{method: "GET", path: "/links/{code}/history", serve: s.getHistory, parameters: paging},
		{method: "GET", path: "/links/{code}/stats", serve: s.getLinkStats, parameters: period},
		{method: "GET", path: "/stats", serve: s.getAccountStats, parameters: append(period, "owner")},
		{method: "PATCH", path: "/links/{code}", serve: s.editLink},
		{method: "DELETE", path: "/links/{code}", serve: s.simpleChange(s.Commands.Delete), parameters: reason},
		{method: "POST", path: "/links/{code}/disable", serve: s.simpleChange(s.Commands.Disable)},
		{method: "POST", path: "/links/{code}/enable", serve: s.simpleChange(s.Commands.Enable)},
		{method: "POST", path: "/links/{code}/restore", serve: s.simpleChange(s.Commands.Restore)},
		{method: "POST", path: "/links/{code}/purge", serve: s.simpleChange(s.Commands.Purge)},
		{method: "POST", path: "/links/{code}/block", serve: s.blockLink, takedown: true},
		{method: "POST", path: "/links/{code}/unblock", serve: s.unblockLink},
		{method: "POST", path: "/accounts", serve: s.createAccount},
		{method: "GET", path: "/accounts", serve: s.listAccounts, parameters: paging},
		{method: "GET", path: "/accounts/{id}", serve: s.getAccount},
		{method: "PATCH", path: "/accounts/{id}", serve: s.editAccount},
		{method: "POST", path: "/accounts/{id}/keys", serve: s.addKey},
		{method: "DELETE", path: "/accounts/{id}/keys/{keyId}", serve: s.revokeKey, parameters: reason},
		{method: "POST", path: "/accounts/{id}/suspend", serve: judgeAccount(s.Commands.Suspend), takedown: true},
		{method: "POST", path: "/accounts/{id}/reinstate", serve: judgeAccount(s.Commands.Reinstate)},
		{method: "GET", path: "/links/{code}/evidence", serve: s.getEvidence},
		{
			method:     "GET",
			path:       "/audit/events",
			serve:      s.searchLog,
			parameters: append(paging, "actor", "type", "link", "from", "to"),
		},
		{method: "GET", path: "/audit/log", serve: s.exportLog, parameters: paging},
		{method: "GET", path: "/audit/checkpoint", serve: s.getCheckpoint},
		{method: "GET", path: "/audit/key", serve: s.getPublicKey},
		{method: "GET", path: "/audit/keys", serve: s.listSigningKeys, parameters: paging},
		{method: "POST", path: "/audit/change-key", serve: s.changeSigningKey},
		{method: "POST", path: "/audit/acknowledge", serve: s.acknowledgeBreak, repeat: s.getCheckpoint},
		{method: "POST", path: "/reports", serve: s.fileReport, public: true},
		{method: "GET", path: "/reports", serve: s.listReports, parameters: append(paging, "status")},
		{method: "POST", path: "/reports/{id}/decision", serve: s.decideReport, takedown: true},
		{method: "DELETE", path: "/reports/{id}/contact", serve: s.eraseContact, parameters: reason},
		{method: "POST", path: "/links/{code}/appeals", serve: s.fileAppeal},
		{
			method:     "GET",
			path:       "/appeals",
			serve:      s.listAppeals,
			parameters: append(paging, "status", "owner", "domain", "sweep"),
		},
		{method: "GET", path: "/appeals/{id}", serve: s.getAppeal},
		{method: "POST", path: "/appeals/{id}/decision", serve: s.decideAppeal},
		{method: "POST", path: "/sweeps", serve: s.startSweep, takedown: true},
		{method: "GET", path: "/sweeps", serve: s.listSweeps, parameters: paging},
		{method: "GET", path: "/sweeps/{id}", serve: s.getSweep},
		{method: "POST", path: "/sweeps/{id}/undo", serve: s.undoSweep},
		{method: "POST", path: "/rules", serve: s.addRule, takedown: true},
		{method: "GET", path: "/rules", serve: s.listRules, parameters: paging},
		{method: "DELETE", path: "/rules/{id}", serve: s.removeRule, parameters: reason},
		{method: "POST", path: "/webhooks", serve: s.addWebhook},
		{method: "GET", path: "/webhooks", serve: s.listWebhooks, parameters: paging},
		{method: "POST", path: "/webhooks/resume", serve: s.resumeDeliveries},
		{method: "DELETE", path: "/webhooks/{id}", serve: s.removeWebhook, parameters: reason},
	}
}
