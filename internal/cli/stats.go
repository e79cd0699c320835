package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"linkledger/wire"
)

// sharesShown keeps each table short; --json has the rest.
const sharesShown = 10

var (
	errClicksStale       = errors.New("some clicks have not been counted yet, so the figures may be low")
	errClicksUnavailable = errors.New("the click store did not answer, so there are no figures for clicks")
)

// totalsError says what is wrong with the clicks in a list of links, if anything is.
func totalsError(fault wire.TotalsFault) error {
	switch fault {
	case "":
		return nil
	case wire.TotalsStale:
		return errClicksStale
	default:
		return errClicksUnavailable
	}
}

type statsCommand struct {
	connection `embed:""`

	Code  string `arg:"" optional:"" help:"The link's code, or its short URL (default: every link that you can see)."`
	From  string `placeholder:"DATE" help:"The first day, or an RFC 3339 time."`
	To    string `placeholder:"DATE" help:"The last day, or an RFC 3339 time."`
	TZ    string `name:"tz" placeholder:"ZONE" help:"The zone in which days are cut, such as Europe/Berlin (default UTC)."`
	Owner string `placeholder:"OWNER" help:"With no code: only the links of this account or team."`

	Interval string `placeholder:"UNIT" help:"day, or hour (default day)."`
	Clicks   bool   `help:"Print each single click, as CSV."`

	Tag         string `help:"Only clicks made while their link had this tag."`
	Campaign    string `help:"Only clicks made while their link's URL had this utm_campaign."`
	ShortDomain string `placeholder:"NAME" help:"Only the links of this short domain."`
	Referrer    string `placeholder:"HOST" help:"Only clicks from this host, or (none)."`
	Country     string `placeholder:"CODE" help:"Only clicks from this country, such as DE, or (none)."`
	City        string `help:"Only clicks from this city, such as 'Paris, FR', or (none)."`
	Device      string `help:"Only clicks on a desktop, mobile, tablet or tv, or (none)."`
	Browser     string `help:"Only clicks in this browser, or (none)."`
	OS          string `name:"os" help:"Only clicks on this operating system, or (none)."`
	Target      string `placeholder:"NUMBER" help:"Only clicks that went to this target, or with 0 to the link's own URL."`
}

func (c *statsCommand) Run(ctx context.Context, api client) error {
	if c.Code != "" && c.Owner != "" {
		return errors.New("give a link or --owner, not both")
	}
	ask := get("/stats", url.Values{
		"from": {c.From}, "to": {c.To}, "tz": {c.TZ}, "owner": {c.Owner}, "interval": {c.Interval},
		"tag": {c.Tag}, "campaign": {c.Campaign}, "shortDomain": {c.ShortDomain}, "referrer": {c.Referrer},
		"country": {c.Country}, "city": {c.City}, "device": {c.Device}, "browser": {c.Browser}, "os": {c.OS},
		"target": {c.Target},
	})
	maps.DeleteFunc(ask.query, func(_ string, values []string) bool { return values[0] == "" })
	ask.staleWarning = errClicksStale
	switch {
	case c.Clicks && (api.JSON || c.Interval != ""):
		return errors.New("--clicks prints CSV, and goes with neither --json nor --interval")
	case c.Clicks:
		ask.path = "/clicks"
		ask.query.Set("link", c.Code)
		return downloadClicks(ctx, api, ask)
	case c.Code == "":
		return run(ctx, api, ask, printStats)
	}
	return runOnLink(ctx, api, c.Code, ask, printStats)
}

// downloadClicks passes the answer on as it comes, since it may be larger than memory.
func downloadClicks(ctx context.Context, api client, ask call) error {
	response, err := api.do(ctx, ask)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || response.Header.Get("Content-Type") != wire.CSVType {
		answer, _ := io.ReadAll(response.Body) // Without it, the refusal still names the status.
		return refusalOf(response, answer)
	}
	if response.Header.Get("Linkledger-Stale") != "" {
		fmt.Fprintf(api.term.log, "Warning: %v.\n", errClicksStale)
	}
	if since := response.Header.Get("Linkledger-Clicks-Since"); since != "" {
		fmt.Fprintf(api.term.log, "Single clicks are kept from %s on.\n", plain(since))
	}
	if _, err := io.Copy(api.term.out, response.Body); err != nil {
		return fmt.Errorf("the clicks are incomplete; ask for a shorter period with --from and --to (%w)", err)
	}
	return nil
}

func printStats(term terminal, s wire.Stats) {
	rows := [][]string{
		{"Clicks", strconv.FormatInt(s.Clicks, 10)},
		{visitorsLabel(s), strconv.FormatInt(s.Visitors, 10)},
		{"Bots, not counted", strconv.FormatInt(s.BotClicks, 10)},
	}
	if imported := wire.OrZero(s.ImportedClicks); imported > 0 {
		rows = append(rows, []string{"Imported, not counted", strconv.FormatInt(imported, 10)})
	}
	section := func(heading, unknown string, shares []wire.Share, limit int) {
		if len(shares) > 0 {
			rows = append(rows, []string{}, []string{heading, "CLICKS"})
		}
		for _, share := range shares[:min(limit, len(shares))] {
			rows = append(rows, []string{cmp.Or(share.Key, unknown), strconv.FormatInt(share.Clicks, 10)})
		}
		var rest int64
		for _, share := range shares[min(limit, len(shares)):] {
			rest += share.Clicks
		}
		if rest > 0 {
			rows = append(rows, []string{"(other)", strconv.FormatInt(rest, 10)})
		}
	}
	for i, day := range s.ByDay {
		if s.TimeZone != "UTC" && slices.Contains(s.UTCDays, day.Key) {
			s.ByDay[i].Key += " (UTC)"
		}
	}
	section("DAY ("+s.TimeZone+")", "", s.ByDay, len(s.ByDay))
	section("HOUR", "", s.ByHour, len(s.ByHour))
	section("LINK", "", s.TopLinks, sharesShown)
	section("REFERRER", "(none)", s.ByReferrer, sharesShown)
	section("COUNTRY", "(none)", s.ByCountry, sharesShown)
	section("CITY", "(none)", unlessOnly("", s.ByCity), sharesShown)
	section("DEVICE", "(none)", s.ByDevice, sharesShown)
	section("BROWSER", "(none)", s.ByBrowser, sharesShown)
	section("OS", "(none)", s.ByOS, sharesShown)
	section("TAG", "", s.ByTag, sharesShown)
	section("CAMPAIGN", "", s.ByCampaign, sharesShown)
	section("TARGET (0 is the URL)", "", unlessOnly("0", s.ByTarget), len(s.ByTarget))
	if len(s.Refused) > 0 {
		rows = append(rows, []string{}, []string{"REFUSED", "VISITS"})
	}
	for _, share := range s.Refused {
		rows = append(rows, []string{share.Key, strconv.FormatInt(share.Clicks, 10)})
	}
	printTable(term.out, rows)
	if len(s.CutDays) > 0 {
		fmt.Fprintf(term.log, "Warning: the period cuts UTC days of which only totals remain, "+
			"and each counts whole or not at all: %s.\n", plain(join(s.CutDays, ", ")))
	}
	if len(s.DaysWithoutHours) > 0 {
		fmt.Fprintf(term.log, "These days were kept without hours: %s.\n", plain(join(s.DaysWithoutHours, ", ")))
	}
}

func visitorsLabel(s wire.Stats) string {
	if s.VisitorsMayBeLow {
		return "Daily visitors, at least"
	}
	return "Daily visitors"
}

// unlessOnly leaves out a list that has nothing but one key, which says nothing.
func unlessOnly(key string, shares []wire.Share) []wire.Share {
	if len(shares) == 1 && shares[0].Key == key {
		return nil
	}
	return shares
}
