package recovery

import (
	"context"
	"errors"

	"linkledger/clickhouse"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
	"linkledger/readmodels/dashboard"
	redismodel "linkledger/readmodels/resolution/redis"
)

// An Installation opens the stores that an operator's settings name. Whoever made it closes them.
type Installation interface {
	// Lock keeps serve out of the data folder, if any store is kept there.
	Lock() error
	// OpenExistingLog never starts a log. It checks the stores of the given kinds as CheckExisting does.
	OpenExistingLog(ctx context.Context, kinds ...Kind) (Log, Inspection, error)
	OpenSideTable(ctx context.Context) (*sidetable.Table, error)
	OpenDashboard(ctx context.Context, epoch domain.Epoch) (*dashboard.Tables, error)
	OpenRedisModel(epoch domain.Epoch, log eventstore.Reader) (*redismodel.Model, error)
	OpenClickHouse() (*clickhouse.Database, error)
}

// CheckExisting is Check for a command that works on a log which serve has started. It also fails if there is no such
// log, or if one of the stores serves another.
func CheckExisting(ctx context.Context, log Log, stores []Store) (Inspection, error) {
	inspection, err := Check(ctx, log, stores)
	if err != nil {
		return Inspection{}, err
	}
	if err := inspection.Problem(ErrOtherLog); err != nil {
		return Inspection{}, err
	}
	if !inspection.Ledger.Exists() {
		return Inspection{}, errors.New("the event store holds no log yet; `linkledger serve` starts one")
	}
	return inspection, nil
}
