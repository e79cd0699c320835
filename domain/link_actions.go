package domain

import "slices"

// LinkActions are the changes to a link that are worth offering to a caller. Each command still checks for itself.
type LinkActions struct {
	// Manage is switching the link off and on, and restoring it.
	Manage, Edit, Delete, Transfer bool
	// Purge cannot be undone, so it is offered only once the link has stopped redirecting.
	Purge                  bool
	Appeal, Block, Unblock bool
	Hold, Release, Erase   bool
}

// ActionsOn says what the caller can do with a link. It asks the decisions themselves, and so restates none of them.
func (c Caller) ActionsOn(link Link) LinkActions {
	manages := c.MayManage(link) == nil && link.changeable() == nil
	moderates := c.MayModerate() == nil && link.changeable() == nil
	route := link.Route()
	visit := route.Visit(link.UpdatedAt, Visitor{})
	stopped := visit.Status != StatusActive && visit.Status != StatusScheduled && !visit.IsFallback
	releases := func(hold Hold) bool { return changes(link.Release(c, hold.By, "any reason")) }
	return LinkActions{
		Manage:   manages,
		Edit:     manages && link.editable() == nil,
		Delete:   c.MayDelete(link) == nil && changes(link.Delete("")),
		Transfer: c.MayTransfer(link) == nil && link.changeable() == nil && (c.Administers() || !link.blocked()),
		Purge:    c.MayDispose(link) == nil && stopped && changes(link.Purge(c, "")),
		Appeal:   c.MayAppeal(link) == nil && changes(link.FileAppeal("", "")),
		Block:    moderates,
		Unblock:  moderates && changes(link.Unblock(c, BlockChoice{All: true}, "any reason")),
		Hold:     c.MayModerate() == nil && changes(link.Hold(HoldPlaced{By: c.Account, Note: "any reason"})),
		Release:  c.MayModerate() == nil && slices.ContainsFunc(link.Holds, releases),
		Erase:    c.MayErase() == nil && link.Exists(),
	}
}

// changes reports whether a decision would record something.
func changes(events []Event, err error) bool { return err == nil && len(events) > 0 }

// FreedByLifting reports whether the link is blocked, and would no longer be if these blocks were lifted.
func (l Link) FreedByLifting(ids []BlockID) bool {
	return l.blocked() && !slices.ContainsFunc(l.Blocks, func(b Block) bool { return !slices.Contains(ids, b.ID) })
}
