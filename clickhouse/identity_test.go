package clickhouse

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/clicks/storetest"
	"linkledger/internal/testing/services"
)

func TestIdentity(t *testing.T) {
	t.Parallel()
	storetest.RunIdentity(t, open(t, services.StartClickHouse(t).URL))
}

func TestNothingIsCreatedUntilTheCheckSucceeds(t *testing.T) {
	t.Parallel()
	server := services.StartClickHouse(t)
	db := open(t, server.URL)
	verdict := clicks.ErrOtherLog
	db.CheckBeforeUse(func(ctx context.Context) error {
		_, servedErr := db.ServedLog(ctx)
		_, sampleErr := db.SampleLinks(ctx, 5)
		check(t, errors.Join(servedErr, sampleErr))
		return verdict
	})

	batch := []clicks.Click{{ID: uuid.New(), Code: "menu", Time: time.Now()}}
	_, err := db.Add(t.Context(), batch)
	if !errors.Is(err, clicks.ErrUnavailable) || !errors.Is(err, clicks.ErrOtherLog) {
		t.Errorf("while the check fails, Add gave %v", err)
	}
	expect(t, server, "SHOW TABLES", "")

	verdict = nil
	_, err = db.Add(t.Context(), batch)
	check(t, err)
	expect(t, server, "SELECT code FROM clicks", "menu")
}
