package reconcile

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/projections"
	"linkledger/readmodels/dashboard"
	redismodel "linkledger/readmodels/resolution/redis"
)

// A Model is a read model whose links can be checked.
type Model struct {
	projection projections.Model
	page       func(ctx context.Context, cursor string) (entries []entry, next string, err error)
	// missing is nil for a model that may drop links.
	missing func(context.Context, []domain.Code) ([]domain.Code, error)
}

// An entry is what a model holds for one link.
type entry struct {
	code domain.Code
	// link is nil if it cannot be read.
	link *domain.Link
	// through is set if the entry says for itself how much of the log it holds.
	through *eventstore.Position
	// wrongColumns is set if the model keeps more than the state.
	wrongColumns func(domain.Link) ([]string, error)
}

// Dashboard must hold every link.
func Dashboard(tables *dashboard.Tables) Model {
	return Model{
		projection: tables,
		missing:    tables.Missing,
		page: func(ctx context.Context, cursor string) ([]entry, string, error) {
			rows, next, err := tables.Inspect(ctx, cursor, batchSize)
			entries := make([]entry, len(rows))
			for i, row := range rows {
				entries[i] = entry{code: row.Code, link: row.Link, wrongColumns: row.WrongColumns}
			}
			return entries, next, err
		},
	}
}

// Redis may evict any link, and a slow visit may then put back an older record that says how old it is.
func Redis(model *redismodel.Model) Model {
	return Model{projection: model, page: func(ctx context.Context, cursor string) ([]entry, string, error) {
		records, next, err := model.Inspect(ctx, cursor, batchSize)
		entries := make([]entry, len(records))
		for i, record := range records {
			entries[i] = entry{code: record.Code, link: record.Link, through: &record.Through}
		}
		return entries, next, err
	}}
}
