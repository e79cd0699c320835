package recovery

import (
	"context"

	"linkledger/domain"
)

// Labelled is a shared store that reads its own contents and writes its own label.
type Labelled interface {
	// Contents changes nothing. The epochs are those to look for, in a store that cannot list its own.
	Contents(ctx context.Context, epochs []domain.Epoch) (Contents, error)
	SetLabel(ctx context.Context, label Label) error
}

// SharedStore gives a store that this package has no constructor for, such as a simulated one.
func SharedStore(kind Kind, place string, store Labelled) Store {
	return Store{Kind: kind, Place: place, Shared: true, inspect: store.Contents, label: store.SetLabel}
}
