package queries

import (
	"context"
	"time"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
)

const (
	// changesFromNow takes the place of a cursor, for a client that wants no earlier event.
	changesFromNow = "now"
	// changesPatience bounds the reads for one page. If it runs out, the page is short and its cursor carries on.
	changesPatience = 3 * time.Second
)

// A Change is one of a link's events.
type Change struct {
	audit.Entry
	Code domain.Code
	// Link is as it is now, and not as the event left it. It is the zero Link if it is no longer among those followed.
	Link domain.Link
}

// Changes are a page of changes, in the order of the log.
type Changes struct {
	Items []Change
	// Cursor asks for the changes that follow these. It is never empty.
	Cursor string
	// HasMore means that more may be waiting already.
	HasMore bool
	// Stale means that recent changes may be missing. A later page will have them.
	Stale bool
}

// Changes gives the events of an owner's links or, with no owner named, of every link that the caller may see.
// A client that keeps each change's Link, and drops the link when that is zero, has an exact copy of them.
func (s *Service) Changes(ctx context.Context, caller domain.Caller, ownerText string, paging Paging) (Changes, error) {
	if err := caller.MayReadLinks(); err != nil {
		return Changes{}, err
	}
	scope, err := s.changeScope(ctx, caller, ownerText)
	if err != nil {
		return Changes{}, err
	}
	ledger, err := eventstore.LoadLedger(ctx, s.config.Log)
	if err != nil {
		return Changes{}, err
	}
	seal, err := newCursorSeal(ledger)
	if err != nil {
		return Changes{}, err
	}
	r := changeReader{
		viewer:  s.viewer(caller),
		scope:   scope,
		listing: scope.listingIn(ledger.Epoch),
		links:   map[domain.Code]followedLink{},
		began:   time.Now(),
	}
	if paging.Cursor == changesFromNow {
		err = r.skipToNow(ctx)
	} else {
		err = r.resume(ctx, seal, paging.Cursor)
		if err == nil {
			err = r.readPage(ctx, paging.Limit)
		}
	}
	if err != nil {
		return Changes{}, err
	}
	entries, err := s.audit.Entries(ctx, r.records, r.visibilityOf)
	if err != nil {
		return Changes{}, err
	}
	page := Changes{Cursor: seal.close(r.cursor), HasMore: r.hasMore, Stale: r.stale}
	for _, entry := range entries {
		page.Items = append(page.Items, r.changeOf(entry))
	}
	return page, nil
}

// A changeReader reads one page of changes.
type changeReader struct {
	viewer
	scope changeScope
	// listing is what a cursor's Listing must be, if it has one.
	listing shortHash
	began   time.Time
	// cursor moves on as events are read. after and shown are the positions of its two marks.
	cursor       changeCursor
	after, shown eventstore.Position
	// links has each link that has been met.
	links map[domain.Code]followedLink
	// records are the events to give, and size is their bytes.
	records        []eventstore.Record
	size           int
	hasMore, stale bool
}

// A followedLink is a link as it is now, and what the caller may see of it.
type followedLink struct {
	domain.Link
	isReadable bool
	visible    audit.Visibility
}

// resume starts from a cursor, which may be empty. It refuses one whose client has seen what the log has since lost.
func (r *changeReader) resume(ctx context.Context, seal cursorSeal, text string) (err error) {
	if text == "" {
		r.cursor.Scope = r.scope.digest(nil, eventstore.Position{})
		return nil
	}
	if r.cursor, err = seal.open(text); err != nil {
		return err
	}
	if r.cursor.Listing != "" && r.cursor.Listing != r.listing {
		return errCursorOfOldLists
	}
	if r.after, err = r.cursor.After.find(ctx, r.config.Log); err != nil {
		return err
	}
	r.shown, err = r.cursor.Shown.find(ctx, r.config.Log)
	return err
}

// readPage goes on past events that are all left out, so that an empty page seldom has more behind it.
func (r *changeReader) readPage(ctx context.Context, limit int) error {
	readBatch := r.readLogBatch
	if !r.scope.isEveryLink() {
		current, err := r.config.Dashboard.Await(ctx)
		if err != nil {
			return err
		}
		r.stale = !current
		readBatch = r.readFeedBatch
	}
	for {
		if err := readBatch(ctx, limit); err != nil {
			return err
		}
		if !r.hasMore && !r.stale {
			r.cursor.Listing = ""
		}
		if !r.hasMore || len(r.records) > 0 || time.Since(r.began) > changesPatience {
			return nil
		}
	}
}

// isFull reports whether the page must end. One with nothing in it takes an event, however large or late.
func (r *changeReader) isFull(limit int) bool {
	isSpent := r.size > maxHistoryBytes || time.Since(r.began) > changesPatience
	return len(r.records) == limit || (isSpent && len(r.links) > 0)
}

// take moves the cursor past a link's event, and adds it to the page if the caller may see it. Of a link that they can
// no longer read, they see only that it changed hands.
func (r *changeReader) take(ctx context.Context, code domain.Code, record eventstore.Record) error {
	link, err := r.load(ctx, code, record)
	if err != nil {
		return err
	}
	r.moveTo(record)
	if link.isReadable || domain.MayChangeOwner(record.Type) {
		r.records = append(r.records, record)
		r.size += record.Size()
	}
	return nil
}

func (r *changeReader) moveTo(record eventstore.Record) {
	r.cursor.After = markOf(record)
	r.after = record.Position
	if !r.after.Before(r.shown) {
		r.cursor.Shown = eventMark{}
	}
}

// load gives a link as it is now. That can be ahead of the record, so the cursor notes the last event that it shows.
func (r *changeReader) load(ctx context.Context, code domain.Code, record eventstore.Record) (followedLink, error) {
	if link, known := r.links[code]; known && link.Revision >= record.Revision {
		return link, nil
	}
	current, err := eventstore.LoadLink(ctx, r.config.Log, code)
	if err != nil {
		return followedLink{}, err
	}
	if current.Revision != record.Revision {
		last, err := readEvent(ctx, r.config.Log, record.Stream, current.Revision)
		if err != nil {
			return followedLink{}, err
		}
		if r.shown.Before(last.Position) {
			r.cursor.Shown = markOf(last)
			r.shown = last.Position
		}
	}
	link := followedLink{Link: current, isReadable: r.caller.MayRead(current) == nil}
	link.visible = r.linkVisibility(ctx, current)
	r.links[code] = link
	return link, nil
}

func (r *changeReader) visibilityOf(
	_ context.Context, event eventstore.Event, _ eventstore.PrivateValues,
) (audit.Visibility, error) {
	code, _ := event.Stream.Link()
	return r.links[code].visible.Of(event), nil
}

func (r *changeReader) changeOf(entry audit.Entry) Change {
	code, _ := entry.Stream.Link()
	link := r.links[code]
	if !link.isReadable {
		clear(entry.Data)
	}
	change := Change{Entry: entry, Code: code}
	if link.isReadable && r.scope.covers(link.Owner) {
		change.Link = withhold(link.Link, link.visible)
	}
	return change
}
