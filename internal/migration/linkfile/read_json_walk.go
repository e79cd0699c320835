package linkfile

import (
	"slices"
	"strings"
)

const (
	maxDepth = 16
	// maxKeySets bounds the sets of keys whose columns are remembered.
	maxKeySets = 64
	// containerKeys are the keys under which APIs put their links.
	containerKeys = "data links link items results result rows records urls shorturls shortlinks bitlinks pages"
)

// The reasons for refusing an object that holds links.
const (
	linkAroundLinks = "has a code, destination or state of its own, and also holds links; " +
		"make each link one flat object"
	closedGroup = "holds links under a name that says they are closed; " +
		"give each of them a status, and rename it"
	statusOrCode = "has a code, and holds links that have none; " +
		"if that is an API's status, ignore it with --map code=, or else make each link one flat object"
)

// A walker finds the links within JSON, without holding more than a few.
type walker struct {
	scanner
	queue
	mapped   mapping
	keySets  []*columns
	headings headings
	// withCode and withoutCode count the links so far.
	withCode, withoutCode int
}

// readItem reads a link, or something that holds links.
func (w *walker) readItem(depth int) error {
	switch first := w.peek(); {
	case depth > maxDepth:
		return errSyntax
	case first == '{':
		return w.readObject(depth)
	case first == '[':
		return w.readUntil(']', func() error { return w.readItem(depth + 1) })
	case depth == 0:
		return errSyntax
	}
	line := w.lineNumber
	text, err := w.value()
	switch {
	case err != nil:
		return err
	// The file is an array of URLs.
	case depth == 1 && len(text) <= maxRecord && looksLikeURL(trim(text)):
		return w.pushLink(record{line: line, cells: []string{trim(text)}, columns: w.columnsOf([]string{"url"})})
	}
	w.headings.see(line, text)
	return w.push(record{line: line, problem: "it is not a JSON object"})
}

// readUntil reads the parts of an array or an object. It forgives a final comma.
func (w *walker) readUntil(closer byte, readPart func() error) error {
	w.advance()
	for !w.accept(closer) {
		if err := readPart(); err != nil {
			return err
		}
		if !w.accept(',') && w.peek() != closer {
			return errSyntax
		}
	}
	return nil
}

// readObject reads a link, or a page: an object that holds links and says nothing of any one of them.
func (w *walker) readObject(depth int) error {
	start := w.count()
	withCode, withoutCode := w.withCode, w.withoutCode
	r, hasContainer, err := w.readMembers(depth)
	if err != nil {
		return err
	}
	isPage := hasContainer && !describesLink(r)
	holdsRecords := w.count() > start
	noneHasCode := w.withCode == withCode && w.withoutCode > withoutCode
	switch {
	// In {"code": 200, "data": {"url": "…"}}, 200 may be an API's status or the link's code.
	case isPage && noneHasCode && r.text(fieldCode) != "":
		return w.refuseObject(r.line, start, statusOrCode)
	case isPage && holdsRecords && namesClosedGroup(r):
		return w.refuseObject(r.line, start, closedGroup)
	case isPage:
		return w.push(record{line: r.line, skipped: "a page", listing: listingSizeOf(r)})
	case holdsRecords:
		return w.refuseObject(r.line, start, linkAroundLinks)
	}
	r.columns.learnFromCells([]record{r}, w.mapped)
	return w.pushLink(r)
}

// readMembers gives an object's members as a record. Any that hold links are left out, and their links are queued.
func (w *walker) readMembers(depth int) (r record, hasContainer bool, err error) {
	r = record{line: w.lineNumber, cells: make([]string, 0, 16)}
	keys := make([]string, 0, 16)
	size := 0
	err = w.readUntil('}', func() error {
		if w.peek() != '"' {
			return errSyntax
		}
		key, err := w.value()
		if err != nil || !w.accept(':') {
			return errSyntax
		}
		if isByteIn(w.peek(), "[{") && w.isContainer(key, keys, depth) {
			hasContainer = true
			return w.readItemUnder(key, depth+1)
		}
		text, err := w.value()
		size += len(key) + len(text)
		if size > maxRecord || len(keys) == maxColumns {
			r.problem = tooLong
		} else {
			keys, r.cells = append(keys, key), append(r.cells, text)
		}
		return err
	})
	r.columns = w.columnsOf(keys)
	w.flatten(&r)
	for i, cell := range r.cells {
		// A title in our own export must read back exactly.
		if !r.columns.dialect.isOurs() || r.columns.names[i] != "title" {
			r.cells[i] = trim(cell)
		}
	}
	return r, hasContainer, err
}

// readItemUnder takes a key, such as "banned", as the heading of its own value alone.
func (w *walker) readItemUnder(key string, depth int) error {
	outer := w.headings
	w.headings.see(w.lineNumber, key)
	err := w.readItem(depth)
	w.headings = outer
	return err
}

func (w *walker) pushLink(r record) error {
	if r.text(fieldCode) != "" || r.text(fieldShortURL) != "" {
		w.withCode++
	} else {
		w.withoutCode++
	}
	r.closedBy = w.headings.closedBy
	return w.push(r)
}

// isContainer reports whether the array or object under a key holds links, rather than details of one.
func (w *walker) isContainer(key string, earlierKeys []string, depth int) bool {
	name := fold(key)
	// YOURLS numbers its links: link_1, link_2 and so on.
	if oneOf(name, containerKeys) || strings.HasPrefix(name, "link") && isDigits(name[len("link"):]) {
		return !w.columnsOf(earlierKeys).has(fieldURL)
	}
	if depth > 0 || oneOf(name, "tags blocks") || !w.atArrayOfObjects() {
		return false
	}
	c := w.columnsOf(earlierKeys)
	return !c.has(fieldURL) && !c.hasCodes()
}

// columnsOf remembers its answers, since most objects of a file have the same keys.
func (w *walker) columnsOf(keys []string) *columns {
	for _, c := range w.keySets {
		if slices.Equal(c.headers, keys) {
			return c
		}
	}
	if len(w.keySets) == maxKeySets {
		w.keySets = nil
	}
	c := newColumns(slices.Clone(keys), w.mapped, true)
	w.keySets = append(w.keySets, c)
	return c
}
