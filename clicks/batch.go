package clicks

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"linkledger/domain"
)

const (
	batchVersion = 1
	maxDimension = 255
)

// A batch is the payload of one message.
type batch struct {
	Version int     `json:"version"`
	Clicks  []Click `json:"clicks"`
}

// Encode makes a message's payload.
func Encode(clicks []Click) ([]byte, error) {
	return json.Marshal(batch{Version: batchVersion, Clicks: clicks})
}

// Decode reads a payload. It refuses whatever a store might, so that a store's error always means an outage.
func Decode(payload []byte) ([]Click, error) {
	var b batch
	if err := json.Unmarshal(payload, &b); err != nil {
		return nil, fmt.Errorf("it is not a batch of clicks: %w", err)
	}
	if b.Version != batchVersion {
		return nil, fmt.Errorf("its version is %d and this release reads %d", b.Version, batchVersion)
	}
	for i, click := range b.Clicks {
		if !click.valid() {
			return nil, fmt.Errorf("its click %d lacks an ID, or has an impossible code, time or dimension", i)
		}
	}
	return b.Clicks, nil
}

func (c Click) valid() bool {
	for _, text := range [...]string{string(c.Owner), string(c.ReferrerHost), string(c.Country), string(c.Device), string(c.Browser), string(c.OS)} {
		if len(text) > maxDimension || strings.ContainsRune(text, 0) {
			return false
		}
	}
	_, named := domain.ParseCode(string(c.Code))
	return named && c.ID != uuid.Nil && c.Revision >= 0 && c.Time.Year() >= 2000 && c.Time.Year() < 2100
}
