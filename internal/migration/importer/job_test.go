package importer_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/migration/importer"
	"linkledger/internal/migration/linkfile"
	"linkledger/internal/migration/upload"
	"linkledger/internal/testing/core"
	"linkledger/queries"
)

const (
	lunch  = "https://example.org/lunch"
	dinner = "https://example.org/dinner"
)

// A report is a job's summary, with a line such as "3: it has no destination" for each problem.
type report struct {
	importer.Summary
	problems string
}

// try runs a job on a file. If the job comes to its end, every row must be accounted for.
func try(ctx context.Context, t *testing.T, job importer.Job, text string) (got report, err error) {
	t.Helper()
	if job.File, err = linkfile.Open(strings.NewReader(text), linkfile.Options{}); err != nil {
		t.Fatal(err)
	}
	var results, problems int
	job.Report = func(result importer.Result) {
		results++
		if result.Reason != "" {
			problems++
			got.problems += fmt.Sprintf("%d: %s\n", result.Line, result.Reason)
		}
	}
	got.Summary, err = job.Run(ctx)
	if err == nil && (got.Finished() != got.Rows || results != got.Rows || problems != got.Refused+got.Failed) {
		t.Errorf("%d results were reported for %+v", results, got)
	}
	got.Mode = "" // So that a dry run can be compared with an import.
	return got, err
}

func run(t *testing.T, job importer.Job, mode importer.Mode, text string) report {
	t.Helper()
	job.Mode = mode
	got, err := try(t.Context(), t, job, text)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func jobOf(c *core.Core, account core.Account) importer.Job {
	return importer.Job{Server: upload.Importer{Commands: c.Commands, Queries: c.Queries}.ServerFor(account.Caller)}
}

func countEvents(c *core.Core) int { return len(c.Log.All(eventstore.Position{})) }

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func expectVisit(t *testing.T, job importer.Job, code domain.Code, status int) {
	t.Helper()
	visit, err := job.Server.Visit(t.Context(), code)
	if err != nil || visit.Status != status || status == http.StatusFound && visit.Location != lunch {
		t.Errorf("a visit to %s gave %+v, %v; want %d", code, visit, err, status)
	}
}

func TestASampleOfEachFormatImportsOnceAndVerifies(t *testing.T) {
	samples, _ := filepath.Glob("../linkfile/testdata/*.*")
	if len(samples) < 10 {
		t.Fatalf("found only %v", samples)
	}
	for _, sample := range samples {
		t.Run(filepath.Base(sample), func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile(sample)
			if err != nil {
				t.Fatal(err)
			}
			file := string(content)
			c := core.New(t)
			check, job := jobOf(c, c.Admin), jobOf(c, c.Admin)
			job.Owner = c.Admin.Account.Owner()
			job.AcceptsRisk = true

			before := countEvents(c)
			dry := run(t, job, importer.DryRun, file)
			early := run(t, check, importer.Verify, file)
			if countEvents(c) != before || early.Failed != early.Rows {
				t.Errorf("a dry run changed the log, or a check passed too early: %+v", early)
			}
			first := run(t, job, importer.Import, file)
			if first.Created == 0 || first.Created != first.Rows || !reflect.DeepEqual(first, dry) {
				t.Errorf("the import gave %+v, and its dry run %+v", first, dry)
			}
			again := run(t, job, importer.Import, file)
			late := run(t, check, importer.Verify, file)
			if again.Existing != dry.Rows || late.Verified != dry.Rows {
				t.Errorf("a second import gave %+v, and a check %+v", again, late)
			}
			links, err := c.Queries.Links(t.Context(), c.Admin.Caller, queries.LinkFilter{}, queries.Paging{Limit: 100})
			if err != nil || len(links.Items) != dry.Rows {
				t.Errorf("%d rows made %d links: %v", dry.Rows, len(links.Items), err)
			}
		})
	}
}

func TestARestrictedLinkArrivesDisabledWithTheReason(t *testing.T) {
	c := core.New(t)
	job := jobOf(c, c.Admin)
	run(t, job, importer.Import, "code,url\nopen,"+lunch)
	file := strings.Join([]string{
		"code,url,visits,maxVisits,validSince,Allowed IPs",
		"limited," + lunch + ",,100,,",
		"early," + lunch + ",,,2999-01-01,",
		"office," + lunch + ",,,,192.0.2.0/24",
		"begun," + lunch + ",,,2020-01-01,",
		"open," + lunch + ",,5,,",
	}, "\n")
	got := run(t, job, importer.Import, file)
	contains(t, got.problems, "6: ", "an open link")
	summary := strings.Join(got.Sentences(), "\n")
	contains(t, summary, "4 created", "Restricted in the file, and so switched off here: 2.")
	reasons := map[domain.Code]string{"limited": "a visit limit", "office": "who may visit"}
	for code, reason := range reasons {
		expectVisit(t, job, code, http.StatusGone)
		history, err := c.Queries.History(t.Context(), c.Admin.Caller, code, queries.Paging{Limit: 100})
		if err != nil {
			t.Fatal(err)
		}
		shown, _ := json.Marshal(history)
		contains(t, string(shown), reason)
	}
	expectVisit(t, job, "early", http.StatusNotFound)
	expectVisit(t, job, "begun", http.StatusFound)
	if check := run(t, job, importer.Verify, file); check.Verified != 4 {
		t.Errorf("the check gave %+v", check)
	}
}

func TestAVisitLimitGoesOnFromTheVisitsTaken(t *testing.T) {
	c := core.New(t)
	job := jobOf(c, c.Admin)
	run(t, job, importer.Import, "code,url,visits,maxVisits\nleft,"+lunch+",4,5\nspent,"+lunch+",7,5")
	expectVisit(t, job, "left", http.StatusOK)
	expectVisit(t, job, "spent", http.StatusGone)
}

func TestOnlyTheImportOfDubsCSVNeedsAYes(t *testing.T) {
	c := core.New(t)
	job := jobOf(c, c.Admin)
	file := "Short link,Destination URL\nhttps://dub.example/menu," + lunch
	run(t, job, importer.DryRun, file)
	run(t, job, importer.Verify, file)
	before := countEvents(c)
	job.Mode = importer.Import
	_, err := try(t.Context(), t, job, file)
	contains(t, fmt.Sprint(err), "password", "--yes")
	if countEvents(c) != before {
		t.Error("it was imported with no yes")
	}
	run(t, job, importer.Import, "Short link,Destination URL,Password\nhttps://dub.example/staff,"+lunch+",yes")
	expectVisit(t, job, "staff", http.StatusGone)
	job.AcceptsRisk = true
	run(t, job, importer.Import, file)
	expectVisit(t, job, "menu", http.StatusFound)
}

func TestADestinationIsTakenOutOfWhatWrapsIt(t *testing.T) {
	c := core.New(t)
	job := jobOf(c, c.Admin)
	run(t, job, importer.Import, "code,url\nmarked,\u2068"+lunch+"\u2069\nbare,\u2068example.org/lunch\u2069")
	expectVisit(t, job, "marked", http.StatusFound)
	expectVisit(t, job, "bare", http.StatusFound)
}

func TestACheckSaysHowAVisitDiffersFromItsRow(t *testing.T) {
	c := core.New(t)
	job := jobOf(c, c.Admin)
	run(t, job, importer.Import, "code,url,disabled\noff,"+lunch+",yes\non,"+lunch+",no\nsame,"+lunch+",no")
	file := "code,url,disabled\noff," + lunch + ",no\non," + lunch + ",yes\nsame," + lunch + ",no\nnew," + lunch + ",no"
	got := run(t, job, importer.Verify, file)
	contains(t, got.problems, "2: it answers 410 Gone", "3: it redirects, though", "5: it has not been imported")
	if got.Verified != 1 {
		t.Errorf("the check gave %+v", got)
	}
}

// A serverWithQuota reports a quota, which it does not enforce.
type serverWithQuota struct {
	importer.Server
	allowance domain.Allowance
}

func (s serverWithQuota) Allowance(context.Context) (domain.Allowance, error) {
	return s.allowance, nil
}

func TestADryRunCountsWhatEarlierRowsWouldHaveTaken(t *testing.T) {
	c := core.New(t)
	job := jobOf(c, c.Admin)
	var allowance domain.Allowance
	allowance.Links.Limit = 2
	job.Server = serverWithQuota{job.Server, allowance}
	file := "code,url\n"
	for _, code := range []string{"one", "one", "two", "three", "three"} {
		file += code + "," + dinner + "\n"
	}
	got := run(t, job, importer.DryRun, file)
	contains(t, got.problems, "5: ", "6: ", "2 links")
	if got.Created != 2 || got.Existing != 1 {
		t.Errorf("the dry run gave %+v", got)
	}
}
