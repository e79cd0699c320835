package fakeesdb

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/EventStore/EventStore-Client-Go/v4/protos/streams"
	"github.com/google/uuid"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

type subscription struct {
	node    *Server
	call    streams.Streams_ReadServer
	matches func(*event) bool
	// interval is the number of events scanned between checkpoints, or 0 with no filter.
	interval, scanned int
}

// subscribe follows $all, excluding the starting position.
func (s *Server) subscribe(call streams.Streams_ReadServer, options *streams.ReadReq_Options, held int) error {
	dropped := s.nextDrop()
	all, grown := s.cluster.log.prefix(held)
	next, exact, err := locate(all, options.GetAll())
	if err != nil {
		return err
	}
	if exact {
		next++
	}
	sub := subscription{node: s, call: call}
	if err := sub.filter(options.GetFilter()); err != nil {
		return err
	}
	confirmation := &streams.ReadResp_SubscriptionConfirmation{SubscriptionId: uuid.NewString()}
	confirmed := &streams.ReadResp{Content: &streams.ReadResp_Confirmation{Confirmation: confirmation}}
	if err := call.Send(confirmed); err != nil {
		return err
	}
	if err := sub.catchUp(all[next:]); err != nil {
		return err
	}
	for {
		select {
		case <-call.Context().Done():
			return status.FromContextError(call.Context().Err()).Err()
		case <-dropped:
			return status.Error(codes.Aborted, "the subscription was dropped")
		case <-grown:
		}
		next = len(all)
		all, grown = s.cluster.log.prefix(held)
		// A restore can have made the log shorter.
		if err := sub.deliver(all[min(next, len(all)):]); err != nil {
			return err
		}
	}
}

func (s *subscription) filter(options *streams.ReadReq_Options_FilterOptions) error {
	if options == nil {
		s.matches = func(*event) bool { return true }
		return nil
	}
	expression := cmp.Or(options.GetStreamIdentifier(), options.GetEventType())
	pattern, err := regexp.Compile(expression.GetRegex())
	if err != nil {
		return status.Error(codes.InvalidArgument, err.Error())
	}
	s.interval = int(cmp.Or(options.GetMax(), 32) * max(options.GetCheckpointIntervalMultiplier(), 1))
	s.matches = func(e *event) bool {
		text := e.stream
		if options.GetEventType() != nil {
			text = e.kind
		}
		if prefixes := expression.GetPrefix(); len(prefixes) > 0 {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
		}
		return pattern.MatchString(text)
	}
	return nil
}

func (s *subscription) catchUp(events []*event) error {
	if err := s.deliver(events); err != nil {
		return err
	}
	if s.interval > 0 && len(events) > 0 {
		if err := s.checkpoint(events[len(events)-1]); err != nil {
			return err
		}
	}
	return s.send(&streams.ReadResp{Content: &streams.ReadResp_CaughtUp_{CaughtUp: &streams.ReadResp_CaughtUp{}}})
}

func (s *subscription) deliver(events []*event) error {
	for _, e := range events {
		if s.matches(e) {
			if err := s.send(e.reply()); err != nil {
				return err
			}
		}
		s.scanned++
		if s.interval > 0 && s.scanned%s.interval == 0 {
			if err := s.checkpoint(e); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *subscription) checkpoint(e *event) error {
	at := &streams.ReadResp_Checkpoint{CommitPosition: e.position, PreparePosition: e.position}
	return s.send(&streams.ReadResp{Content: &streams.ReadResp_Checkpoint_{Checkpoint: at}})
}

func (s *subscription) send(reply *streams.ReadResp) error {
	if s.node.muted.Load() {
		return nil
	}
	return s.call.Send(reply)
}
