package redisstream

import (
	"context"
	"errors"
	"time"

	"linkledger/clicks"
)

// ShareKey implements clicks.KeyStore. Redis lets the key expire.
func (s *Stream) ShareKey(ctx context.Context, day time.Time, offered clicks.VisitorKey) (clicks.VisitorKey, error) {
	name := s.key("visitor-key:" + day.Format(time.DateOnly))
	life := max(time.Until(clicks.KeyExpiry(day)), time.Second)
	if err := s.client.SetNX(ctx, name, offered[:], life).Err(); err != nil {
		return clicks.VisitorKey{}, err
	}
	stored, err := s.client.Get(ctx, name).Bytes()
	if err != nil {
		return clicks.VisitorKey{}, err
	}
	if len(stored) != len(offered) {
		return clicks.VisitorKey{}, errors.New("the key " + name + " is damaged")
	}
	return clicks.VisitorKey(stored), nil
}
