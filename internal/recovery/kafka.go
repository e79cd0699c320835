package recovery

import (
	"context"
	"encoding/json"

	"linkledger/clicks/kafka"
	"linkledger/domain"
)

// Kafka gives the ClickStream in Kafka. It has a label and no mark.
func Kafka(place string, topics *kafka.Topics) Store {
	return Store{
		Kind: ClickStream, Place: place, Shared: true,
		inspect: func(ctx context.Context, _ []domain.Epoch) (contents Contents, err error) {
			text, err := topics.Label(ctx)
			if err == nil && text != nil {
				err = json.Unmarshal(text, &contents.Label)
			}
			return contents, err
		},
		label: func(ctx context.Context, label Label) error {
			text, err := json.Marshal(label)
			if err != nil {
				return err
			}
			return topics.SetLabel(ctx, label.Log, text)
		},
	}
}
