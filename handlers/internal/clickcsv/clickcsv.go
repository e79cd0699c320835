// Package clickcsv writes single clicks as CSV, for the API and the console.
package clickcsv

import (
	"context"
	"encoding/csv"
	"io"
	"strconv"

	"linkledger/clicks"
	"linkledger/queries"
	"linkledger/wire"
)

// header has the columns of ClickHouse's view of clicks, in the same order.
var header = []string{
	"event_id", "code", "time", "owner", "revision", "referrer_host", "country", "device", "browser", "os", "bot",
	"short_domain", "target", "city", "visitor",
}

// Write writes a header, and then the clicks as they are read.
func Write(ctx context.Context, w io.Writer, found queries.SingleClicks) error {
	table := csv.NewWriter(w)
	if err := table.Write(header); err != nil {
		return err
	}
	err := found.Read(ctx, func(page []clicks.Click) error {
		for i := range page {
			if err := table.Write(rowOf(&page[i])); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	table.Flush()
	return table.Error()
}

func rowOf(c *clicks.Click) []string {
	visitor := ""
	if c.Visitor != 0 {
		visitor = strconv.FormatUint(uint64(c.Visitor), 10)
	}
	row := []string{
		c.ID.String(), string(c.Code), c.Time.UTC().Format("2006-01-02T15:04:05.000Z"), string(c.Owner),
		strconv.FormatInt(int64(c.Revision), 10), string(c.ReferrerHost), string(c.Country), string(c.Device),
		string(c.Browser), string(c.OS), strconv.FormatBool(c.Bot), string(c.Code.ShortDomain()),
		strconv.Itoa(int(c.Target)), string(c.City), visitor,
	}
	for i, cell := range row {
		row[i] = wire.EscapeFormula(cell)
	}
	return row
}
