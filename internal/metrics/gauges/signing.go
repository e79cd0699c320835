package gauges

import (
	"context"
	"errors"

	"linkledger/domain"
	"linkledger/internal/jobs/signing"
	"linkledger/queries"
)

// WithSigning adds to the audit tree's gauge why this process, or a worker, does not sign.
// checkKey says whether this process has the log's key.
func WithSigning(tree queries.Gauge, checkKey func(context.Context) error, refusals signing.Refusals) queries.Gauge {
	readTree := tree.Read
	tree.Read = func(ctx context.Context) (queries.Reading, error) {
		reading, err := readTree(ctx)
		if err == nil && reading.Halted == "" {
			reading.Halted, err = whyNotSigning(ctx, checkKey, refusals)
		}
		return reading, err
	}
	return tree
}

func whyNotSigning(
	ctx context.Context, checkKey func(context.Context) error, refusals signing.Refusals,
) (string, error) {
	err := checkKey(ctx)
	if refusal, refused := errors.AsType[*domain.Refusal](err); refused {
		return refusal.Message, nil
	}
	if err != nil {
		return "", err
	}
	message, err := refusals.Latest(ctx)
	if message != "" {
		message = "a worker refuses to sign, and tries again each minute: " + message
	}
	return message, err
}
