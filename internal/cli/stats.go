package cli

import (
	"cmp"
	"context"
	"errors"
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
}

func (c *statsCommand) Run(ctx context.Context, api client) error {
	ask := get("/stats", url.Values{"from": {c.From}, "to": {c.To}, "tz": {c.TZ}})
	ask.staleWarning = errClicksStale
	if c.Code == "" {
		ask.query.Set("owner", c.Owner)
		return run(ctx, api, ask, printStats)
	}
	if c.Owner != "" {
		return errors.New("give a link or --owner, not both")
	}
	return runOnLink(ctx, api, c.Code, ask, printStats)
}

func printStats(term terminal, s wire.Stats) {
	rows := [][]string{
		{"Clicks", strconv.FormatInt(s.Clicks, 10)},
		{"Bots, not counted", strconv.FormatInt(s.BotClicks, 10)},
	}
	if imported := orZero(s.ImportedClicks); imported > 0 {
		rows = append(rows, []string{"Imported, not counted", strconv.FormatInt(imported, 10)})
	}
	section := func(heading, unknown string, shares []wire.Share, limit int) {
		if len(shares) > 0 {
			rows = append(rows, []string{}, []string{heading, "CLICKS"})
		}
		for _, share := range shares[:min(limit, len(shares))] {
			rows = append(rows, []string{cmp.Or(share.Key, unknown), strconv.FormatInt(share.Clicks, 10)})
		}
	}
	for i, day := range s.ByDay {
		if s.TimeZone != "UTC" && slices.Contains(s.UTCDays, day.Key) {
			s.ByDay[i].Key += " (UTC)"
		}
	}
	section("DAY ("+s.TimeZone+")", "", s.ByDay, len(s.ByDay))
	section("LINK", "", s.TopLinks, sharesShown)
	section("REFERRER", "(none)", s.ByReferrer, sharesShown)
	section("COUNTRY", "(unknown)", s.ByCountry, sharesShown)
	section("DEVICE", "(unknown)", s.ByDevice, sharesShown)
	section("BROWSER", "(unknown)", s.ByBrowser, sharesShown)
	section("OS", "(unknown)", s.ByOS, sharesShown)
	printTable(term.out, rows)
}
