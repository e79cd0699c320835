package audit_test

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
)

// A randomHistory is a log in the making, in which a few accounts and jobs do every kind of thing to a few links.
// The names overlap on purpose: a link, an account, a report and a sweep can all be called "1".
type randomHistory struct {
	random  *rand.Rand
	records []eventstore.Record
	last    map[eventstore.Stream]eventstore.Envelope

	links   []domain.Code
	reports []domain.ReportFiled
	sweeps  []domain.SweepID
}

const historyAccounts = 12

func newRandomHistory(random *rand.Rand, events int) *randomHistory {
	h := &randomHistory{random: random, last: map[eventstore.Stream]eventstore.Envelope{}}
	h.createLink()
	h.fileReport()
	h.startSweep()
	steps := []func(){
		h.createLink, h.retarget, h.retargetOften, h.fileReport, h.decideReport, h.eraseContact,
		h.startSweep, h.sweepLinks, h.undoSweep, h.changeAccount, h.keepBooks,
	}
	for len(h.records) < events {
		pick(random, steps)()
	}
	return h
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func (h *randomHistory) account() domain.AccountID {
	return domain.AccountID(fmt.Sprint(h.random.IntN(historyAccounts)))
}

func (h *randomHistory) actor() domain.Actor {
	if h.random.IntN(4) == 0 {
		return pick(h.random, domain.Jobs()).Actor()
	}
	return domain.Caller{Account: h.account()}.Actor()
}

// write adds an event about a second after the last, by clocks that differ by up to a minute.
func (h *randomHistory) write(stream eventstore.Stream, event domain.Event) {
	envelope := eventstore.Envelope{
		ID: uuid.New(), Stream: stream, Actor: h.actor(), Time: second(len(h.records) + h.random.IntN(60)),
	}
	if last, exists := h.last[stream]; exists {
		envelope.Revision = last.Revision + 1
		if envelope.Time.Before(last.Time) {
			envelope.Time = last.Time
		}
	}
	h.last[stream] = envelope
	h.records = append(h.records, must(eventstore.Encode(envelope, event)))
}

func (h *randomHistory) createLink() {
	code := domain.Code(fmt.Sprint(len(h.links)))
	h.links = append(h.links, code)
	created := domain.LinkCreated{
		Code: code, Owner: h.account().Owner(), URL: "https://example.org/", CreatedAt: time.Now(),
	}
	h.write(eventstore.LinkStream(code), created)
}

func (h *randomHistory) retarget() {
	h.write(eventstore.LinkStream(pick(h.random, h.links)), domain.LinkRetargeted{URL: "https://example.net/"})
}

// retargetOften gives the first link a stream that takes several reads.
func (h *randomHistory) retargetOften() {
	for range 5 {
		h.write(eventstore.LinkStream(h.links[0]), domain.LinkRetargeted{URL: "https://example.com/"})
	}
}

func (h *randomHistory) fileReport() {
	filed := domain.ReportFiled{ReportID: domain.ReportID(fmt.Sprint(len(h.reports))), Code: pick(h.random, h.links)}
	h.reports = append(h.reports, filed)
	h.write(eventstore.ReportStream(filed.ReportID), filed)
}

func (h *randomHistory) decideReport() {
	report := pick(h.random, h.reports)
	h.write(eventstore.CaseStream(report.Code), domain.CaseDecided{Code: report.Code})
	h.write(eventstore.ReportStream(report.ReportID), domain.ReportDecided{Code: report.Code})
}

func (h *randomHistory) eraseContact() {
	h.write(eventstore.ReportStream(pick(h.random, h.reports).ReportID), domain.ReportContactErased{})
}

func (h *randomHistory) startSweep() {
	started := domain.SweepStarted{SweepID: domain.SweepID(fmt.Sprint(len(h.sweeps)))}
	started.SweepTarget = pick(h.random, []domain.SweepTarget{{Domain: "example.org"}, {Account: h.account().Owner()}})
	h.sweeps = append(h.sweeps, started.SweepID)
	h.write(eventstore.SweepStream(started.SweepID), started)
}

// sweepLinks claims two links and blocks one, as when the other was retargeted in between.
func (h *randomHistory) sweepLinks() {
	sweep := pick(h.random, h.sweeps)
	codes := []domain.Code{pick(h.random, h.links), pick(h.random, h.links)}
	h.write(eventstore.SweepStream(sweep), domain.SweepClaimed{Codes: codes})
	h.write(eventstore.LinkStream(codes[0]), domain.LinkBlocked{BlockID: sweep.BlockID(), Source: domain.SourceSweep})
	h.write(eventstore.SweepStream(sweep), domain.SweepAdvanced{Status: domain.SweepFinished})
}

func (h *randomHistory) undoSweep() {
	sweep := pick(h.random, h.sweeps)
	h.write(eventstore.SweepStream(sweep), domain.SweepUndoStarted{})
	lifted := domain.LinkUnblocked{BlockIDs: []domain.BlockID{sweep.BlockID()}}
	h.write(eventstore.LinkStream(pick(h.random, h.links)), lifted)
}

func (h *randomHistory) changeAccount() {
	confirmed := domain.AdminConfirmed{Leaving: h.account()}
	events := []domain.Event{domain.AccountSuspended{}, domain.KeyRevoked{}, confirmed}
	h.write(eventstore.AccountStream(h.account()), pick(h.random, events))
}

func (h *randomHistory) keepBooks() {
	request := eventstore.RequestStream(h.account(), fmt.Sprint(len(h.records)))
	h.write(request, domain.CreateRequested{Code: pick(h.random, h.links)})
	h.write(eventstore.IDStream, domain.IDBlockReserved{})
}

// filter makes a filter with one part, or a few.
func (h *randomHistory) filter() audit.Filter {
	var filter audit.Filter
	parts := []func(){
		func() { filter.Link = pick(h.random, h.links) },
		func() { filter.Link = pick(h.random, h.links[:min(5, len(h.links))]) },
		func() { filter.Account = h.account().Owner() },
		func() { filter.Actor = h.actor().ID },
		func() { filter.Type = pick(h.random, h.records).Type },
		func() { filter.From = second(h.random.IntN(len(h.records))) },
		func() { filter.To = second(h.random.IntN(len(h.records))) },
	}
	for range 1 + h.random.IntN(3) {
		pick(h.random, parts)()
	}
	return filter
}
