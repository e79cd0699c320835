package e2e

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"
)

func TestADryRunMeetsTheQuotaWhereTheImportDoes(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_RATE_LIMITS=on", "LINKLEDGER_TIERS=standard:links=1100,aliases=400")
	owner := d.account("Owner", "owner")
	owner.create(object{"url": lunch, "alias": "menu"})
	var file strings.Builder
	// The first twin is refused for its external ID, so the second is no repeat.
	longID := strings.Repeat("long ", 200)
	fmt.Fprintf(&file, "code,url,externalId\nmenu,%s,\ntwin,%[1]s,%s\ntwin,%[1]s,\ntwin,%[1]s,\n", lunch, longID)
	for i := range 1500 {
		if i%2 == 0 {
			fmt.Fprintf(&file, "code%d", i)
		}
		fmt.Fprintf(&file, ",https://example.org/%d,\n", i)
	}
	// In the next batch, these repeat a row that was let in, and one that was not.
	file.WriteString("code0,https://example.org/0,\ncode900,https://example.org/900,\n")
	path := d.write("links.csv", file.String())

	dry, actual := owner.imports(path, "--dry-run"), owner.imports(path)
	if !reflect.DeepEqual(dry, actual) {
		t.Errorf("the dry run gave %.300s\nand the import %.300s", fmt.Sprint(dry), fmt.Sprint(actual))
	}
	if actual.Created != 1099 || actual.Existing != 3 {
		t.Errorf("%d were created, and %d were already there", actual.Created, actual.Existing)
	}
	contains(t, actual.problems(), "400 aliases", "1100 links")
	contains(t, owner.expect(http.StatusOK, "GET /quota", nil).text, `"links":{"used":1100,"limit":1100}`)
}
