package api_test

import (
	"encoding/csv"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/wire"
)

func TestTransparencyGivesAPeriodsFiguresAsJSONOrCSV(t *testing.T) {
	t.Parallel()
	s := newService(t)
	shop, analyst := s.account("Shop", domain.RoleOwner), s.account("Anna", domain.RoleAnalyst)
	shop.create(object{"url": lunch, "alias": "menu"})
	shop.expect(http.StatusCreated, "POST /reports", object{"link": "menu", "reason": "=1+1"})
	report := object{"link": "menu", "reason": "It asks for my PIN", "category": "phishing"}
	id := as[struct{ ID string }](shop.expect(http.StatusCreated, "POST /reports", report)).ID
	decision := object{"outcome": "blocked", "reason": "@Phishing", "ground": "law", "all": true}
	s.admin.expect(http.StatusOK, "POST /reports/"+id+"/decision", decision)
	appeal := as[wire.Appeal](shop.expect(http.StatusCreated, "POST /links/menu/appeals", object{"statement": "No"}))
	s.admin.expect(http.StatusOK, "POST /appeals/menu.1/decision", object{"outcome": "upheld"})

	analyst.expect(http.StatusOK, "GET /transparency", nil).contains(
		`"from":null,"to":null`,
		`"reports":{"filed":2,"blocked":2,"dismissed":0,"open":0,`, `"other":1,"phishing":1`,
		`"blocks":{"total":1,"automatic":0,"manual":1,`, `"report":1`, `"law":1`, `"lifted":1`,
		`"appeals":{"filed":1,"upheld":1,"rejected":0,`,
	)
	filed := appeal.CreatedAt.Format(time.RFC3339Nano)
	analyst.expect(http.StatusOK, "GET /transparency?to="+filed, nil).contains(`"appeals":{"filed":0`, `"lifted":0`)
	analyst.expect(http.StatusOK, "GET /transparency?from="+filed, nil).contains(`"appeals":{"filed":1`, `"total":0`)
	analyst.expect(http.StatusOK, "GET /transparency?from=2020-03-01&to=2020-03-31&tz=Europe/Berlin", nil).
		contains(`"from":"2020-02-29T23:00:00Z","to":"2020-03-31T22:00:00Z"`, `"medianSecondsToDecision":null`)
	for query, field := range map[string]string{
		"from=May": "from", "from=2020-02-02&to=2020-01-01": "to", "tz=Mars": "tz", "format=xls": "format",
	} {
		analyst.expect(http.StatusUnprocessableEntity, "GET /transparency?"+query, nil).contains(`"field":"` + field)
	}

	table := analyst.expect(http.StatusOK, "GET /transparency?format=csv&from=2020-01-01", nil)
	table.contains("from,to,figure,value\n", "2020-01-01T00:00:00Z,,reports.byCategory.phishing,1\n")
	rows, err := csv.NewReader(strings.NewReader(table.text)).ReadAll()
	if err != nil || table.Header.Get("Content-Type") != wire.CSVType {
		t.Fatalf("the CSV gave %v, as %s", err, table.Header.Get("Content-Type"))
	}
	harmless := regexp.MustCompile(`^(\w[\w.:-]*)?$`)
	for _, row := range rows {
		for _, cell := range row {
			if !harmless.MatchString(cell) {
				t.Errorf("a spreadsheet might run the cell %q", cell)
			}
		}
	}
	values := regexp.MustCompile(`":(\d|null)`).FindAllString(analyst.call("GET /transparency", nil).text, -1)
	if figures := len(values) - len([]string{"from", "to"}); len(rows)-1 != figures {
		t.Errorf("the CSV has %d figures, and the JSON %d", len(rows)-1, figures)
	}
}
