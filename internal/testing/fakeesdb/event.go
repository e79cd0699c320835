package fakeesdb

import (
	"strconv"
	"time"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/EventStore/EventStore-Client-Go/v4/protos/shared"
	"github.com/EventStore/EventStore-Client-Go/v4/protos/streams"
	"github.com/google/uuid"
)

// An event never changes once it is in the log.
type event struct {
	id                uuid.UUID
	kind, contentType string
	data, metadata    []byte

	stream   string
	revision int64
	position uint64
	created  time.Time
}

func newEvent(kind, data string) *event {
	return &event{id: uuid.New(), kind: kind, contentType: "application/json", data: []byte(data)}
}

func proposed(message *streams.AppendReq_ProposedMessage) (*event, error) {
	id := message.GetId().GetStructured()
	parsed, err := esdb.ParseUUIDFromInt64(id.GetMostSignificantBits(), id.GetLeastSignificantBits())
	return &event{
		id: parsed, kind: message.GetMetadata()["type"], contentType: message.GetMetadata()["content-type"],
		data: message.GetData(), metadata: message.GetCustomMetadata(),
	}, err
}

func (e *event) size() int { return len(e.kind) + len(e.data) + len(e.metadata) }

func (e *event) reply() *streams.ReadResp {
	most, least := esdb.UUIDAsInt64(e.id)
	id := &shared.UUID_Structured{MostSignificantBits: most, LeastSignificantBits: least}
	return &streams.ReadResp{Content: &streams.ReadResp_Event{Event: &streams.ReadResp_ReadEvent{
		Position: &streams.ReadResp_ReadEvent_CommitPosition{CommitPosition: e.position},
		Event: &streams.ReadResp_ReadEvent_RecordedEvent{
			Id:               &shared.UUID{Value: &shared.UUID_Structured_{Structured: id}},
			StreamIdentifier: &shared.StreamIdentifier{StreamName: []byte(e.stream)},
			StreamRevision:   uint64(e.revision),
			CommitPosition:   e.position,
			PreparePosition:  e.position,
			Data:             e.data,
			CustomMetadata:   e.metadata,
			Metadata: map[string]string{
				"type":         e.kind,
				"content-type": e.contentType,
				"created":      strconv.FormatInt(e.created.UnixNano()/100, 10),
			},
		},
	}}}
}
