package queries_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/queries"
)

// The callers of the table. "owner" owns the links gone and plain. "insider" is an owner, a reviewer and an auditor,
// and owns the link own. "stranger" is an owner with no links.
const (
	everyone  = "admin analyst auditor insider owner reviewer stranger"
	reviewers = "admin auditor insider reviewer"
	auditors  = "admin auditor insider"
)

type read func(ctx context.Context, caller domain.Caller) (any, error)

// An access is one read, and what each caller gets. Callers that it does not name are refused for want of a role.
type access struct {
	// name begins with that of the method.
	name string
	read read
	// allowed get an answer. hidden are told that there is no such thing.
	allowed, hidden string
	// shown gives, for each marker that the answer can hold, the callers whose answer holds it.
	// Every other marker must be in nobody's answer.
	shown map[string]string
}

func TestWhoMayReadWhat(t *testing.T) {
	w := newWorld(t)
	for _, row := range w.accessTable() {
		for name := range strings.FieldsSeq(everyone) {
			t.Run(row.name+"/"+name, func(t *testing.T) {
				answer, err := row.read(t.Context(), w.callers[name])
				checkRefusal(t, row, name, err)
				// An answer is searched even when it comes with a refusal, in case a handler should ever use it.
				text := spellOut(t, answer)
				for marker, value := range w.markers {
					got, want := strings.Contains(text, value), names(row.shown[marker], name)
					if got != want {
						t.Errorf("the answer holds the %s: %t, want %t", marker, got, want)
					}
				}
			})
		}
	}
}

func (w *world) evidenceText(ctx context.Context, caller domain.Caller, code domain.Code) (string, error) {
	file, err := w.Evidence(ctx, caller, code)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = file.Write(ctx, &text, false)
	return text.String(), err
}

func TestEveryReadHasARow(t *testing.T) {
	table := new(world).accessTable()
	service := reflect.TypeFor[*queries.Service]()
	for i := range service.NumMethod() {
		method := service.Method(i).Name
		if !slices.ContainsFunc(table, func(row access) bool { return strings.Fields(row.name)[0] == method }) {
			t.Errorf("%s has no row in accessTable, which must say who may call it and what is withheld", method)
		}
	}
}

func names(list, name string) bool { return slices.Contains(strings.Fields(list), name) }

func checkRefusal(t *testing.T, row access, name string, err error) {
	t.Helper()
	if names(row.allowed, name) {
		if err != nil {
			t.Fatalf("refused: %v", err)
		}
		return
	}
	want := domain.Forbidden
	if names(row.hidden, name) {
		want = domain.NotFound
	}
	if refusal, refused := errors.AsType[*domain.Refusal](err); !refused || refusal.Kind != want {
		t.Fatalf("got %v, want a refusal of kind %d", err, want)
	}
}

func (w *world) accessTable() []access {
	return slices.Concat(
		w.linkRows(), w.statsRows(), w.accountRows(), w.teamRows(), w.noticeRows(), w.reviewRows(), w.auditRows(),
		w.clientRows(), w.erasureRows(),
	)
}

func (w *world) linkRows() []access {
	const readers = reviewers + " owner"
	own := map[string]string{"own URL": reviewers, "note": "admin auditor reviewer", "appeal": reviewers}
	purged := map[string]string{"purged URL": auditors}
	return []access{
		{
			name:    "Link",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Link(ctx, c, "plain") },
			allowed: readers, hidden: "stranger",
			shown: map[string]string{"plain URL": readers, "note": reviewers, "appeal": readers},
		},
		{
			name:    "Link of a reviewer's own",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Link(ctx, c, "own") },
			allowed: reviewers, hidden: "owner stranger",
			shown: own,
		},
		{
			name:   "Link that was never issued",
			read:   func(ctx context.Context, c domain.Caller) (any, error) { return w.Link(ctx, c, "none") },
			hidden: readers + " stranger",
		},
		{
			name:    "LinkAt",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.LinkAt(ctx, c, "own", w.end) },
			allowed: reviewers, hidden: "owner stranger",
			shown: own,
		},
		{
			name: "LinkAt a time before its purge",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.LinkAt(ctx, c, "gone", w.beforePurge)
			},
			allowed: readers, hidden: "stranger",
			shown: purged,
		},
		{
			name: "History",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.History(ctx, c, "own", firstPage)
			},
			allowed: reviewers, hidden: "owner stranger",
			shown: own,
		},
		{
			name: "HistoryBefore of a purged link",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.HistoryBefore(ctx, c, "gone", 100, 100)
			},
			allowed: readers, hidden: "stranger",
			shown: purged,
		},
		{
			name:    "Evidence",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.evidenceText(ctx, c, "own") },
			allowed: reviewers, hidden: "owner stranger",
			shown: own,
		},
		{
			name:    "Evidence of a purged link",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.evidenceText(ctx, c, "gone") },
			allowed: readers, hidden: "stranger",
			shown: purged,
		},
		{
			name: "Links",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Links(ctx, c, queries.LinkFilter{}, firstPage)
			},
			allowed: readers + " stranger",
			shown:   map[string]string{"plain URL": readers, "own URL": reviewers},
		},
		{
			name: "Links of one account",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Links(ctx, c, queries.LinkFilter{Owner: w.idOf("insider")}, firstPage)
			},
			allowed: readers + " stranger",
			shown:   map[string]string{"own URL": reviewers},
		},
		{
			name: "Links of one account before a purge",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Links(ctx, c, queries.LinkFilter{Owner: w.idOf("owner"), At: w.beforePurge}, firstPage)
			},
			allowed: auditors,
			shown:   purged,
		},
		{
			name: "Links of an auditor's own at a time",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Links(ctx, c, queries.LinkFilter{Owner: w.idOf("insider"), At: w.end}, firstPage)
			},
			allowed: auditors,
			shown:   map[string]string{"own URL": auditors, "note": "admin auditor", "appeal": auditors},
		},
		{
			name: "Links that ever led to a domain",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Links(ctx, c, queries.LinkFilter{EverLedTo: "example.org"}, firstPage)
			},
			allowed: auditors,
			shown:   map[string]string{"plain URL": auditors, "own URL": auditors},
		},
		{
			name: "ResolveShortURL",
			read: func(ctx context.Context, _ domain.Caller) (any, error) {
				return w.ResolveShortURL(ctx, "https://short.example/plain", "")
			},
			allowed: everyone,
		},
		{
			name:    "ShortURL",
			read:    func(context.Context, domain.Caller) (any, error) { return w.ShortURL("bolt~sale"), nil },
			allowed: everyone,
		},
		{
			name:    "ShortLabel",
			read:    func(context.Context, domain.Caller) (any, error) { return w.ShortLabel("bolt~sale"), nil },
			allowed: everyone,
		},
		{
			name: "ShortDomains",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.ShortDomains(ctx, c, firstPage)
			},
			allowed: everyone,
			shown:   map[string]string{"listed team": auditors},
		},
		{
			name:    "ShortDomain",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.ShortDomain(ctx, c, "bolt") },
			allowed: everyone,
			shown:   map[string]string{"listed team": auditors},
		},
		{
			name: "VisitsTaken",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				limited := domain.Link{Code: "plain", Owner: w.ownersAccount.ID.Owner(), ImportedVisits: 7}
				limited.MaxVisits = 10
				return w.VisitsTaken(ctx, c, limited)
			},
			allowed: everyone,
			shown:   map[string]string{"visit count": readers},
		},
		{
			name:    "Visit to a blocked link",
			read:    func(ctx context.Context, _ domain.Caller) (any, error) { return w.Visit(ctx, "plain") },
			allowed: everyone,
		},
	}
}

func (w *world) statsRows() []access {
	const analysts = auditors + " analyst"
	const counters = analysts + " owner"
	return []access{
		{
			name: "LinkStats",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.LinkStats(ctx, c, "plain", queries.StatsInput{})
			},
			allowed: counters, hidden: "stranger",
			shown: map[string]string{"referrer": counters},
		},
		{
			name: "AccountStats of all that the caller sees",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.AccountStats(ctx, c, "", queries.StatsInput{})
			},
			allowed: counters + " stranger",
			shown:   map[string]string{"referrer": counters},
		},
		{
			name: "AccountStats of one account",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.AccountStats(ctx, c, w.idOf("owner"), queries.StatsInput{})
			},
			allowed: counters,
			shown:   map[string]string{"referrer": counters},
		},
		{
			name: "LinkClicks",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				found, err := w.LinkClicks(ctx, c, "plain", queries.StatsInput{})
				return readSingles(ctx, found, err)
			},
			allowed: counters, hidden: "stranger",
			shown: map[string]string{"referrer": counters},
		},
		{
			name: "AccountClicks",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				found, err := w.AccountClicks(ctx, c, "", queries.StatsInput{})
				return readSingles(ctx, found, err)
			},
			allowed: counters + " stranger",
			shown:   map[string]string{"referrer": counters},
		},
		{
			name: "ClickTotals",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				link := domain.Link{Code: "plain", Owner: w.callers["owner"].Account.Owner()}
				return w.ClickTotals(ctx, c, listOf(link)), nil
			},
			allowed: everyone,
			shown:   map[string]string{"click total": counters},
		},
	}
}

func (w *world) accountRows() []access {
	return []access{
		{
			name: "Account",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Account(ctx, c, w.callers["owner"].Account)
			},
			allowed: auditors + " owner",
			shown:   map[string]string{"key label": auditors + " owner"},
		},
		{
			name: "Accounts",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Accounts(ctx, c, "", firstPage)
			},
			allowed: auditors,
			shown:   map[string]string{"key label": auditors},
		},
		{
			name: "ShowAccount",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.ShowAccount(ctx, c, w.ownersAccount), nil
			},
			allowed: everyone,
			shown:   map[string]string{"key label": auditors + " owner"},
		},
		{
			name:    "Allowance",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Allowance(ctx, c) },
			allowed: "admin insider owner stranger",
		},
		{
			name: "Webhooks",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Webhooks(ctx, c, "", firstPage)
			},
			allowed: "admin insider owner stranger",
			shown:   map[string]string{"webhook URL": "admin", "owner's webhook": "owner"},
		},
		{
			name:    "Webhook",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Webhook(ctx, c, w.webhook) },
			allowed: "admin owner",
			shown:   map[string]string{"owner's webhook": "admin owner"},
		},
		{
			name: "WebhookDeliveries",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.WebhookDeliveries(ctx, c, w.webhook, firstPage)
			},
			allowed: "admin owner",
		},
	}
}

func (w *world) reviewRows() []access {
	// The insider judges other people's links, but is shown no note or report on their own.
	const impartial = "admin auditor reviewer"
	ownCase := map[string]string{
		"own URL": reviewers, "appeal": reviewers,
		"note": impartial, "report": impartial, "report ID": impartial, "contact": "admin reviewer",
	}
	return []access{
		{
			name: "Reports",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Reports(ctx, c, "", firstPage)
			},
			allowed: reviewers,
			shown: map[string]string{
				"plain URL": reviewers, "note": reviewers, "appeal": reviewers, "report": reviewers,
				"contact": "admin insider reviewer", "own URL": impartial, "report ID": impartial,
			},
		},
		{
			name: "ReportsOn",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.ReportsOn(ctx, c, "own", queries.ReportPage{Paging: firstPage})
			},
			allowed: reviewers,
			shown: map[string]string{
				"own URL": impartial, "report": impartial, "report ID": impartial, "contact": "admin reviewer",
			},
		},
		{
			name:    "Report",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Report(ctx, c, w.reportOnOwn) },
			allowed: impartial, hidden: "insider",
			shown: map[string]string{
				"own URL": impartial, "report": impartial, "report ID": impartial, "contact": "admin reviewer",
			},
		},
		{
			name: "NextReportCase",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.NextReportCase(ctx, c, "", queries.QueuePlace{})
			},
			allowed: reviewers,
		},
		{
			name: "NextAppeal",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.NextAppeal(ctx, c, queries.QueuePlace{})
			},
			allowed: reviewers,
		},
		{
			name: "Case",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Case(ctx, c, "own", queries.ReportPage{})
			},
			allowed: reviewers,
			shown:   ownCase,
		},
		{
			name: "Appeal",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Appeal(ctx, c, "own.1")
			},
			allowed: reviewers, hidden: "owner stranger",
			shown: ownCase,
		},
		{
			name: "Appeals of one account",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Appeals(ctx, c, queries.AppealFilter{Owner: w.idOf("insider")}, firstPage)
			},
			allowed: reviewers + " owner stranger",
			shown:   ownCase,
		},
		{
			name: "Appeals",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Appeals(ctx, c, queries.AppealFilter{}, firstPage)
			},
			allowed: reviewers + " owner stranger",
			shown: map[string]string{
				"plain URL": reviewers + " owner", "appeal": reviewers + " owner", "own URL": reviewers,
				"note": reviewers, "report": reviewers, "contact": "admin insider reviewer", "report ID": impartial,
			},
		},
		{
			name:    "Sweeps",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Sweeps(ctx, c, firstPage) },
			allowed: reviewers,
		},
		{
			name:    "Sweep",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Sweep(ctx, c, w.sweep) },
			allowed: reviewers,
		},
		{
			name: "PreviewSweep",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.PreviewSweep(ctx, c, domain.SweepTarget{Domain: "example.org"}, 10)
			},
			allowed: reviewers,
			shown:   map[string]string{"plain URL": reviewers, "own URL": reviewers},
		},
		{
			name: "Transparency",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Transparency(ctx, c, queries.Period{})
			},
			allowed: reviewers + " analyst",
		},
		{
			name:    "Rules",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Rules(ctx, c, firstPage) },
			allowed: reviewers,
		},
	}
}

func (w *world) auditRows() []access {
	// An auditor who owns links is shown no note or report on those. The sweep covers none of them.
	// That a report was filed is public to every auditor, since no export could be verified without it.
	const impartial = "admin auditor"
	wholeLog := map[string]string{
		"plain URL": auditors, "own URL": auditors, "purged URL": auditors, "key label": auditors,
		"report ID": auditors, "key change": auditors,
		"note": auditors, "report": auditors, "appeal": auditors, "sweep note": auditors,
		"team's name": auditors,
	}
	return []access{
		{
			name: "SearchLog",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.SearchLog(ctx, c, queries.LogFilter{}, firstPage)
			},
			allowed: auditors,
			shown:   wholeLog,
		},
		{
			name: "SearchLog for an auditor's own link",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.SearchLog(ctx, c, queries.LogFilter{Link: "own"}, firstPage)
			},
			allowed: auditors,
			shown: map[string]string{
				"own URL": auditors, "appeal": auditors, "report ID": auditors, "note": impartial, "report": impartial,
			},
		},
		{
			name: "ExportLog",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.ExportLog(ctx, c, firstPage)
			},
			allowed: auditors,
			shown:   wholeLog,
		},
		{
			name:    "Checkpoint",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Checkpoint(ctx, c) },
			allowed: auditors,
		},
		{
			name:    "PublicKey",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.PublicKey(ctx, c) },
			allowed: everyone,
		},
		{
			name:    "Consistency",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Consistency(ctx, c, 1, 9) },
			allowed: everyone,
		},
		{
			name:    "Restarts",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Restarts(ctx, c, 9) },
			allowed: everyone,
		},
		{
			name:    "AuditIsPublic",
			read:    func(context.Context, domain.Caller) (any, error) { return w.AuditIsPublic(), nil },
			allowed: everyone,
		},
		{
			name: "SigningKeys",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.SigningKeys(ctx, c, firstPage)
			},
			allowed: everyone,
			shown:   map[string]string{"key change": auditors},
		},
		{
			name:    "Status",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Status(ctx, c) },
			allowed: auditors,
		},
	}
}
