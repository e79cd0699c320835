package console

import (
	"context"
	"time"
)

type route struct {
	method, path string
	serve        func(context.Context, *request) (reply, error)
	// public means that nobody need be signed in.
	public bool
	// takesKey means that its form holds an API key and records nothing. The route alone
	// must answer its failures, since an error page gives back what was typed.
	takesKey bool
	// upload means that it reads its own body, once it knows who sent it.
	upload  bool
	timeout time.Duration
}

// routes has each form posted to the page that it is on, so that a refused one can be shown again in place.
func (s *server) routes() []route {
	return []route{
		{method: "GET", path: "", serve: home},
		{method: "GET", path: "/", serve: home},
		{method: "GET", path: "/sign-in", serve: showSignIn, public: true},
		{method: "POST", path: "/sign-in", serve: s.signIn, public: true, takesKey: true},
		{method: "POST", path: "/sign-out", serve: s.signOut, public: true},
		{method: "GET", path: "/settings", serve: showSettings},
		{method: "POST", path: "/settings", serve: s.changeSettings},
		{method: "GET", path: "/report", serve: showReportForm, public: true},
		{method: "POST", path: "/report", serve: s.fileReport, public: true},

		{method: "GET", path: "/links", serve: s.showLinks},
		{method: "POST", path: "/links", serve: submit(s.showLinks, s.createLink)},
		{method: "GET", path: "/links/{code}", serve: s.showLink},
		{method: "POST", path: "/links/{code}", serve: submit(s.showLink, s.changeLink)},
		{method: "GET", path: "/links/{code}/qr.svg", serve: s.qrCode(qrSVG)},
		{method: "GET", path: "/links/{code}/qr.png", serve: s.qrCode(qrPNG)},
		{method: "GET", path: "/links/{code}/past", serve: s.showPast},
		{method: "GET", path: "/links/{code}/evidence", serve: s.downloadEvidence},
		{method: "GET", path: "/stats", serve: s.showStats},
		{method: "GET", path: "/import", serve: showImport},
		{method: "POST", path: "/import", serve: s.importFile, upload: true, timeout: importTimeout},

		{method: "GET", path: "/reports", serve: s.showReports},
		{method: "POST", path: "/reports", serve: submit(s.showReports, s.decideReportBatch)},
		{method: "GET", path: "/reports/{code}", serve: s.showReportCase},
		{method: "POST", path: "/reports/{code}", serve: submit(s.showReportCase, s.decideReportCase)},
		{method: "GET", path: "/appeals", serve: s.showAppeals},
		{method: "POST", path: "/appeals", serve: submit(s.showAppeals, s.decideAppealBatch)},
		{method: "GET", path: "/appeals/{id}", serve: s.showAppealCase},
		{method: "POST", path: "/appeals/{id}", serve: submit(s.showAppealCase, s.decideAppealCase)},
		{method: "GET", path: "/sweeps", serve: s.showSweeps},
		{method: "POST", path: "/sweeps", serve: submit(s.showSweeps, s.startSweep)},
		{method: "GET", path: "/sweeps/{id}", serve: s.showSweep},
		{method: "POST", path: "/sweeps/{id}", serve: submit(s.showSweep, s.undoSweep)},
		{method: "GET", path: "/rules", serve: s.showRules},
		{method: "POST", path: "/rules", serve: submit(s.showRules, s.changeRules)},

		{method: "GET", path: "/audit", serve: s.showLog},
		{method: "GET", path: "/audit/replay", serve: s.findPast},

		{method: "GET", path: "/accounts", serve: s.showAccounts},
		{method: "POST", path: "/accounts", serve: submit(s.showAccounts, s.createAccount)},
		{method: "GET", path: "/accounts/{id}", serve: s.showAccount},
		{method: "POST", path: "/accounts/{id}", serve: submit(s.showAccount, s.changeAccount)},
		{method: "GET", path: "/status", serve: s.showStatus},
	}
}

// submit runs a form's action. If that fails or has no reply of its own, it shows the form's page again, with what was
// typed.
func submit(show, act func(context.Context, *request) (reply, error)) func(context.Context, *request) (reply, error) {
	return func(ctx context.Context, r *request) (reply, error) {
		answer, err := act(ctx, r)
		if err != nil || answer == nil {
			r.form.fail(err)
			return show(ctx, r)
		}
		return answer, nil
	}
}
