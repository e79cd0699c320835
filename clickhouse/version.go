package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// The lowest version is the first whose views can read with their maker's rights, by SQL SECURITY DEFINER.
const lowestMajor, lowestMinor = 24, 2

// ErrTooOld means that the server lacks features that the schema needs.
var ErrTooOld = errors.New("this ClickHouse server is too old")

// CheckVersion fails with ErrTooOld if the server is. It changes nothing, and needs no check before use.
func (d *Database) CheckVersion(ctx context.Context) error {
	var version string
	if err := d.conn.QueryRow(ctx, "SELECT version()").Scan(&version); err != nil {
		return unavailable(err)
	}
	return checkVersion(version)
}

func checkVersion(version string) error {
	var major, minor int
	_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
	if err != nil || slices.Compare([]int{major, minor}, []int{lowestMajor, lowestMinor}) < 0 {
		return fmt.Errorf(
			"%w: it is version %s, and Linkledger needs %d.%d or later", ErrTooOld, version, lowestMajor, lowestMinor)
	}
	return nil
}
