package api

import (
	"context"

	"linkledger/handlers/admission"
)

// A handler turns a request into a call of a command or a query, and its result into a response.
type handler func(context.Context, request) (response, error)

type route struct {
	method string
	// path follows /api/v1.
	path    string
	handler handler
	// parameters are the query parameters that it takes.
	parameters []string
	// public means that it takes no key.
	public bool
	// anonymous means that its key is optional where anonymous links are allowed.
	anonymous bool
	// bulk means that it may take a large body.
	bulk bool
	// lane is where it waits for its turn. A bulk route is always in the large lane, and a list in that of lists.
	lane admission.Lane
	// createsLinks means that each link has an idempotency key of its own, which the handler gives to the command.
	createsLinks bool
	// repeat answers in place of handler when the request has succeeded before. Only
	// a route that also acts outside the log needs one: commands repeat nothing.
	repeat handler
}

// name is what logs and metrics call the route.
func (r route) name() string { return r.method + " " + r.path }

// paged gives the parameters of a list with these filters.
func paged(filters ...string) []string { return append([]string{"limit", "cursor"}, filters...) }

func (s *server) routes() []route {
	const takedown = admission.Takedowns
	reason := []string{"reason"}
	return []route{
		// create.go, anonymous.go and import.go
		{method: "POST", path: "/links", handler: withBody(s.createLink), createsLinks: true, anonymous: true},
		{method: "GET", path: "/challenge", handler: s.getChallenge, public: true},
		{method: "POST", path: "/bulk/links", handler: withBody(s.createLinks), bulk: true, createsLinks: true},
		{method: "POST", path: "/bulk/imports", handler: withBody(s.importLinks), bulk: true},

		// links.go
		{method: "GET", path: "/links", handler: withPaging(s.listLinks),
			parameters: paged("status", "tag", "q", "owner", "domain", "shortDomain",
				"everLedTo", "everOwnedBy", "at", "externalId", "sort")},
		{method: "GET", path: "/tags", handler: withPaging(s.listTags), parameters: paged("owner")},
		{method: "GET", path: "/links/{code}", handler: s.getLink,
			parameters: []string{"at", "os", "device", "country", "language"}},
		// A client calls this before it blocks a link by its short URL, so it is part of a takedown.
		{method: "GET", path: "/resolve", handler: s.resolveShortURL, parameters: []string{"link"}, lane: takedown},

		// changes.go and qr.go
		{method: "GET", path: "/changes", handler: withPaging(s.listChanges),
			parameters: []string{"after", "limit", "owner"}},
		{method: "GET", path: "/links/{code}/qr", handler: s.getQRCode, parameters: []string{"format", "size"},
			lane: admission.Lists},

		// change.go
		{method: "PATCH", path: "/bulk/links", handler: withBody(s.editLinks), bulk: true},
		{method: "PATCH", path: "/links/{code}", handler: withBody(s.editLink)},
		{method: "DELETE", path: "/links/{code}", handler: s.changeLink(s.Commands.Delete), parameters: reason},
		{method: "POST", path: "/links/{code}/disable", handler: s.changeLink(s.Commands.Disable)},
		{method: "POST", path: "/links/{code}/enable", handler: s.changeLink(s.Commands.Enable)},
		{method: "POST", path: "/links/{code}/restore", handler: s.changeLink(s.Commands.Restore)},
		{method: "POST", path: "/links/{code}/purge", handler: s.changeLink(s.Commands.Purge)},
		{method: "POST", path: "/links/{code}/transfer", handler: withBody(s.transferLink)},
		{method: "POST", path: "/links/{code}/block", handler: withBody(s.blockLink), lane: takedown},
		{method: "POST", path: "/links/{code}/unblock", handler: withBody(s.unblockLink)},

		// short_domains.go
		{method: "POST", path: "/short-domains", handler: withBody(s.addShortDomain)},
		{method: "GET", path: "/short-domains", handler: withPaging(s.listShortDomains), parameters: paged()},
		{method: "GET", path: "/short-domains/{name}", handler: s.getShortDomain},
		{method: "PATCH", path: "/short-domains/{name}", handler: withBody(s.editShortDomain)},

		// stats.go
		{method: "GET", path: "/links/{code}/stats", handler: s.getLinkStats, lane: admission.Lists,
			parameters: pickingClicks("interval")},
		{method: "GET", path: "/stats", handler: s.getAccountStats, lane: admission.Lists,
			parameters: pickingClicks("interval", "owner")},
		{method: "GET", path: "/clicks", handler: s.getClicks, lane: admission.Large,
			parameters: pickingClicks("link", "owner")},

		// history.go
		{method: "GET", path: "/links/{code}/history", handler: s.getHistory, parameters: paged()},
		{method: "GET", path: "/audit/events", handler: withPaging(s.searchLog),
			parameters: paged("actor", "type", "link", "account", "from", "to")},

		// accounts.go
		{method: "POST", path: "/accounts", handler: withBody(s.createAccount)},
		{method: "GET", path: "/accounts", handler: withPaging(s.listAccounts), parameters: paged("q")},
		{method: "GET", path: "/accounts/{id}", handler: s.getAccount},
		{method: "PATCH", path: "/accounts/{id}", handler: changeAccount(s, s.Commands.EditAccount)},
		{method: "POST", path: "/accounts/{id}/keys", handler: withBody(s.addKey)},
		{method: "DELETE", path: "/accounts/{id}/keys/{keyId}", handler: withReason(s.revokeKey), parameters: reason,
			lane: takedown},
		{method: "POST", path: "/accounts/{id}/suspend", handler: s.changeStanding(s.Commands.Suspend), lane: takedown},
		{method: "POST", path: "/accounts/{id}/reinstate", handler: s.changeStanding(s.Commands.Reinstate)},
		{method: "POST", path: "/accounts/{id}/deactivate", handler: changeAccount(s, s.Commands.Deactivate),
			lane: takedown},
		{method: "POST", path: "/accounts/{id}/reactivate", handler: s.changeStanding(s.Commands.Reactivate)},
		{method: "POST", path: "/accounts/{id}/transfer", handler: changeAccount(s, s.Commands.TransferAccount)},
		{method: "GET", path: "/quota", handler: s.getQuota},
		// A client calls this before it suspends or sweeps an account by its name.
		{method: "GET", path: "/owners", handler: s.findOwner, parameters: []string{"name", "kind"}, lane: takedown},

		// teams.go
		{method: "POST", path: "/teams", handler: withBody(s.createTeam)},
		{method: "GET", path: "/teams", handler: withPaging(s.listTeams), parameters: paged()},
		{method: "GET", path: "/teams/{id}", handler: s.getTeam},
		{method: "PATCH", path: "/teams/{id}", handler: withBody(s.renameTeam)},
		{method: "GET", path: "/teams/{id}/members", handler: withPaging(s.listMembers), parameters: paged()},
		{method: "PUT", path: "/teams/{id}/members/{accountId}", handler: withBody(s.setMember)},
		{method: "DELETE", path: "/teams/{id}/members/{accountId}", handler: withReason(s.removeMember),
			parameters: reason, lane: takedown},

		// audit.go
		{method: "GET", path: "/links/{code}/evidence", handler: s.getEvidence, lane: admission.Large},
		{method: "GET", path: "/audit/log", handler: withPaging(s.exportLog), parameters: paged()},
		{method: "GET", path: "/audit/checkpoint", handler: s.getCheckpoint, lane: admission.PublicAudit},
		{method: "GET", path: "/audit/consistency", handler: s.getConsistency, lane: admission.PublicAudit,
			parameters: []string{"from", "to"}},
		{method: "GET", path: "/audit/restarts", handler: s.listRestarts, lane: admission.PublicAudit,
			parameters: []string{"size"}},
		{method: "POST", path: "/audit/acknowledge", handler: withReason(s.acknowledgeBreak), repeat: s.getCheckpoint},
		{method: "GET", path: "/audit/key", handler: s.getPublicKey, lane: admission.PublicAudit},
		{method: "GET", path: "/audit/keys", handler: withPaging(s.listSigningKeys), parameters: paged()},
		{method: "POST", path: "/audit/change-key", handler: withBody(s.changeSigningKey)},

		// reports.go
		{method: "POST", path: "/reports", handler: s.fileReport, public: true},
		{method: "GET", path: "/reports", handler: withPaging(s.listReports), parameters: paged("status")},
		{method: "GET", path: "/links/{code}/reports", handler: withPaging(s.listLinkReports),
			parameters: paged("status")},
		// A client calls this before it decides a report.
		{method: "GET", path: "/reports/{id}", handler: s.getReport, lane: takedown},
		{method: "POST", path: "/reports/{id}/decision", handler: withBody(s.decideReport), lane: takedown},
		{method: "DELETE", path: "/reports/{id}/contact", handler: withReason(s.eraseContact), parameters: reason},

		// holds.go
		{method: "POST", path: "/links/{code}/hold", handler: s.changeLink(s.Commands.HoldLink), lane: takedown},
		{method: "POST", path: "/links/{code}/release", handler: withBody(s.releaseLink)},
		{method: "POST", path: "/accounts/{id}/hold", handler: s.changeStanding(s.Commands.HoldAccount),
			lane: takedown},
		{method: "POST", path: "/accounts/{id}/release", handler: changeAccount(s, s.releaseAccount)},
		{method: "GET", path: "/holds", handler: withPaging(s.listHolds), parameters: paged()},

		// erasure.go
		{method: "GET", path: "/links/{code}/erasure", handler: s.previewLinkErasure, lane: admission.Large,
			parameters: []string{"keepCurrent"}},
		{method: "POST", path: "/links/{code}/erase", handler: withBody(s.eraseLink), lane: admission.Large},
		{method: "GET", path: "/reports/{id}/erasure", handler: s.previewReportErasure},
		{method: "POST", path: "/reports/{id}/erase", handler: withReason(s.eraseReport)},

		// notices.go
		{method: "GET", path: "/notices", handler: withPaging(s.listNotices), parameters: paged("owner")},

		// appeals.go
		{method: "POST", path: "/links/{code}/appeals", handler: withBody(s.fileAppeal)},
		{method: "GET", path: "/appeals", handler: withPaging(s.listAppeals),
			parameters: paged("status", "owner", "domain", "sweep")},
		{method: "GET", path: "/appeals/{id}", handler: s.getAppeal, lane: admission.Lists},
		{method: "POST", path: "/appeals/{id}/decision", handler: withBody(s.decideAppeal)},

		// sweeps.go
		{method: "POST", path: "/sweeps", handler: withBody(s.startSweep), lane: takedown},
		{method: "GET", path: "/sweeps", handler: withPaging(s.listSweeps), parameters: paged()},
		{method: "GET", path: "/sweeps/{id}", handler: s.getSweep},
		{method: "POST", path: "/sweeps/{id}/undo", handler: withReason(s.undoSweep)},

		// rules.go
		{method: "POST", path: "/rules", handler: withBody(s.addRule), lane: takedown},
		{method: "GET", path: "/rules", handler: withPaging(s.listRules), parameters: paged()},
		{method: "DELETE", path: "/rules/{id}", handler: withReason(s.removeRule), parameters: reason},

		// transparency.go
		{method: "GET", path: "/transparency", handler: s.getTransparency, lane: admission.Lists,
			parameters: []string{"from", "to", "tz", "format"}},

		// webhooks.go
		{method: "POST", path: "/webhooks", handler: withBody(s.addWebhook)},
		{method: "GET", path: "/webhooks", handler: withPaging(s.listWebhooks), parameters: paged("owner")},
		{method: "POST", path: "/webhooks/resume", handler: withReason(s.resumeDeliveries)},
		{method: "DELETE", path: "/webhooks/{id}", handler: withReason(s.removeWebhook), parameters: reason},
		{method: "GET", path: "/webhooks/{id}", handler: s.getWebhook},
		{method: "GET", path: "/webhooks/{id}/deliveries", handler: withPaging(s.listDeliveries), parameters: paged()},
		{method: "POST", path: "/webhooks/{id}/test", handler: withReason(s.testWebhook), lane: admission.WebhookTests},
		{method: "POST", path: "/webhooks/{id}/skip", handler: withBody(s.skipWebhookEvent)},
		{method: "POST", path: "/webhooks/{id}/replay", handler: withBody(s.replayWebhookEvents)},
		{method: "POST", path: "/webhooks/{id}/rotate", handler: withReason(s.rotateWebhookSecret)},
	}
}
