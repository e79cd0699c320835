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
		{ID: uuid.UUID{1}, Code: "menu", Owner: "shop", Time: noon, Audience: phone, Visitor: 1<<63 + 5},
		{ID: uuid.UUID{4}, Code: "menu", Time: noon, Audience: Audience{City: "Lund, SE"},
			Outcome: Outcome{Target: 20}},
		{ID: uuid.UUID{5}, Code: "menu", Time: noon, Outcome: Outcome{Refused: "blocked"}},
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

func TestABatchOfTheFirstVersionIsRead(t *testing.T) {
	id := uuid.UUID{1}
	payload := "\x01\x01" + string(id[:]) + "\x80\x80\x80\x80\x80\x40" + "\x04menu\x06" + "\x00\x04shop" +
		"\x00\x00\x02SE\x00\x00\x00\x01"
	want := Click{
		ID: id, Code: "menu", Owner: "shop", Revision: 3, Time: time.UnixMilli(1 << 40).UTC(),
		Audience: Audience{Country: "SE", Bot: true},
	}
	if got, err := Decode(nil, []byte(payload)); err != nil || !slices.Equal(got, []Click{want}) {
		t.Errorf("got %v, %v", got, err)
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
