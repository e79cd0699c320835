package linkfile

import (
	"errors"
	"slices"
	"strings"
)

const (
	maxDepth = 16
	// maxShapes bounds the sets of keys whose columns are remembered.
	maxShapes = 64
	// containers are the keys under which APIs put their links.
	containers = "data links link items results result rows records urls shorturls shortlinks bitlinks pages"
)

var errStopped = errors.New("the caller wants no more rows")

// A walker finds the links within JSON, without holding more than a few.
type walker struct {
	scanner
	mapped  mapping
	shapes  []*columns
	section section
	// coded and codeless count the links so far.
	coded, codeless int
	queue
}

// item reads a link, or something that holds links.
func (w *walker) item(depth int) error {
	switch first := w.peek(); {
	case depth > maxDepth:
		return errSyntax
	case first == '{':
		return w.object(depth)
	case first == '[':
		return w.sequence(']', func() error { return w.item(depth + 1) })
	case depth == 0:
		return errSyntax
	}
	line := w.line
	text, err := w.value()
	switch {
	case err != nil:
		return err
	case depth == 1 && len(text) <= maxRecord && looksLikeURL(trim(text)):
		return w.link(record{line: line, cells: []string{trim(text)}, columns: w.columnsOf([]string{"url"})})
	}
	w.section.see(line, text)
	return w.emit(record{line: line, problem: "it is not a JSON object"})
}

// sequence reads the parts of an array or an object. It forgives a final comma.
func (w *walker) sequence(closer byte, part func() error) error {
	for w.advance(); !w.accept(closer); {
		if err := part(); err != nil {
			return err
		}
		if !w.accept(',') && w.peek() != closer {
			return errSyntax
		}
	}
	return nil
}

func (w *walker) object(depth int) error {
	r := record{line: w.line, cells: make([]string, 0, 16)}
	keys, size, isPage := make([]string, 0, 16), 0, false
	start, coded, codeless := w.count(), w.coded, w.codeless
	err := w.sequence('}', func() error {
		if w.peek() != '"' {
			return errSyntax
		}
		key, err := w.value()
		if err != nil || !w.accept(':') {
			return errSyntax
		}
		if first := w.peek(); (first == '[' || first == '{') && w.holdsLinks(key, keys, depth) {
			isPage = true
			return w.itemUnder(key, depth+1)
		}
		text, err := w.value()
		if size += len(key) + len(text); size > maxRecord || len(keys) == maxColumns {
			r.problem = tooLong
		} else {
			keys, r.cells = append(keys, key), append(r.cells, text)
		}
		return err
	})
	if err != nil {
		return err
	}
	r.columns = w.columnsOf(keys)
	w.flatten(&r)
	for i, cell := range r.cells {
		if !r.columns.dialect.ours() || r.columns.names[i] != "title" {
			r.cells[i] = trim(cell)
		}
	}
	switch {
	// Unless the links within have codes, a code such as 200 or "ok" may be theirs rather than an API's status.
	case isPage && !describesLink(r) && r.text(fieldCode) != "" && w.coded == coded && w.codeless > codeless:
		return w.refuseNested(r.line, start, errStatusOrCode)
	case isPage && !describesLink(r) && labelsClosedGroup(r) && w.count() > start:
		return w.refuseNested(r.line, start, errClosedGroup)
	case isPage && !describesLink(r):
		return w.emit(record{line: r.line, aside: "a page", claim: claimOf(r)})
	case w.count() > start:
		return w.refuseNested(r.line, start, errNested)
	}
	r.columns.learn([]record{r}, w.mapped)
	return w.link(r)
}

func labelsClosedGroup(r record) bool {
	for i, key := range r.columns.headers {
		if oneOf(fold(key), "name title label group folder category section") && namesClosedState(r.cells[i]) {
			return true
		}
	}
	return false
}

// itemUnder takes a key, such as "banned", as the heading of its own value alone.
func (w *walker) itemUnder(key string, depth int) error {
	outer := w.section
	w.section.see(w.line, key)
	err := w.item(depth)
	w.section = outer
	return err
}

func (w *walker) link(r record) error {
	if r.text(fieldCode) != "" || r.text(fieldShortURL) != "" {
		w.coded++
	} else {
		w.codeless++
	}
	r.under = w.section.closedBy
	return w.emit(r)
}

// holdsLinks reports whether the array or object under a key has links, rather than details of one.
func (w *walker) holdsLinks(key string, earlier []string, depth int) bool {
	name := fold(key)
	if oneOf(name, containers) || strings.HasPrefix(name, "link") && isDigits(name[4:]) {
		return !w.columnsOf(earlier).has(fieldURL)
	}
	if depth > 0 || name == "tags" || name == "blocks" || !w.opensObjects() {
		return false
	}
	c := w.columnsOf(earlier)
	return !c.has(fieldURL) && !c.has(fieldCode) && !c.has(fieldShortURL)
}

func (w *walker) columnsOf(keys []string) *columns {
	for _, c := range w.shapes {
		if slices.Equal(c.headers, keys) {
			return c
		}
	}
	if len(w.shapes) == maxShapes {
		w.shapes = nil
	}
	c := newColumns(slices.Clone(keys), w.mapped, true)
	w.shapes = append(w.shapes, c)
	return c
}
