package domain

import (
	"strconv"
	"time"
)

// A NoticeKind says what a notice is about.
type NoticeKind string

// The kinds of notice.
const (
	NoticeBlocked        NoticeKind = "blocked"
	NoticeAppealUpheld   NoticeKind = "appeal-upheld"
	NoticeAppealRejected NoticeKind = "appeal-rejected"
	NoticeAppealClosed   NoticeKind = "appeal-closed"
)

// A Notice tells an owner what moderators did about a link. The console, the API and mail all show this one value.
// It holds only what the owner may read: no note, no reviewer, and nothing of a reporter's.
type Notice struct {
	Kind NoticeKind `json:"kind"`
	Code Code       `json:"code"`
	// Revision and At are those of the event that it tells of.
	Revision Revision  `json:"revision"`
	At       time.Time `json:"at"`
	Reason   Reason    `json:"reason,omitempty"`
	// The rest are set for a block.
	Ground    Ground   `json:"ground,omitempty"`
	Automatic bool     `json:"automatic,omitempty"`
	Evidence  Evidence `json:"evidence,omitempty"`
}

// MayBeNotice reports whether NoticeOf could make anything of an event, so that others need not be decoded.
func (t EventType) MayBeNotice() bool {
	return t == LinkBlocked{}.Type() || t == AppealDecided{}.Type()
}

// NoticeOf gives the notice that an event of a link calls for, if any. An imported block is no news, and gives none.
func NoticeOf(code Code, fact Fact) (Notice, bool) {
	notice := Notice{Code: code, Revision: fact.Revision, At: fact.At}
	switch e := fact.Event.(type) {
	case LinkBlocked:
		notice.Kind = NoticeBlocked
		notice.Reason = e.Reason
		notice.Ground = e.Ground
		notice.Automatic = e.Automatic
		notice.Evidence = e.Evidence
		return notice, e.Source != SourceImport
	case AppealDecided:
		notice.Kind = NoticeKind("appeal-" + e.Outcome)
		notice.Reason = e.Reason
		return notice, true
	}
	return Notice{}, false
}

// ID is the link's code, a dot and the revision.
func (n Notice) ID() string { return string(n.Code) + "." + strconv.FormatInt(int64(n.Revision), 10) }

// Heading says in a line what happened.
func (n Notice) Heading() string {
	code := string(n.Code)
	switch n.Kind {
	case NoticeAppealUpheld:
		return "Your appeal for " + code + " was upheld"
	case NoticeAppealRejected:
		return "Your appeal for " + code + " was rejected"
	case NoticeAppealClosed:
		return "Your appeal for " + code + " was closed"
	default:
		return "Your link " + code + " was blocked"
	}
}

// Explanation says what that means, and what the owner can do.
func (n Notice) Explanation() string {
	switch n.Kind {
	case NoticeAppealUpheld:
		return "The blocks that you appealed against were lifted. Any later block stays."
	case NoticeAppealRejected:
		return "The block stays. Each block can be appealed against once."
	case NoticeAppealClosed:
		return "The blocks that you appealed against were lifted before the appeal was decided. Any later block stays."
	default:
		return n.basis() + " If it is a mistake, you can appeal on the link's page, and a person will decide."
	}
}

func (n Notice) basis() string {
	ground := "this service's policy"
	if n.Ground == GroundLaw {
		ground = "the law"
	}
	if n.Automatic {
		return "The block was made automatically, and rests on " + ground + "."
	}
	return "The block rests on " + ground + "."
}

// MayReadNotices refuses a caller who cannot own links.
func (c Caller) MayReadNotices() error { return c.require(ScopeLinksRead, RoleOwner) }
