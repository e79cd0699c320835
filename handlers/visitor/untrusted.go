package visitor

import (
	"log/slog"
	"net/http"
	"sync/atomic"

	"linkledger/domain"
)

// WarnOfUntrusted wraps a handler, and logs the first request that seems to come through a proxy that is not believed.
// All visitors then share that proxy's address and its limits, and nothing else would tell the operator why.
func (p Proxies) WarnOfUntrusted(next http.Handler, logger *slog.Logger) http.Handler {
	var warned atomic.Bool
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !warned.Load() && isForwarded(r.Header) {
			peer := parseAddress(r.RemoteAddr)
			// Anyone on the internet can send these headers, so from a public address they mean nothing.
			isPrivate := peer.IsValid() && !domain.IsPublic(peer)
			if isPrivate && !p.Trusts(peer) && !p.isLocalProxy(peer) && warned.CompareAndSwap(false, true) {
				logger.WarnContext(r.Context(),
					"ignoring X-Forwarded-For and other forwarded headers from a peer that is not trusted, so its "+
						"visitors share one address and its limits; if it is your proxy, add it to --trusted-proxies",
					"peer", peer)
			}
		}
		next.ServeHTTP(w, r)
	})
}

func isForwarded(header http.Header) bool {
	return header["X-Forwarded-For"] != nil || header["Forwarded"] != nil || header["X-Real-Ip"] != nil
}
