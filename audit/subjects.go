package audit

import (
	"linkledger/domain"
	"linkledger/eventstore"
)

// A subject is a link, an account, a team or a sweep that an event is about. It is also a term of the index.
//
// A link's own events have no subject: a search reads them from the link's stream, which spares the index a row for
// each. Nor have the events that track idempotency keys, since they change nothing.
type subject string

func linkSubject(code domain.Code) subject     { return subject("link:" + code) }
func accountSubject(id domain.OwnerID) subject { return subject("account:" + id) }
func sweepSubject(id domain.SweepID) subject   { return subject("sweep:" + id) }

// hasSubjects tells from a stream's name alone whether its events can have subjects.
func hasSubjects(stream eventstore.Stream) bool {
	_, isAccount := stream.Account()
	_, isCase := stream.Case()
	_, isTeam := stream.Team()
	_, isVisits := stream.Visits()
	owner, isOfWebhooks := stream.Webhooks()
	isOwnersWebhooks := isOfWebhooks && owner != domain.WholeService
	isErasures := stream == eventstore.ErasureStream
	return isAccount || isTeam || isCase || isVisits || isOwnersWebhooks || isErasures || sharesSubject(stream)
}

// sharesSubject reports whether every event of a stream is about what its first event names.
func sharesSubject(stream eventstore.Stream) bool {
	_, isReport := stream.Report()
	_, isSweep := stream.Sweep()
	return isReport || isSweep
}

// sharedSubject gives the link of a report, or the account of a sweep, from the first event of its stream.
// It is empty for the sweep of a domain.
func sharedSubject(first domain.Event) subject {
	switch first := first.(type) {
	case domain.ReportFiled:
		return linkSubject(first.Code)
	case domain.SweepStarted:
		if first.Account != "" {
			return accountSubject(first.Account)
		}
	}
	return ""
}

// subjectsOf gives what an event is about. lookUp gives the sharedSubject of a stream, and is called only for an event
// that does not name it.
func subjectsOf(event eventstore.Event, lookUp func(eventstore.Stream) (subject, error)) ([]subject, error) {
	if code, named := LinkOf(event); named {
		return []subject{linkSubject(code)}, nil
	}
	subjects := namedSubjects(event)
	if !sharesSubject(event.Stream) {
		return subjects, nil
	}
	shared := sharedSubject(event.Body)
	var err error
	if event.Revision > 0 {
		shared, err = lookUp(event.Stream)
	}
	if shared != "" {
		subjects = append(subjects, shared)
	}
	return subjects, err
}

func namedSubjects(event eventstore.Event) []subject {
	var subjects []subject
	switch body := event.Body.(type) {
	case domain.SweepClaimed:
		// A claim is about its own links only, so that a search for one link does not list a whole sweep's.
		for _, code := range body.Codes {
			subjects = append(subjects, linkSubject(code))
		}
		return subjects
	case domain.AdminConfirmed:
		subjects = append(subjects, accountSubject(body.Leaving.Owner()))
	case domain.TeamRoleSet:
		subjects = append(subjects, accountSubject(body.TeamID.Owner()))
	case domain.TeamLeft:
		subjects = append(subjects, accountSubject(body.TeamID.Owner()))
	case domain.AccountTransferStarted:
		subjects = append(subjects, accountSubject(body.To))
	}
	if id, isAccount := event.Stream.Account(); isAccount {
		subjects = append(subjects, accountSubject(id.Owner()))
	}
	if id, isTeam := event.Stream.Team(); isTeam {
		subjects = append(subjects, accountSubject(id.Owner()))
	}
	if owner, isOfWebhooks := event.Stream.Webhooks(); isOfWebhooks && owner != domain.WholeService {
		subjects = append(subjects, accountSubject(owner))
	}
	if id, isSweep := event.Stream.Sweep(); isSweep {
		subjects = append(subjects, sweepSubject(id))
	}
	return subjects
}

// LinkOf gives the one link that an event names: as its stream, as its case, or as the link that was reported,
// visited or erased.
func LinkOf(event eventstore.Event) (domain.Code, bool) {
	switch body := event.Body.(type) {
	case domain.ReportFiled:
		return body.Code, true
	case domain.ReportDecided:
		return body.Code, true
	case domain.VisitsTaken:
		return body.Code, true
	case domain.ErasureBegun:
		return body.Code, true
	case domain.ValuesErased:
		return body.Code, true
	}
	if code, isCase := event.Stream.Case(); isCase {
		return code, true
	}
	return event.Stream.Link()
}
