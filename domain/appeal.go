package domain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

type (
	// An AppealID is the link's code, a dot and a number, so an appeal can be found in the log with no read model.
	AppealID string
	// A Statement is what an appellant or a reporter has to say.
	Statement string
	// An AppealStatus is open, or how the appeal ended.
	AppealStatus string
)

// The statuses of an appeal.
const (
	AppealOpen     AppealStatus = "open"
	AppealUpheld   AppealStatus = "upheld"
	AppealRejected AppealStatus = "rejected"
	// AppealClosed means that its blocks were lifted some other way.
	AppealClosed AppealStatus = "closed"
)

// AppealFiled asks for some blocks to be lifted.
type AppealFiled struct {
	AppealID  AppealID  `json:"appealId"`
	BlockIDs  []BlockID `json:"blockIds"`
	Statement Statement `json:"-"`
}

// AppealDecided ends an appeal. If it is upheld, a LinkUnblocked follows in the same append.
type AppealDecided struct {
	AppealID AppealID     `json:"appealId"`
	Outcome  AppealStatus `json:"outcome"`
	Reason   Reason       `json:"reason,omitempty"`
}

func (AppealFiled) Type() EventType   { return "AppealFiled" }
func (AppealDecided) Type() EventType { return "AppealDecided" }

// An Appeal is the state of one appeal.
type Appeal struct {
	ID        AppealID     `json:"id"`
	BlockIDs  []BlockID    `json:"blockIds"`
	Statement Statement    `json:"-"` // stays out of read models
	Status    AppealStatus `json:"status"`
	FiledAt   time.Time    `json:"filedAt"`
	DecidedAt time.Time    `json:"decidedAt,omitzero"`
	DecidedBy Actor        `json:"decidedBy,omitzero"`
	Reason    Reason       `json:"reason,omitempty"`
}

// Refusals to file or decide an appeal.
var (
	ErrAppealNotFound = &Refusal{Kind: NotFound, Cause: "appeal-not-found", Message: "there is no such appeal"}
	ErrNotBlocked     = &Refusal{
		Kind:    Conflict,
		Cause:   "link-not-blocked",
		Message: "there is no such block on the link, so there is nothing to appeal against",
	}
	ErrAppealedBefore = &Refusal{
		Kind:    Conflict,
		Cause:   "already-appealed",
		Message: "each block can be appealed against once, and that has been done",
	}
	ErrAppealEnded = &Refusal{Kind: Conflict, Cause: "appeal-decided", Message: "the appeal is no longer open"}
	ErrAppealOpen  = &Refusal{
		Kind:    Conflict,
		Cause:   "appeal-open",
		Message: "the link has an open appeal, which must be decided first",
	}
	ErrOwnAppeal = &Refusal{
		Kind:    Forbidden,
		Cause:   ErrOwnLink.Cause,
		Message: "nobody decides an appeal on their own link",
	}
	ErrOwnBlock = &Refusal{
		Kind:    Forbidden,
		Cause:   "own-block",
		Message: "an appeal must be decided by someone other than who made the block",
	}
)

// Link gives the link whose stream would hold the appeal.
func (id AppealID) Link() (Code, bool) {
	code, _, _ := strings.Cut(string(id), ".")
	return ParseCode(code)
}

// ParseStatement checks a statement given in the named field. It must say something.
func ParseStatement(field, text string) (Statement, error) {
	statement, err := parseText[Statement](field, text, maxNoteLength, manyLines)
	if err == nil && statement == "" {
		return "", required(field)
	}
	return statement, err
}

// Appeal gives one of the link's appeals.
func (l Link) Appeal(id AppealID) (Appeal, bool) {
	return find(l.Appeals, func(a Appeal) bool { return a.ID == id })
}

// BlocksNamedBy gives the standing blocks that upholding an appeal would lift.
func (l Link) BlocksNamedBy(appeal Appeal) []Block {
	return slices.DeleteFunc(slices.Clone(l.Blocks), func(b Block) bool { return !appeal.names(b) })
}

// Ended refuses a decision on an appeal that is no longer open, and says who ended it and how.
func (a Appeal) Ended() error {
	first := Act{By: a.DecidedBy, At: a.DecidedAt, Reason: a.Reason}
	return &RepeatError{First: first, done: "the appeal was already " + string(a.Status), refusal: ErrAppealEnded}
}

func (a Appeal) names(block Block) bool { return slices.Contains(a.BlockIDs, block.ID) }

// FileAppeal appeals against the block named or, when only is empty, every block not yet appealed against. There is no
// deadline.
func (l Link) FileAppeal(only BlockID, statement Statement) ([]Event, error) {
	if err := l.changeable(); err != nil {
		return nil, err
	}
	standing := l.blockIDs(func(b Block) bool { return only == "" || b.ID == only })
	if len(standing) == 0 {
		return nil, ErrNotBlocked
	}
	notAppealed := slices.DeleteFunc(standing, func(id BlockID) bool {
		return slices.ContainsFunc(l.Appeals, func(a Appeal) bool { return slices.Contains(a.BlockIDs, id) })
	})
	if len(notAppealed) == 0 {
		return nil, ErrAppealedBefore
	}
	id := AppealID(string(l.Code) + "." + strconv.Itoa(len(l.Appeals)+1))
	return []Event{AppealFiled{AppealID: id, BlockIDs: notAppealed, Statement: statement}}, nil
}

// ErrAppealAmbiguous keeps a reviewer who ends a false alarm from lifting a legal order with it, unawares.
var ErrAppealAmbiguous = &Refusal{
	Kind: Conflict, Cause: ErrBlockAmbiguous.Cause, Field: "all",
	Message: "the appeal is against several blocks, and one rests on the law; " +
		"ask for all to lift every one, or unblock the link by the ID of one",
}

// AppealTerms are the conditions under which an appeal is decided.
type AppealTerms struct {
	// Independent bars whoever made one of its blocks.
	Independent bool
	// All confirms that a legal block is to be lifted along with the others.
	All bool
}

// DecideAppeal upholds or rejects an open appeal.
func (l Link) DecideAppeal(by Caller, decision AppealDecided, terms AppealTerms) ([]Event, error) {
	appeal, found := l.Appeal(decision.AppealID)
	blocks := l.BlocksNamedBy(appeal)
	switch {
	case !found:
		return nil, ErrAppealNotFound
	case decision.Outcome != AppealUpheld && decision.Outcome != AppealRejected:
		return nil, InvalidValue("outcome", "must be upheld or rejected")
	case !by.JudgesAppealsOn(l):
		return nil, ErrOwnAppeal
	case appeal.Status != AppealOpen:
		return nil, appeal.Ended()
	case terms.Independent && slices.ContainsFunc(blocks, func(b Block) bool { return b.By == by.Account }):
		return nil, ErrOwnBlock
	case decision.Outcome == AppealUpheld && !terms.All && mixesLegalBlock(blocks):
		return nil, ErrAppealAmbiguous
	case decision.Outcome == AppealRejected && decision.Reason == "":
		return nil, required("reason")
	}
	return l.endAppeal(decision), nil
}

// endAppeal records a decision that has been checked, if its appeal is still open.
func (l Link) endAppeal(decision AppealDecided) []Event {
	appeal, _ := l.Appeal(decision.AppealID)
	if appeal.Status != AppealOpen {
		return nil
	}
	if decision.Outcome != AppealUpheld {
		return []Event{decision}
	}
	reason := cmp.Or(decision.Reason, "the appeal was upheld")
	lifted := LinkUnblocked{BlockIDs: l.blockIDs(appeal.names), Reason: reason}
	return []Event{decision, lifted}
}

func mixesLegalBlock(blocks []Block) bool {
	return len(blocks) > 1 && slices.ContainsFunc(blocks, func(b Block) bool { return b.Ground == GroundLaw })
}

func (l Link) evolveAppeals(fact Fact) []Appeal {
	appeals := slices.Clone(l.Appeals)
	switch e := fact.Event.(type) {
	case AppealFiled:
		appeals = append(appeals, Appeal{
			ID: e.AppealID, BlockIDs: e.BlockIDs, Statement: e.Statement, Status: AppealOpen, FiledAt: fact.At,
		})
	case AppealDecided:
		for i := range appeals {
			if appeals[i].ID == e.AppealID {
				appeals[i].Status = e.Outcome
				appeals[i].Reason = e.Reason
				appeals[i].DecidedAt = fact.At
				appeals[i].DecidedBy = fact.Actor
			}
		}
	}
	return appeals
}
