package recovery

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"

	goredis "github.com/redis/go-redis/v9"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/redisconn"
	redismodel "linkledger/readmodels/resolution/redis"
)

const (
	labelKey = "linkledger:served-log"
	// scanPages and scanSize bound the search of a Redis that has no label, and may be full of others' keys.
	scanPages = 50
	scanSize  = 2000
)

// epochOfKey matches every key of ours but the label. In a cluster, a shard's tag may come before the epoch.
var epochOfKey = regexp.MustCompile(`^linkledger:(?:\{\d+\}:)?\{([^}]*)`)

// labelScript sets the label, unless another log's has got there since the check.
const labelScript = `
	local held = redis.call('GET', KEYS[1])
	if held and cjson.decode(held).log ~= ARGV[1] then return redis.error_reply('it now serves another log') end
	return redis.call('SET', KEYS[1], ARGV[2])`

// Redis gives the Resolution model or the ClickStream. Both may be in one database.
func Redis(kind Kind, place string, client goredis.UniversalClient) Store {
	return Store{
		Kind: kind, Place: place, Shared: true,
		inspect: func(ctx context.Context, epochs []domain.Epoch) (Contents, error) {
			version, err := redisconn.Hello(ctx, client, labelKey)
			if err != nil {
				return Contents{}, err
			}
			if err := checkRedisVersion(version); err != nil {
				return Contents{}, err
			}
			return inspectRedis(ctx, client, epochs)
		},
		label: func(ctx context.Context, label Label) error {
			text, err := json.Marshal(label)
			if err != nil {
				return err
			}
			return client.Eval(ctx, labelScript, []string{labelKey}, string(label.Log), text).Err()
		},
	}
}

func inspectRedis(ctx context.Context, client goredis.UniversalClient, epochs []domain.Epoch) (Contents, error) {
	text, err := client.Get(ctx, labelKey).Bytes()
	if errors.Is(err, goredis.Nil) {
		return inspectUnlabelledRedis(ctx, client, epochs)
	}
	if err != nil {
		return Contents{}, err
	}
	var contents Contents
	if err := json.Unmarshal(text, &contents.Label); err != nil {
		return Contents{}, err
	}
	contents.Marks, err = redismodel.ReadMarks(ctx, client, []domain.Epoch{contents.Label.Epoch})
	return contents, err
}

// inspectUnlabelledRedis looks for the models of the log's own epochs, and only if there are none for anyone's keys.
func inspectUnlabelledRedis(
	ctx context.Context, client goredis.UniversalClient, epochs []domain.Epoch,
) (Contents, error) {
	marks, err := redismodel.ReadMarks(ctx, client, epochs)
	if err != nil || len(marks) > 0 {
		return Contents{Marks: marks}, err
	}
	primaries, err := redisconn.Primaries(ctx, client)
	if err != nil {
		return Contents{}, err
	}
	for _, primary := range primaries {
		if marks, err = addEpochsOfKeys(ctx, primary, marks); err != nil {
			return Contents{}, err
		}
	}
	return Contents{Marks: marks}, nil
}

// addEpochsOfKeys adds a mark for each other epoch that one server has keys of.
func addEpochsOfKeys(ctx context.Context, server *goredis.Client, marks []eventstore.Mark) ([]eventstore.Mark, error) {
	var cursor uint64
	for range scanPages {
		keys, next, err := server.Scan(ctx, cursor, "linkledger:{*", scanSize).Result()
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			mark := eventstore.Mark{Epoch: domain.Epoch(epochOfKey.FindStringSubmatch(key)[1])}
			if !slices.Contains(marks, mark) {
				marks = append(marks, mark)
			}
		}
		if next == 0 {
			break
		}
		cursor = next
	}
	return marks, nil
}
