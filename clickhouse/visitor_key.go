package clickhouse

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"linkledger/clicks"
)

// ShareKey implements clicks.KeyStore.
func (d *Database) ShareKey(
	ctx context.Context, day time.Time, offered clicks.VisitorKey,
) (key clicks.VisitorKey, err error) {
	const first = "SELECT key FROM visitor_keys WHERE day = ? ORDER BY at, key LIMIT 1"
	err = d.use(ctx, func() error {
		if err := d.destroyExpiredKeys(ctx); err != nil {
			return err
		}
		var stored string
		err := d.conn.QueryRow(ctx, first, date(day)).Scan(&stored)
		if errors.Is(err, sql.ErrNoRows) {
			// It is sent as data, since the server logs the text of queries.
			err = d.insert(ctx, "visitor_keys (day, key)", []time.Time{day}, []string{string(offered[:])})
			if err != nil {
				return err
			}
			err = d.conn.QueryRow(ctx, first, date(day)).Scan(&stored)
		}
		copy(key[:], stored)
		return err
	})
	return key, err
}

func (d *Database) destroyExpiredKeys(ctx context.Context) error {
	days, err := d.texts(ctx, "SELECT DISTINCT toString(day) FROM visitor_keys")
	for i := 0; err == nil && i < len(days); i++ {
		if day, _ := time.Parse(time.DateOnly, days[i]); time.Now().After(clicks.KeyExpiry(day)) {
			err = d.conn.Exec(ctx, "ALTER TABLE visitor_keys DROP PARTITION ?", days[i])
		}
	}
	return err
}
