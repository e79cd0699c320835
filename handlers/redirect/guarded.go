package redirect

import (
	"errors"
	"net/http"
	"time"

	"linkledger/domain"
	"linkledger/handlers/pages"
	"linkledger/handlers/problem"
	"linkledger/readmodels/resolution"
)

// answerGuarded answers a visit to an active link that has a password, a limit or both. It is the only way to send
// such a link's destination, and does so only after the Guard has let the visitor through.
func (h *Handler) answerGuarded(r *Request, answer *resolution.Answer, visit domain.Visit, preview bool) Reply {
	link := &answer.Link
	if visit.NeedsPassword {
		if r.Method != http.MethodPost {
			return h.show(http.StatusOK, pages.Password, pages.View{Code: link.Code})
		}
		unlocked, err := h.Guard.Unlock(r.Client.Context(), link.LinkSeen, h.Proxies.Address(r.Sender), r.Password)
		if err != nil {
			return h.refusePassword(r, link.Code, err)
		}
		visit = h.visitAgain(r, link, unlocked)
	}
	if visit.TakesVisit {
		if preview || !h.isPersonsVisit(r) {
			return h.show(http.StatusOK, pages.Limited, pages.View{Code: link.Code})
		}
		latest, taken, err := h.Guard.Take(r.Client.Context(), link.LinkSeen)
		if err != nil {
			return h.fail(r, err)
		}
		if !taken {
			visit = h.visitAgain(r, link, latest)
		}
		if !taken && visit.Status == domain.StatusActive {
			return h.fail(r, errOpenedMeanwhile)
		}
	}
	return h.send(r, answer, visit, time.Now())
}

var errOpenedMeanwhile = errors.Join(resolution.ErrUnknown, errors.New("the link opened while a visit was refused"))

// visitAgain replaces a cached link with the log's, and gives what the visitor gets from that.
func (h *Handler) visitAgain(r *Request, link *resolution.Route, latest domain.Link) domain.Visit {
	*link = resolution.RouteOf(latest)
	return link.Visit(time.Now(), h.visitorOf(r, link))
}

func (h *Handler) refusePassword(r *Request, code domain.Code, err error) Reply {
	failure := problem.From(err)
	switch {
	case errors.Is(err, domain.ErrWrongPassword):
		return h.show(failure.Status, pages.Password, pages.View{Code: code, WrongPassword: true})
	case failure.Status == http.StatusTooManyRequests:
		minutes := (failure.RetryAfter + 59) / 60
		reply := h.show(failure.Status, pages.TooManyTries, pages.View{Code: code, WaitMinutes: minutes})
		failure.SetLimitHeaders(reply.Page.Header)
		return reply
	}
	return h.fail(r, err)
}
