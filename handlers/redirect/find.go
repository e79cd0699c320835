package redirect

import (
	"errors"
	"time"

	"linkledger/domain"
	"linkledger/readmodels/resolution"
)

// find gives the link at a path of the request's host, and the time by which to judge it.
func (h *Handler) find(r *Request, path domain.Path, now time.Time) (resolution.Answer, time.Time, error) {
	var err error
	reached, holdsFor, known := h.ShortDomains.Cached(r.Host, now)
	if !known {
		reached, holdsFor, err = h.ShortDomains.Reached(r.Client.Context(), r.Host, now)
		if err != nil {
			return resolution.Answer{}, now, err
		}
		now = time.Now()
	}
	code := domain.NewCode(reached.Name, path)
	answer, cached := h.Resolver.Cached(code, now)
	if !cached {
		answer, err = h.resolve(r, code, path)
		now = time.Now()
	}
	answer.FreshFor = min(answer.FreshFor, holdsFor)
	return answer, now, err
}

// resolve looks up a link that is not cached. An address with too many misses is refused here, and not earlier: it
// then costs the stores nothing more, while others who share it can still follow the links that are cached.
func (h *Handler) resolve(r *Request, code domain.Code, path domain.Path) (resolution.Answer, error) {
	address := h.Proxies.Address(r.Sender)
	if err := h.Misses.Check(address); err != nil {
		return resolution.Answer{}, err
	}
	answer, err := h.Resolver.Resolve(r.Client.Context(), code)
	if errors.Is(err, domain.ErrLinkNotFound) {
		answer, err = h.resolveOthers(r, code, path, answer)
	}
	if errors.Is(err, domain.ErrLinkNotFound) {
		if limited := h.Misses.Take(r.Client.Context(), address); limited != nil {
			return answer, limited
		}
	}
	return answer, err
}

// resolveOthers tries what else a path may mean, once its code has been found missing. The short domain may ignore
// case, and its host may have been registered a moment ago.
func (h *Handler) resolveOthers(
	r *Request, missing domain.Code, path domain.Path, answer resolution.Answer,
) (resolution.Answer, error) {
	current, err := h.ShortDomains.Current(r.Client.Context(), r.Host)
	if err != nil {
		return answer, err
	}
	sought := current.Seek(path)
	for _, code := range []domain.Code{sought.Exact, sought.Lower} {
		if code == "" || code == missing {
			continue
		}
		answer, err = h.Resolver.Resolve(r.Client.Context(), code)
		if !errors.Is(err, domain.ErrLinkNotFound) {
			return answer, err
		}
	}
	return answer, domain.ErrLinkNotFound
}
