package clicks

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
)

func sampleClicks() []Click {
	noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	phone := Audience{
		ReferrerHost: "news.example",
		Country:      "SE",
		Device:       Mobile,
		Browser:      "Safari",
		OS:           "iOS",
	}
	return []Click{
		{ID: uuid.UUID{1}, Code: "menu", Owner: "shop", Time: noon, Audience: phone},
		{
			ID:       uuid.UUID{2},
			Code:     "menu",
			Owner:    "shop",
			Revision: 300,
			Time:     noon.Add(-time.Millisecond),
			Audience: Audience{Bot: true},
		},
		{ID: uuid.UUID{3}, Code: "zoo", Owner: "zoo", Time: noon.AddDate(1, 0, 0), Audience: phone},
	}
}

func TestABatchComesBackWholeOrNotAtAll(t *testing.T) {
	payload := Encode(sampleClicks())
	if got, err := Decode(nil, payload); err != nil || !slices.Equal(got, sampleClicks()) {
		t.Errorf("got %v, %v", got, err)
	}
	for end := range payload {
		if got, err := Decode(nil, payload[:end]); err == nil {
			t.Errorf("the first %d bytes gave %v", end, got)
		}
	}
	for name, spoil := range map[string]func(*Click){
		"no ID":       func(c *Click) { c.ID = uuid.Nil },
		"no code":     func(c *Click) { c.Code = "" },
		"a bad code":  func(c *Click) { c.Code = "a/b" },
		"no time":     func(c *Click) { c.Time = time.Time{} },
		"a NUL":       func(c *Click) { c.OS = "a\x00" },
		"a long host": func(c *Click) { c.ReferrerHost = Host(strings.Repeat("a", 300)) },
	} {
		batch := sampleClicks()
		spoil(&batch[0])
		if _, err := Decode(nil, Encode(batch)); err == nil {
			t.Errorf("a click with %s was read", name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Encode(sampleClicks()))
	f.Add([]byte{batchVersion, 0xff, 0xff, 0xff, 0xff, 0x0f})
	f.Fuzz(func(t *testing.T, payload []byte) {
		if batch, err := Decode(nil, payload); err == nil {
			if again, err := Decode(nil, Encode(batch)); err != nil || !slices.Equal(again, batch) {
				t.Errorf("%v came back as %v, %v", batch, again, err)
			}
		}
	})
}
