package recovery

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	goredis "github.com/redis/go-redis/v9"

	"linkledger/domain"
	"linkledger/eventstore"
	redismodel "linkledger/readmodels/resolution/redis"
)

const (
	labelKey = "linkledger:served-log"
	// keyPrefix begins every other key of ours. An epoch and a closing brace follow it.
	keyPrefix = "linkledger:{"
	// scanPages and scanSize bound the search of a Redis that has no label, and may be full of others' keys.
	scanPages = 50
	scanSize  = 2000
)

// labelScript sets the label, unless another log's has got there since the check.
const labelScript = `
	local held = redis.call('GET', KEYS[1])
	if held and cjson.decode(held).log ~= ARGV[1] then return redis.error_reply('it now serves another log') end
	return redis.call('SET', KEYS[1], ARGV[2])`

// Redis gives the Resolution model or the ClickStream. Both may be in one database.
func Redis(kind Kind, place string, client *goredis.Client) Store {
	return Store{
		Kind: kind, Place: place, Shared: true,
		inspect: func(ctx context.Context, epochs []domain.Epoch) (Contents, error) {
			version, err := redisVersion(ctx, client)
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

func inspectRedis(ctx context.Context, client *goredis.Client, epochs []domain.Epoch) (Contents, error) {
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
func inspectUnlabelledRedis(ctx context.Context, client *goredis.Client, epochs []domain.Epoch) (Contents, error) {
	marks, err := redismodel.ReadMarks(ctx, client, epochs)
	if err != nil || len(marks) > 0 {
		return Contents{Marks: marks}, err
	}
	var cursor uint64
	for range scanPages {
		var keys []string
		keys, cursor, err = client.Scan(ctx, cursor, keyPrefix+"*", scanSize).Result()
		if err != nil {
			return Contents{}, err
		}
		for _, key := range keys {
			epoch, _, _ := strings.Cut(strings.TrimPrefix(key, keyPrefix), "}")
			if mark := (eventstore.Mark{Epoch: domain.Epoch(epoch)}); !slices.Contains(marks, mark) {
				marks = append(marks, mark)
			}
		}
		if cursor == 0 {
			break
		}
	}
	return Contents{Marks: marks}, nil
}
