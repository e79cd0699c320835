package console

import (
	"context"
	"net/http"
	"time"

	"linkledger/domain"
	"linkledger/handlers/admission"
	"linkledger/handlers/internal/params"
)

// A handler serves one route.
type handler func(context.Context, *request) (reply, error)

type route struct {
	method, path string
	serve        handler
	// public means that nobody need be signed in.
	public bool
	// takesKey means that its form holds an API key and records nothing. The route alone
	// must answer its failures, since an error page gives back what was typed.
	takesKey bool
	// lane is where it waits for its turn. An upload reads its own body, once it knows who sent it.
	lane    admission.Lane
	timeout time.Duration
}

// name is what logs and metrics call the route.
func (r route) name() string { return r.method + " /console" + r.path }

// admissionLane puts pages with the lists, since most show one.
func (r route) admissionLane() admission.Lane {
	if r.method == http.MethodGet && r.lane == admission.Ordinary {
		return admission.Lists
	}
	return r.lane
}

// routes has each form posted to the page that it is on, so that a refused one can be shown again in place.
func (s *server) routes() []route {
	const takedown = admission.Takedowns
	return []route{
		{method: "GET", path: "", serve: home},
		{method: "GET", path: "/", serve: home},
		{method: "GET", path: "/sign-in", serve: s.showSignIn, public: true},
		{method: "POST", path: "/sign-in", serve: s.signIn, public: true, takesKey: true},
		{method: "GET", path: "/sign-on", serve: s.beginSignOn, public: true, lane: admission.SignOns},
		{method: "GET", path: SignOnReturnPath, serve: s.finishSignOn, public: true, lane: admission.SignOns},
		{method: "POST", path: "/sign-out", serve: s.signOut, public: true},
		{method: "GET", path: "/settings", serve: showSettings},
		{method: "POST", path: "/settings", serve: s.changeSettings},
		{method: "GET", path: suspensionPath, serve: s.showSuspension},
		{method: "GET", path: "/report", serve: s.showReportForm, public: true},
		{method: "POST", path: "/report", serve: s.fileReport, public: true},
		{method: "GET", path: shortenPath, serve: s.showShorten, public: true},
		{method: "POST", path: shortenPath, serve: submit(s.showShorten, s.shorten), public: true},
		{method: "GET", path: "/receipts/{token}", serve: s.showReceipt, public: true},

		{method: "GET", path: "/links", serve: s.showLinks},
		{method: "POST", path: "/links", serve: submit(s.showLinks, s.postLinks)},
		{method: "GET", path: "/tags", serve: s.showTags},
		{method: "GET", path: "/links/{code}", serve: withCode(s.showLink)},
		{
			method: "POST", path: "/links/{code}", lane: takedown,
			serve: submit(withCode(s.showLink), withCode(s.changeLink)),
		},
		{method: "GET", path: "/links/{code}/qr.svg", serve: withCode(s.showQRCodeSVG)},
		{method: "GET", path: "/links/{code}/qr.png", serve: withCode(s.showQRCodePNG)},
		{method: "GET", path: "/links/{code}/past", serve: withCode(s.showPast)},
		{method: "GET", path: "/links/{code}/evidence", serve: withCode(s.downloadEvidence), lane: admission.Large},
		{method: "GET", path: "/notices", serve: s.showNotices},
		{method: "GET", path: "/stats", serve: s.showStats},
		{method: "GET", path: "/stats.csv", serve: s.downloadStats},
		{method: "GET", path: "/clicks.csv", serve: s.downloadClicks, lane: admission.Large, timeout: downloadTimeout},
		{method: "GET", path: "/import", serve: showImport},
		{method: "POST", path: "/import", serve: s.importFile, lane: admission.Uploads, timeout: importTimeout},

		{method: "GET", path: "/teams", serve: s.showTeams},
		{method: "POST", path: "/teams", serve: submit(s.showTeams, s.createTeam)},
		{method: "GET", path: "/teams/{id}", serve: withTeam(s.showTeam)},
		{
			method: "POST", path: "/teams/{id}", lane: takedown,
			serve: submit(withTeam(s.showTeam), withTeam(s.changeTeam)),
		},

		{method: "GET", path: webhooksPath, serve: s.showWebhooks},
		{method: "POST", path: webhooksPath, serve: submit(s.showWebhooks, s.changeWebhooks)},
		{method: "GET", path: "/webhooks/{id}", serve: withWebhook(s.showWebhook)},
		{
			method: "POST", path: "/webhooks/{id}",
			serve: submit(withWebhook(s.showWebhook), withWebhook(s.changeWebhook)),
		},
		{
			method: "POST", path: "/webhooks/{id}/test", lane: admission.WebhookTests,
			serve: submit(withWebhook(s.showWebhook), withWebhook(s.testWebhook)),
		},

		{method: "GET", path: "/reports", serve: s.showReports},
		{
			method: "POST", path: "/reports", lane: takedown,
			serve: submit(s.showReports, s.decideBatch(s.decideReports)),
		},
		{method: "GET", path: "/reports/{code}", serve: withCode(s.showReportCase)},
		{
			method: "POST", path: "/reports/{code}", lane: takedown,
			serve: submit(withCode(s.showReportCase), withCode(s.decideReportCase)),
		},
		{method: "GET", path: "/appeals", serve: s.showAppeals},
		{method: "POST", path: "/appeals", serve: submit(s.showAppeals, s.decideBatch(s.decideAppeal))},
		{method: "GET", path: "/appeals/{id}", serve: s.showAppealCase},
		{method: "POST", path: "/appeals/{id}", serve: submit(s.showAppealCase, s.decideAppealCase)},
		{method: "GET", path: "/sweeps", serve: s.showSweeps},
		{method: "POST", path: "/sweeps", serve: submit(s.showSweeps, s.startSweep), lane: takedown},
		{method: "GET", path: "/sweeps/{id}", serve: withSweep(s.showSweep)},
		{method: "POST", path: "/sweeps/{id}", serve: submit(withSweep(s.showSweep), withSweep(s.undoSweep))},
		{method: "GET", path: "/rules", serve: s.showRules},
		{method: "POST", path: "/rules", serve: submit(s.showRules, s.changeRules), lane: takedown},
		{method: "GET", path: holdsPath, serve: s.showHolds},
		{method: "POST", path: holdsPath, serve: submit(s.showHolds, s.changeListedHold), lane: takedown},
		{method: "GET", path: "/transparency", serve: s.showTransparency},
		{method: "GET", path: "/transparency.csv", serve: s.downloadTransparency},

		{
			method: "GET", path: "/links/{code}/erasure", lane: admission.Large, timeout: erasureTimeout,
			serve: withCode(s.showLinkErasure),
		},
		{
			method: "POST", path: "/links/{code}/erasure", lane: admission.Large, timeout: erasureTimeout,
			serve: submit(withCode(s.showLinkErasure), withCode(s.eraseLink)),
		},
		{method: "GET", path: "/reports/{id}/erasure", serve: withReport(s.showReportErasure)},
		{
			method: "POST", path: "/reports/{id}/erasure",
			serve: submit(withReport(s.showReportErasure), withReport(s.eraseReport)),
		},

		{method: "GET", path: "/audit", serve: s.showLog},
		{method: "GET", path: "/audit/replay", serve: s.findPast},

		{method: "GET", path: "/accounts", serve: s.showAccounts},
		{method: "POST", path: "/accounts", serve: submit(s.showAccounts, s.createAccount)},
		{method: "GET", path: "/accounts/{id}", serve: withAccount(s.showAccount)},
		{
			method: "POST", path: "/accounts/{id}", lane: takedown,
			serve: submit(withAccount(s.showAccount), withAccount(s.changeAccount)),
		},
		{method: "GET", path: shortDomainsPath, serve: s.showShortDomains},
		{method: "POST", path: shortDomainsPath, serve: submit(s.showShortDomains, s.addShortDomain)},
		{method: "GET", path: "/short-domains/{name}", serve: withShortDomain(s.showShortDomain)},
		{
			method: "POST", path: "/short-domains/{name}",
			serve: submit(withShortDomain(s.showShortDomain), withShortDomain(s.editShortDomain)),
		},
		{method: "GET", path: "/status", serve: s.showStatus},
	}
}

// submit runs a form's action. If that fails or has no reply of its own, it shows the form's page again, with what was
// typed.
func submit(show, act handler) handler {
	return func(ctx context.Context, r *request) (reply, error) {
		answer, err := act(ctx, r)
		if err != nil || answer == nil {
			r.form.fail(err)
			return show(ctx, r)
		}
		return answer, nil
	}
}

// An idHandler serves a route whose path names a link, a report, a sweep, a team, an account or a short domain.
type idHandler[ID ~string] func(context.Context, *request, ID) (reply, error)

// withID reads the ID in a route's path, and passes it on.
func withID[ID ~string](read func(*http.Request) (ID, error), serve idHandler[ID]) handler {
	return func(ctx context.Context, r *request) (reply, error) {
		id, err := read(r.Request)
		if err != nil {
			return nil, err
		}
		return serve(ctx, r, id)
	}
}

func withCode(serve idHandler[domain.Code]) handler { return withID(params.Code, serve) }

func withReport(serve idHandler[domain.ReportID]) handler { return withID(params.Report, serve) }

func withSweep(serve idHandler[domain.SweepID]) handler { return withID(params.Sweep, serve) }

func withAccount(serve idHandler[domain.AccountID]) handler { return withID(params.Account, serve) }

func withShortDomain(serve idHandler[domain.ShortDomainName]) handler {
	return func(ctx context.Context, r *request) (reply, error) {
		return serve(ctx, r, params.ShortDomain(r.Request))
	}
}

func withTeam(serve idHandler[domain.TeamID]) handler { return withID(params.Team, serve) }
