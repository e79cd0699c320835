package console

import (
	"context"
	"fmt"
	"net/url"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/queries"
)

const (
	holdsPath = "/holds"
	// releaseForm is the name of each hold's form, on any page.
	releaseForm formName = "release"
)

func (s *server) showHolds(ctx context.Context, r *request) (reply, error) {
	found, err := s.Queries.Holds(ctx, r.caller, r.paging(pageSize))
	return page{view: "holds", Title: "Holds", Section: holdsPath, Stale: found.Stale, Data: found}, err
}

// changeListedHold serves the forms of the list. A reviewer who may not read accounts holds and releases them there.
func (s *server) changeListedHold(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.MayModerate(); err != nil {
		return nil, err
	}
	if code, isLink := domain.ParseCode(r.form.get("link")); isLink {
		return s.changeLinkHold(ctx, r, code, holdsPath)
	}
	id, err := s.Queries.FindAccount(ctx, r.caller, "account", r.form.get("account"))
	if err != nil {
		return nil, err
	}
	return s.changeAccountHold(ctx, r, id, holdsPath)
}

// changesHold reports whether the form places or releases a hold.
func (f *form) changesHold() bool { return f.action() == "hold" || f.action() == "release" }

func (f *form) placedBy() domain.AccountID { return domain.AccountID(f.get("placedBy")) }

// changeLinkHold places or releases a hold on a link, and leads back to the page at a path.
func (s *server) changeLinkHold(ctx context.Context, r *request, code domain.Code, back string) (reply, error) {
	change := commands.Change{Code: code, Reason: r.form.get("reason")}
	switch r.form.action() {
	case "hold":
		_, err := s.Commands.HoldLink(ctx, r.caller, change)
		return done(back, "The link is on hold, so it cannot be purged or erased."), err
	case "release":
		link, err := s.Commands.ReleaseLink(ctx, r.caller, change, r.form.placedBy())
		return done(back, releasedText(link.Holds)), err
	}
	return nil, errUnknownAction
}

// changeAccountHold is changeLinkHold for an account.
func (s *server) changeAccountHold(ctx context.Context, r *request, id domain.AccountID, back string) (reply, error) {
	switch reason := r.form.get("reason"); r.form.action() {
	case "hold":
		_, err := s.Commands.HoldAccount(ctx, r.Key, id, reason)
		return done(back, "The account is on hold, so its links cannot be purged or erased."), err
	case "release":
		account, err := s.Commands.ReleaseAccount(ctx, r.Key, id, reason, r.form.placedBy())
		return done(back, releasedText(s.Queries.ShowAccount(ctx, r.caller, account).Holds)), err
	}
	return nil, errUnknownAction
}

func releasedText(left domain.Holds) string {
	if len(left) > 0 {
		return "The hold is released, but another still stands."
	}
	return "The hold is released."
}

// holdSubject tells a reviewer's hold from an earlier one of theirs, which may have been for another matter.
func holdSubject(by domain.AccountID, among domain.Holds) subject {
	hold, _ := among.PlacedBy(by)
	return subject{name: "hold " + string(by), aspects: map[aspect]string{holdPlaced: fmt.Sprint(hold.At.UnixMicro())}}
}

// A shownHold is a screen with one of its holds, for the template that shows it.
type shownHold struct {
	screen
	Hold queries.Hold
}

// ShowingHold pairs the screen with a hold of the list.
func (s screen) ShowingHold(hold queries.Hold) shownHold { return shownHold{screen: s, Hold: hold} }

// HoldsOnLink pairs the screen with each of a link's holds.
func (s screen) HoldsOnLink(link domain.Link) []shownHold {
	return s.showingHolds(domain.ListedHold{Code: link.Code}, link.Holds)
}

// HoldsOnAccount pairs the screen with each of an account's holds.
func (s screen) HoldsOnAccount(account domain.Account) []shownHold {
	return s.showingHolds(domain.ListedHold{Account: account.ID}, account.Holds)
}

func (s screen) showingHolds(on domain.ListedHold, holds domain.Holds) []shownHold {
	shown := make([]shownHold, len(holds))
	for i, hold := range holds {
		on.Hold = hold
		shown[i] = s.ShowingHold(queries.Hold{ListedHold: on, ByName: domain.AccountName(s.OwnerName(hold.By.Owner()))})
	}
	return shown
}

// CanHoldLink reports whether the caller can place a hold on the link.
func (s screen) CanHoldLink(link domain.Link) bool { return s.Caller.ActionsOn(link).Hold }

// CanHoldAccount reports whether the caller can place a hold on the account, and would then see it.
func (s screen) CanHoldAccount(account domain.Account) bool {
	_, hasOne := account.Holds.PlacedBy(s.Caller.Account)
	return s.Caller.MayModerate() == nil && s.Caller.SeesHoldsOn(account.ID) && !hasOne
}

// CanRelease asks the decision itself, which is the same for a link and for an account.
func (h shownHold) CanRelease() bool {
	_, err := domain.Link{Holds: domain.Holds{h.Hold.Hold}}.Release(h.Caller, h.Hold.By, "any reason")
	return h.Caller.MayModerate() == nil && err == nil
}

// ReleaseForm gives this hold's form. Of the many on a page, only the one that was sent has what was typed.
func (h shownHold) ReleaseForm() *form {
	sent := h.Sent()
	isSent := sent.name == releaseForm && sent.placedBy() == h.Hold.By &&
		sent.get("link") == string(h.Hold.Code) && sent.get("account") == string(h.Hold.Account)
	shown := sent
	if !isSent {
		shown = newForm(releaseForm, url.Values{})
	}
	shown.digests = []string{holdSubject(h.Hold.By, domain.Holds{h.Hold.Hold}).digest(holdPlaced)}
	return shown
}

// ReasonField has an ID that no other hold's has.
func (h shownHold) ReasonField() field {
	reason := h.ReleaseForm().Field("reason", "Reason for releasing it")
	reason.ID = fmt.Sprintf("release-%s/%s/%s", h.Hold.Code, h.Hold.Account, h.Hold.By)
	return reason
}
