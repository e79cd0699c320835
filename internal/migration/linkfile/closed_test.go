package linkfile_test

import (
	"strings"
	"testing"

	"linkledger/internal/migration/linkfile"
)

func TestNoLinkUnderAClosedHeadingArrivesOpen(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"in a table", "code,url\na,~a\nBanned links,\nb,~b\nc,~c", `a>/a|4! under "Banned links" on line 3|5! line 3`},
		{"in the second column", "code,url\n,DISABLED\nb,~b", "3! line 2"},
		{"with a count", "code,url,clicks\nBanned links,,3\nb,~b,3", "2! no destination|3! line 2"},
		{"after a label", "code,url\nStatus:,Banned\nb,~b", "Status:>Banned|3! line 2"},
		{"in a list", "~a\nPassword-protected\n~b", ">/a|3! line 2"},
		{"comment", "~a\n# expired\n~b", ">/a|3! line 2"},
		{"comment with a comma", "code,url\n# old, expired\nb,~b", "3! line 2"},
		{"title", "Banned links\nExported in May\ncode,url\na,~a", "4! line 1"},
		{"title of two cells", "Filter,Disabled\ncode,url\na,~a", "3! line 1"},
		{"title with an address", "Banned links,^\ncode,url,title\na,~a,", "3! line 1"},
		{"remark in the header", "Links (banned)\n~a", "2! line 1"},
		{"negated", "~a\nNo longer active\n~b", ">/a|3! line 2"},
		{"past a header", "code,url\nDisabled\ncode,url\na,~a", "2! no destination|4! line 2"},
		{"past a subheading", "# Banned\n# were active in May\n~a", "3! line 1"},
		{"until an open one", "code,url\nDisabled\na,~a\nActive links\nb,~b", "2! no destination|3! line 2|b>/b"},
		{"closed by its row", "Banned links\ncode,url,banned\na,~a,yes\nb,~b,no", "a>/a blocked|4! line 1"},
		{"open twin", "code,url\na,~a\nBanned\na,~a", "2! line 4|3! no destination|4! line 3"},
		{"comment in JSON Lines", `{"url":"~a"}` + "\n// banned\n" + `{"url":"~b"}`, ">/a|3! line 2"},
		{"text in JSON Lines", `{"url":"~a"}` + "\nBanned links\n" + `{"url":"~b"}`, ">/a|2! not valid JSON|3! line 2"},
		{"key in JSON", `{"bannedLinks":[{"url":"~a"}],"others":[{"url":"~b"}]}`, `1! under "bannedLinks"|>/b`},
		{
			"everyday word", "# Private links, not for print\n~a\n# Live\n~b\n# switched off\n~c",
			"2! line 1|>/b|6! line 5",
		},
		{"past a code like a heading", "code,url\n# Banned\nlive,\nb,~b", "3! line 2|4! line 2"},

		{
			"a code with no destination", "code,url\nkick-off,\nspam-fritters,\nb,~b",
			"2! no destination|3! no destination|b>/b",
		},
		{"everyday words", "Private equity links\n# 20% off campaign\n# Open day, not for print\n~a", ">/a"},
		{"a link's own words", "code,url,title\nbanned,~banned,Expired\nb,~b,", "banned>/banned <Expired>|b>/b"},
		{"a row with no destination", "code,url,status\na,,banned\nb,~b,", "2! no destination|b>/b"},
		{"a purged row", "code,url,purged\ndeleted,,true\nb,~b,false", "deleted> purged|b>/b"},
		{"a link commented out", "# ~password\n~b", ">/b"},
		{"a state's header", "banned,url\nno,~a\nbanned,url\nno,~b", ">/a|>/b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, rows := read(t, spelt(c.text), linkfile.Options{})
			expect(t, rows, strings.Split(c.want, "|")...)
		})
	}
}

func TestEveryRestrictionIsRead(t *testing.T) {
	const early, limited, rule = "start date yet to come", "a visit limit", "who may visit"
	shlink := func(meta string) string {
		return `{"shortCode":"a","longUrl":"~a","visitsSummary":{"total":5},"meta":{` + meta + `}}`
	}
	for _, c := range []struct{ text, mapped, want, note string }{
		{shlink(`"validSince":"2999-01-01T00:00:00+00:00","maxVisits":null`), "", "a>/a 5 from 2999-01-01", ""},
		{shlink(`"validSince":null,"maxVisits":5`), "", "a>/a 5 5/5", ""},
		{shlink(`"validSince":null,"maxVisits":6`), "", "a>/a 5 5/6", ""},
		{shlink(`"maxVisits":2000000`), "", "a>/a 5 [visit-limit]", limited},
		{shlink(`"validSince":"2020-01-01T00:00:00+00:00"`), "", "a>/a 5 from 2020-01-01", ""},
		{shlink(`"validSince":null,"maxVisits":null`), "", "a>/a 5", ""},
		{"url,visits,Max visits\n~a,7,3", "", ">/a 7 7/3", ""},
		{"url,visits,Max visits\n~a,about 7,9", "", ">/a [visit-limit]", limited},
		{"url,visits,Max visits\n~a,,9", "", ">/a [visit-limit]", limited},
		{"url,Expires after clicks\n~a,3", "", ">/a [visit-limit]", limited},
		{"url,One-time\n~a,yes", "", ">/a [access-rule]", rule},
		{"url,Private\n~a,no", "", ">/a", ""},
		{`{"url":"~a","blockedCountries":["FR"]}`, "", ">/a [access-rule]", rule},
		{`{"url":"~a","allowedIps":[]}`, "", ">/a", ""},
		{"url,visits,Max visits\n~a,7,0", "", ">/a 7", ""},
		{"url,visits,Max visits\n~a,7,Unlimited", "", ">/a 7", ""},
		{"url,visits,Max visits\n~a,7,3", "maxClicks=", ">/a 7", ""},
		{"url,Max visits\n~a,few", "", "2! --map maxClicks=", ""},
		{"url,Valid from\n~a,12/31/2999", "", ">/a from 2999-12-31", ""},
		{
			"url,Valid from,Valid until\n~a,2999-01-02,2020-01-01", "",
			">/a until 2020-01-01T00:00:00Z [future-start]", early,
		},
		{"url,Valid from\n~a,soon", "", "2! --map startsAt=", ""},
	} {
		file, rows := read(t, spelt(c.text), linkfile.Options{Map: strings.Fields(c.mapped)})
		expect(t, rows, c.want)
		for _, note := range []string{early, limited, rule} {
			if strings.Contains(strings.Join(file.Notes, "\n"), note) != (note == c.note) {
				t.Errorf("%s: the notes are %q, want %q", c.text, file.Notes, c.note)
			}
		}
	}
}
