package postgres

import (
	"sync"
	"testing"

	"linkledger/domain"
	"linkledger/internal/testing/services"
	"linkledger/readmodels/dashboard"
	"linkledger/readmodels/dashboard/internal/tablestest"
)

func TestTables(t *testing.T) {
	tablestest.Run(t, func(t *testing.T) tablestest.Opener {
		url := services.Postgres(t)
		return func(epoch domain.Epoch) (*dashboard.Tables, error) { return Open(t.Context(), url, epoch, nil) }
	})
}

func TestSeveralProcessesCreateTheTablesAtOnceAndAgainIfOneIsDropped(t *testing.T) {
	url := services.Postgres(t)
	for range 2 {
		var opening sync.WaitGroup
		for range 8 {
			opening.Go(func() {
				tables, err := Open(t.Context(), url, "epoch", nil)
				if err == nil {
					_, err = tables.Progress(t.Context())
					_ = tables.Close()
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		opening.Wait()
		services.Exec(t, url, "DROP TABLE dashboard_links")
	}
}
