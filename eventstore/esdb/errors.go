package esdb

import (
	"errors"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

var (
	errClosed  = errors.New("the store is closed")
	errConnect = errors.New("cannot connect")
	errRemoved = errors.New("its events were deleted or hidden on the server")
)

// hasCode stands in for the client's FromError, which does not unwrap.
func hasCode(err error, code client.ErrorCode) bool {
	failure, ok := errors.AsType[*client.Error](err)
	return ok && failure.IsErrorCode(code)
}

// isMissing reports whether the server said that a stream does not exist. The client gives the
// same code to any gRPC NotFound, which a follower or a proxy sends for reasons of its own.
func isMissing(err error) bool {
	_, fromGRPC := status.FromError(err)
	return hasCode(err, client.ErrorCodeResourceNotFound) && !fromGRPC
}

// leavesClientSound reports whether a client can be used again after an operation that ended this way.
func leavesClientSound(err error) bool {
	return err == nil || errors.Is(err, errRemoved) || hasCode(err, client.ErrorCodeStreamDeleted) ||
		status.Code(err) == codes.Canceled
}
