package fakeesdb

import (
	"errors"
	"io"
	"math"

	"github.com/EventStore/EventStore-Client-Go/v4/protos/shared"
	"github.com/EventStore/EventStore-Client-Go/v4/protos/streams"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

const maxAppendBytes = 1 << 20

// Append serves one append. A follower that is not asked to be the leader passes it on.
func (s streamsService) Append(call streams.Streams_AppendServer) error {
	header, err := call.Recv()
	if err != nil {
		return err
	}
	name := string(header.GetOptions().GetStreamIdentifier().GetStreamName())
	if name == "" || name == "$$" {
		return status.Error(codes.InvalidArgument, "invalid stream name")
	}
	batch, err := receive(call)
	if err != nil {
		return err
	}
	if _, err := s.node.admit(call); err != nil {
		return err
	}
	log := s.node.cluster.log
	last, err := log.commit(name, expectation(header.GetOptions()), batch)
	switch {
	case errors.Is(err, errDeleted):
		return refuseDeleted(call, name)
	case err != nil:
		return call.SendAndClose(conflict(log.stream(name, math.MaxInt).last()))
	}
	position := &streams.AppendResp_Position{}
	// A repeat of an event that can no longer be read has no position.
	if last == batch[len(batch)-1] || last.revision >= log.stream(name, math.MaxInt).truncateBefore {
		position.CommitPosition, position.PreparePosition = last.position, last.position
	}
	return call.SendAndClose(
		&streams.AppendResp{Result: &streams.AppendResp_Success_{Success: &streams.AppendResp_Success{
			CurrentRevisionOption: &streams.AppendResp_Success_CurrentRevision{CurrentRevision: uint64(last.revision)},
			PositionOption:        &streams.AppendResp_Success_Position{Position: position},
		}}},
	)
}

func receive(call streams.Streams_AppendServer) ([]*event, error) {
	var batch []*event
	for size := 0; size <= maxAppendBytes; {
		request, err := call.Recv()
		switch {
		case errors.Is(err, io.EOF) && len(batch) == 0:
			return nil, status.Error(codes.Unimplemented, "the stand-in takes no empty appends")
		case errors.Is(err, io.EOF):
			return batch, nil
		case err != nil:
			return nil, err
		}
		e, err := proposed(request.GetProposedMessage())
		if err != nil {
			return nil, err
		}
		batch, size = append(batch, e), size+e.size()
	}
	return nil, status.Errorf(codes.InvalidArgument, "Maximum Append Size of %d Exceeded.", maxAppendBytes)
}

func expectation(options *streams.AppendReq_Options) int64 {
	switch expected := options.GetExpectedStreamRevision().(type) {
	case *streams.AppendReq_Options_Revision:
		return int64(min(expected.Revision, math.MaxInt64))
	case *streams.AppendReq_Options_NoStream:
		return noStream
	case *streams.AppendReq_Options_StreamExists:
		return streamExists
	default:
		return anyRevision
	}
}

func conflict(current int64) *streams.AppendResp {
	wrong := &streams.AppendResp_WrongExpectedVersion{}
	if current == noStream {
		wrong.CurrentRevisionOption = &streams.AppendResp_WrongExpectedVersion_CurrentNoStream{
			CurrentNoStream: &shared.Empty{},
		}
	} else {
		wrong.CurrentRevisionOption = &streams.AppendResp_WrongExpectedVersion_CurrentRevision{
			CurrentRevision: uint64(current),
		}
	}
	return &streams.AppendResp{Result: &streams.AppendResp_WrongExpectedVersion_{WrongExpectedVersion: wrong}}
}

func refuseDeleted(call grpc.ServerStream, name string) error {
	call.SetTrailer(metadata.Pairs("exception", "stream-deleted", "stream-name", name))
	return status.Errorf(codes.FailedPrecondition, "Event stream '%s' is deleted.", name)
}
