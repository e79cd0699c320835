package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAnExportImportsAsTheSameLinksInTheSameStates(t *testing.T) {
	t.Parallel()
	from := embedded(t)
	for i, title := range []string{`Tea, "green"`, "=1+1", "'quoted", "@home", "Größe"} {
		from.admin.create(object{
			"url":       lunch + "?a=1,2",
			"alias":     fmt.Sprint("-tea", i),
			"title":     title,
			"tags":      []string{"hot, wet|green", "+drinks"},
			"permanent": i == 0,
		})
	}
	from.admin.imports(from.write("old.csv", "code,url,expires,clicks\nexpired,"+lunch+",2020-01-01,7\n"))
	for code, changes := range map[string][]string{
		"off": {"disable"}, "purged": {"purge"}, "all": {"disable", "block", "delete"},
		"blocked": {"block"}, "deleted": {"delete"},
	} {
		from.admin.create(object{"url": lunch, "alias": code, "expiresAt": "2099-01-01T00:00:00.000001Z"})
		for _, change := range changes {
			route := "POST /links/" + code + "/" + change
			if change == "delete" {
				route = "DELETE /links/" + code
			}
			from.admin.ok(route, object{"reason": "-Line one\nand two"})
		}
	}
	states := func(d *deployment) (lines []string) {
		for _, l := range d.admin.links("") {
			line := fmt.Sprintf("%s %s %s %q %q %v %v %v %v %d", l.Code, l.URL, l.Status, l.Title, l.Tags,
				l.CreatedAt, l.ExpiresAt, l.Permanent, l.Disabled, l.ImportedClicks)
			lines = append(lines, line)
			for _, block := range l.Blocks {
				lines = append(lines, block.Reason)
			}
		}
		return lines
	}
	for _, format := range []string{"csv", "jsonl"} {
		text := from.run("export", "--format", format, "--server", from.api.url)
		if format == "csv" {
			lacks(t, text, ",=", ",@", "\n-", `,"=`, `,"+`)
		}
		to := embedded(t)
		path := to.write("export", text)
		if got := to.admin.imports(path); got.Created != 11 || !slices.Equal(states(to), states(from)) {
			t.Errorf("%s gave %+v, and\n%s\nwant\n%s",
				format, got, strings.Join(states(to), "\n"), strings.Join(states(from), "\n"))
		}
		back := from.admin.imports(path)
		check := to.admin.imports(path, "--verify")
		if back.Existing != 11 || check.Verified != 11 {
			t.Errorf("%s gave %+v where it came from, and the check %+v", format, back, check)
		}
	}
}
