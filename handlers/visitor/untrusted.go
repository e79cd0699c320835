package visitor

import (
	"log/slog"
	"sync/atomic"

	"linkledger/domain"
)

// An UntrustedWarning logs the first request that seems to come through a proxy that is not believed.
// All visitors then share that proxy's address and its limits, and nothing else would tell the operator why.
type UntrustedWarning struct {
	Proxies Proxies
	Logger  *slog.Logger

	warned atomic.Bool
}

// Check looks at one request.
func (w *UntrustedWarning) Check(from Sender) {
	if w.warned.Load() || w.Proxies.believes(from.Peer) || !isForwarded(from.Header) {
		return
	}
	// Anyone on the internet can send these headers, so from a public address they mean nothing.
	isPrivate := from.Peer.IsValid() && !domain.IsPublic(from.Peer)
	if isPrivate && w.warned.CompareAndSwap(false, true) {
		w.Logger.Warn(
			"ignoring X-Forwarded-For and other forwarded headers from a peer that is not trusted, so its "+
				"visitors share one address and its limits; if it is your proxy, add it to --trusted-proxies",
			"peer", from.Peer)
	}
}

func isForwarded(header Header) bool {
	return header.Values("X-Forwarded-For") != nil || header.Values("Forwarded") != nil ||
		header.Values("X-Real-Ip") != nil
}
