package sqlite

import (
	"context"
	"database/sql"
	"encoding/binary"
	"time"

	"linkledger/clicks"
)

// keyColumns are the first columns of click_rollups, and keyValues are their placeholders.
const (
	keyColumns = "code, day, owner, revision, referrer_host, country, device, browser, os, bot, city, target, refused"
	keyValues  = "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?"
)

// eachTotal visits the totals that a condition picks.
func eachTotal(ctx context.Context, tx *sql.Tx, condition string, args []any, visit func(clicks.Total) error) error {
	var t clicks.Total
	var day int64
	var hours sql.RawBytes
	columns := []any{
		&t.Code, &day, &t.Owner, &t.Revision, &t.ReferrerHost, &t.Country, &t.Device, &t.Browser, &t.OS, &t.Bot,
		&t.City, &t.Target, &t.Refused, &t.Count, &hours, &t.Identified, &t.Visitors,
	}
	return eachRow(ctx, tx, "SELECT * FROM click_rollups WHERE "+condition, args, columns, func() error {
		t.Day = time.UnixMilli(day).UTC()
		t.Hours = decodeHours(hours)
		return visit(t)
	})
}

// putTotals stores totals. merge gives the new figures of a total that is already there.
func putTotals(
	ctx context.Context, tx *sql.Tx, totals []clicks.Total, merge func(stored, added clicks.Tally) clicks.Tally,
) error {
	const insertion = "INSERT INTO click_rollups VALUES (" + keyValues + ", ?, ?, ?, ?) ON CONFLICT DO "
	insert, err := tx.PrepareContext(ctx, insertion+"NOTHING")
	if err != nil {
		return err
	}
	defer insert.Close()
	for _, total := range totals {
		result, err := insert.ExecContext(ctx, totalArguments(total)...)
		if err != nil {
			return err
		}
		inserted, err := result.RowsAffected()
		if err != nil {
			return err
		}
		if inserted > 0 {
			continue
		}
		const hasKey = "(" + keyColumns + ") = (" + keyValues + ")"
		err = eachTotal(ctx, tx, hasKey, keyArguments(total.TotalKey), func(stored clicks.Total) error {
			total.Tally = merge(stored.Tally, total.Tally)
			return nil
		})
		if err != nil {
			return err
		}
		const replace = insertion + `UPDATE SET total = excluded.total, hours = excluded.hours,
			identified = excluded.identified, visitors = excluded.visitors`
		if _, err := tx.ExecContext(ctx, replace, totalArguments(total)...); err != nil {
			return err
		}
	}
	return nil
}

func keyArguments(k clicks.TotalKey) []any {
	return []any{
		string(k.Code), k.Day.UnixMilli(), string(k.Owner), int64(k.Revision), string(k.ReferrerHost),
		string(k.Country), string(k.Device), string(k.Browser), string(k.OS), k.Bot, string(k.City), int64(k.Target),
		string(k.Refused),
	}
}

func totalArguments(t clicks.Total) []any {
	return append(keyArguments(t.TotalKey), t.Count, encodeHours(t.Hours), t.Identified, t.Visitors)
}

func encodeHours(hours [24]int64) (encoded []byte) {
	for _, count := range hours {
		encoded = binary.AppendVarint(encoded, count)
	}
	return encoded
}

// decodeHours gives 0 for each hour that is missing.
func decodeHours(encoded []byte) (hours [24]int64) {
	for i := range hours {
		count, length := binary.Varint(encoded)
		hours[i] = count
		encoded = encoded[max(length, 0):]
	}
	return hours
}
