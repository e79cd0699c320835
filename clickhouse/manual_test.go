package clickhouse

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

const manualPath = "../docs/clickhouse.md"

// findInFile gives every match of a pattern, with its groups.
func findInFile(t *testing.T, path, pattern string) [][]string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1)
}

// askAsAnalyst gives a statement's output as trimmed TSV, or else the server's error.
func askAsAnalyst(t *testing.T, server *services.ClickHouse, sql string) string {
	t.Helper()
	address := server.HTTP + "/?user=analyst&wait_end_of_query=1"
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader(sql))
	check(t, err)
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(t, err)
	return strings.TrimSpace(string(body))
}

func TestEveryViewIsDocumentedAndGranted(t *testing.T) {
	t.Parallel()
	_, server := start(t)
	views := strings.Fields(
		server.Query("SELECT name FROM system.tables WHERE database = 'default' AND engine = 'View' ORDER BY name"),
	)
	for _, path := range []string{manualPath, "../compose.yaml", "../scripts/chdb/config.xml"} {
		grants := findInFile(t, path, `GRANT SELECT ON default\.(\w+)`)
		granted := column(grants, func(grant *[]string) string { return (*grant)[1] })
		if slices.Sort(granted); !slices.Equal(granted, views) {
			t.Errorf("%s grants %v, want %v", path, granted, views)
		}
	}
	for _, view := range views {
		header := askAsAnalyst(t, server, "SELECT * FROM "+view+" LIMIT 0 FORMAT TSVWithNames")
		columns := "`" + strings.ReplaceAll(header, "\t", "`, `") + "`"
		row := "(?m)^\\| `" + view + "` \\|[^|]+\\| " + regexp.QuoteMeta(columns) + " \\|$"
		if len(findInFile(t, manualPath, row)) != 1 {
			t.Errorf("the manual does not say that %s has %s", view, columns)
		}
	}
	for _, forbidden := range []string{"TRUNCATE TABLE click_events", "SELECT * FROM owner_names"} {
		if got := askAsAnalyst(t, server, forbidden); !strings.Contains(got, "ACCESS_DENIED") {
			t.Errorf("%s gave the analyst %q", forbidden, got)
		}
	}
}

// visitTimes are those of addVisits. No two are in the same quarter, or on the same day of the week.
type visitTimes struct {
	rolledUp, earlier, recent time.Time
}

// addVisits stores every visit twice, and turns the oldest into daily totals.
func addVisits(t *testing.T, db *Database, at visitTimes) {
	t.Helper()
	var batch []clicks.Click
	add := func(count int, when time.Time, click clicks.Click) {
		click.Time = when
		click.Owner = "shop"
		if click.Code == "bolt~sale" {
			click.Owner = marketing.Owner()
		}
		for range count {
			click.ID = uuid.New()
			batch = append(batch, click)
		}
	}
	phone := clicks.Audience{ReferrerHost: "news.example", Country: "SE", Device: clicks.Mobile}
	desktop := clicks.Audience{ReferrerHost: "blog.example", Country: "DE", Device: clicks.Desktop}
	swedishDesktop := clicks.Audience{Country: "SE", Device: clicks.Desktop}
	bot := clicks.Audience{Country: "SE", Bot: true}
	blocked := clicks.Outcome{Refused: domain.StatusBlocked}

	add(3, at.rolledUp, clicks.Click{Code: "menu", Visitor: 1, Audience: phone})
	add(1, at.rolledUp, clicks.Click{Code: "menu", Visitor: 2, Audience: desktop})
	add(1, at.rolledUp, clicks.Click{Code: "menu", Audience: bot})
	add(4, at.rolledUp, clicks.Click{Code: "scam", Revision: 1, Audience: phone, Outcome: blocked})

	add(2, at.earlier, clicks.Click{Code: "menu", Visitor: 3, Audience: desktop})
	add(5, at.earlier, clicks.Click{Code: "scam", Visitor: 4, Audience: swedishDesktop})

	add(4, at.recent, clicks.Click{Code: "menu", Revision: 1, Visitor: 5, Audience: phone})
	add(1, at.recent, clicks.Click{Code: "menu", Revision: 1, Visitor: 6, Audience: desktop})
	add(1, at.recent, clicks.Click{Code: "menu", Revision: 1, Visitor: 7, Audience: swedishDesktop})
	add(1, at.recent, clicks.Click{Code: "bolt~sale", Visitor: 8, Audience: phone})
	add(2, at.recent, clicks.Click{Code: "bolt~sale", Visitor: 9, Audience: desktop})
	add(9, at.recent, clicks.Click{Code: "bolt~sale", Audience: bot})
	add(10, at.recent, clicks.Click{Code: "scam", Revision: 1, Audience: phone, Outcome: blocked})
	add(2, at.recent, clicks.Click{Code: "scam", Revision: 1, Audience: bot, Outcome: blocked})
	add(1, at.recent, clicks.Click{Code: "gone", Outcome: clicks.Outcome{Refused: domain.StatusPurged}})
	for range 2 {
		_, err := db.Add(t.Context(), batch)
		check(t, err)
	}
	check(t, db.RollUp(t.Context(), at.earlier.Truncate(24*time.Hour)))
}

// knownAnswers gives the answer to each of the manual's queries, by its comment.
func knownAnswers(t *testing.T, at visitTimes) map[string]string {
	t.Helper()
	berlin, err := time.LoadLocation("Europe/Berlin")
	check(t, err)
	hour := func(when time.Time) string { return when.Truncate(time.Hour).Format(time.DateTime) }
	quarter := func(when time.Time) string { return fmt.Sprintf("%d-%02d-01", when.Year(), (when.Month()-1)/3*3+1) }
	hourOfWeek := func(when time.Time) string {
		local := when.In(berlin)
		return fmt.Sprintf("%d|%d", (local.Weekday()+6)%7+1, local.Hour())
	}
	return map[string]string{
		"The most clicked links of the last 30 days": lines("menu|6", "bolt~sale|3"),
		"One link, day by day, with bots apart": lines(
			date(at.rolledUp)+"|4|1", date(at.earlier)+"|2|0", date(at.recent)+"|6|0",
		),
		"One link's daily visitors": lines(
			date(at.rolledUp)+"|2", date(at.earlier)+"|1", date(at.recent)+"|3",
		),
		"Who sends the most clicks":                lines("news.example|8", "blog.example|6"),
		"Each country's share of phones":           lines("SE|14|57", "DE|6|0"),
		"The busiest hours of the week, in Berlin": lines(hourOfWeek(at.recent)+"|9", hourOfWeek(at.earlier)+"|7"),
		"The last hour, minute by minute":          lines(at.recent.Format(time.DateTime) + "|9"),
		"Active links that nobody has clicked":     lines("fair||2020-03-01 12:00:00.000000"),
		"Clicks by account or team, and by short domain": lines(
			"shop|Shop|default|17", string(marketing)+"|Marketing|bolt|3",
		),
		"Clicks by the tags that each link had when it was clicked": lines("food|12", "spring|6", "sale|3"),
		"Campaigns by quarter": lines(
			quarter(at.rolledUp)+"|spring|mail|4", quarter(at.earlier)+"|spring|mail|2",
			quarter(at.recent)+"|spring|mail|6", quarter(at.recent)+"|sale|mail|3",
		),
		"The best campaign, by hour and country": lines(
			"spring|"+hour(at.earlier)+"|DE|2", "spring|"+hour(at.recent)+"|DE|1", "spring|"+hour(at.recent)+"|SE|5",
		),
		"Which campaign did best in each hour and country": lines(
			hour(at.earlier)+"|DE|spring|2", hour(at.recent)+"|DE|sale|2", hour(at.recent)+"|SE|spring|5",
		),
		"Visits that met a block":                                                        lines("scam|14|2"),
		"Clicks that got through to links that are now blocked":                          lines("scam|example.org|5"),
		"The median time from a public report to its block, unless the block came first": lines("2|510"),
		"The share of appeals upheld, of those that a reviewer decided":                  lines("3|33"),
	}
}

func TestTheManualsQueriesGiveKnownAnswers(t *testing.T) {
	t.Parallel()
	db, server := start(t)
	log := testlog.New(t)
	writeOwners(t, log)
	writeModeration(t, log)
	menu, sale := campaign("menu", "spring"), campaign("bolt~sale", "sale")
	menu.Tags = append(menu.Tags, "food")
	sale.Owner = marketing.Owner()
	log.Write("menu", menu, domain.LinkDescribed{Tags: []domain.Tag{"food"}})
	log.Write("bolt~sale", sale)
	projectWithRepeats(t, db, log)
	recent := time.Now().UTC().Truncate(time.Minute)
	at := visitTimes{rolledUp: recent.AddDate(0, 0, -200), earlier: recent.AddDate(0, 0, -100), recent: recent}
	addVisits(t, db, at)
	expect(t, server, "SELECT count() = 2 * uniqExact(event_id) FROM click_events", "1")
	expect(t, server, "SELECT count() > uniqExact(kind, code, id, closing) FROM moderation_steps", "1")

	answers := knownAnswers(t, at)
	for _, block := range findInFile(t, manualPath, "(?s)```sql\n(.*?);\n```") {
		if strings.HasPrefix(block[1], "CREATE USER") {
			continue
		}
		for query := range strings.SplitSeq(block[1], ";\n") {
			comment, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(query), "-- "), "\n")
			want, known := answers[comment]
			if got := askAsAnalyst(t, server, query); !known || got != want {
				t.Errorf("%s\ngave\n%s\nwant\n%s", query, got, want)
			}
			delete(answers, comment)
		}
	}
	for comment := range answers {
		t.Errorf("the manual has no query %q", comment)
	}
}
