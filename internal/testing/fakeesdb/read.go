package fakeesdb

import (
	"slices"

	"github.com/EventStore/EventStore-Client-Go/v4/protos/streams"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Read serves reads and subscriptions.
func (s streamsService) Read(request *streams.ReadReq, call streams.Streams_ReadServer) error {
	held, err := s.node.admit(call)
	if err != nil {
		return err
	}
	switch options := request.GetOptions(); {
	case options.GetResolveLinks(), options.GetSubscription() != nil && options.GetAll() == nil:
		return status.Error(codes.Unimplemented, "the stand-in resolves no links, and has subscriptions only to $all")
	case options.GetSubscription() != nil:
		return s.node.subscribe(call, options, held)
	case options.GetAll() != nil:
		return s.node.readAll(call, options, held)
	default:
		return s.node.readStream(call, options, held)
	}
}

func backwards(options *streams.ReadReq_Options) bool {
	return options.GetReadDirection() == streams.ReadReq_Options_Backwards
}

// readStream includes the starting revision in both directions.
func (s *Server) readStream(call streams.Streams_ReadServer, options *streams.ReadReq_Options, held int) error {
	from := options.GetStream()
	name := string(from.GetStreamIdentifier().GetStreamName())
	stream := s.cluster.log.stream(name, held)
	if stream.tombstoned {
		return refuseDeleted(call, name)
	}
	if len(stream.events) == 0 || stream.truncateBefore == softDeleted {
		missing := &streams.ReadResp_StreamNotFound{StreamIdentifier: from.GetStreamIdentifier()}
		return call.Send(&streams.ReadResp{Content: &streams.ReadResp_StreamNotFound_{StreamNotFound: missing}})
	}
	length := uint64(len(stream.events))
	start := min(from.GetRevision(), length)
	if from.GetEnd() != nil {
		start = length
	}
	low, high := start, length
	if backwards(options) {
		low, high = 0, min(start+1, length)
	}
	low = min(max(low, uint64(stream.truncateBefore)), high)
	return s.send(call, options, stream.events[low:high])
}

// readAll includes the starting position going forwards, and excludes it going backwards.
func (s *Server) readAll(call streams.Streams_ReadServer, options *streams.ReadReq_Options, held int) error {
	all, _ := s.cluster.log.prefix(held)
	start, _, err := locate(all, options.GetAll())
	if err != nil {
		return err
	}
	if backwards(options) {
		return s.send(call, options, all[:start])
	}
	return s.send(call, options, all[start:])
}

// locate gives the index at which a position falls, and whether it names the event there.
func locate(all []*event, from *streams.ReadReq_Options_AllOptions) (int, bool, error) {
	if from.GetEnd() != nil {
		return len(all), false, nil
	}
	commit, prepare := from.GetPosition().GetCommitPosition(), from.GetPosition().GetPreparePosition()
	index, exact := find(all, commit)
	if commit != prepare || commit != 0 && !exact && index < len(all) {
		// The server takes whatever bytes are there for a record, and its failure is not mapped to a status of its own.
		return 0, false, status.Errorf(codes.Unknown, "no record begins at %d/%d", commit, prepare)
	}
	return index, exact, nil
}

func (s *Server) send(call streams.Streams_ReadServer, options *streams.ReadReq_Options, events []*event) error {
	order, left := slices.All(events), options.GetCount()
	if backwards(options) {
		order = slices.Backward(events)
	}
	for _, e := range order {
		if left == 0 {
			break
		}
		left--
		s.sent.Add(1)
		if err := call.Send(e.reply()); err != nil {
			return err
		}
	}
	return nil
}
