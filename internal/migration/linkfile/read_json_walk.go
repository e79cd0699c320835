package linkfile

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// maxKeySets bounds the sets of keys whose columns are remembered.
	maxKeySets = 64
	// containerKeys are the keys under which APIs put their links.
	containerKeys = "data links items results result rows records urls shorturls shortlinks bitlinks pages"
	// otherThings are the keys of objects whose state is not the link's: "user": {"active": false} closes no link.
	otherThings = "user owner author creator createdby account team workspace project folder group campaign " +
		"domain qr qrcode dashboard"
)

// A walker finds the links within JSON, and holds only one at a time.
type walker struct {
	in       *jsontext.Decoder
	lines    lineCounter
	mapped   mapping
	yield    func(record) error
	keySets  []*columns
	headings headings
	// links counts the records so far, and codes those of them that have a code.
	links, codes int
}

func newWalker(mapped mapping, yield func(record) error) *walker {
	return &walker{in: new(jsontext.Decoder), mapped: mapped, yield: yield}
}

// begin turns to a text that starts on a line.
func (w *walker) begin(text io.Reader, line int) {
	w.lines = lineCounter{text, line}
	w.in.Reset(&w.lines, lenient...)
}

// line gives the line of what was read last.
func (w *walker) line() int { return w.lines.number - bytes.Count(w.in.UnreadBuffer(), []byte("\n")) }

// readParts calls readPart for each part of the array or object that is next.
func (w *walker) readParts(readPart func() error) error {
	_, err := w.in.ReadToken()
	for err == nil && w.in.PeekKind() != ']' && w.in.PeekKind() != '}' {
		err = readPart()
	}
	if err == nil {
		_, err = w.in.ReadToken()
	}
	return err
}

// readMembers calls readValue for each member of the object that is next.
func (w *walker) readMembers(readValue func(key string) error) error {
	return w.readParts(func() error {
		key, err := w.readText()
		if err != nil {
			return err
		}
		return readValue(key)
	})
}

// readItem reads a link, or something that holds links.
func (w *walker) readItem() error {
	switch w.in.PeekKind() {
	case '{':
		return w.readObject(newObject())
	case '[':
		return w.readParts(w.readItem)
	}
	text, err := w.readText()
	if err != nil {
		return err
	}
	w.headings.see(w.line(), text)
	return w.yield(record{line: w.line(), problem: `it is not a JSON object, such as {"url": "https://example.org/"}`})
}

// readMapValue reads what a map has for a code: a destination, or an object that has one.
func (w *walker) readMapValue(code string) error {
	if !hasScheme(code) && !isPath(code) {
		code = "/" + code
	}
	link := newObject()
	link.add("source", code)
	if w.in.PeekKind() == '{' {
		return w.readObject(link)
	}
	if err := w.readCell(link, "destination"); err != nil {
		return err
	}
	return w.yieldLink(w.recordOf(link, w.line()))
}

// An object gathers the members of a JSON object that do not hold links.
type object struct {
	keys, cells  []string
	size         int
	hasContainer bool
}

func newObject() *object { return &object{keys: make([]string, 0, 16), cells: make([]string, 0, 16)} }

func (o *object) add(key, text string) {
	o.size += len(key) + len(text)
	if !o.isTooLong() {
		o.keys = append(o.keys, key)
		o.cells = append(o.cells, trim(text))
	}
}

func (o *object) isTooLong() bool { return o.size > maxRecord || len(o.keys) == maxColumns }

// get gives the value of a key, or nothing.
func (o *object) get(key string) string { return cellAt(o.cells, slices.Index(o.keys, key)) }

func (w *walker) recordOf(o *object, line int) record {
	r := record{line: line, cells: o.cells, columns: w.columnsOf(o.keys)}
	if o.isTooLong() {
		r.problem = tooLong
	}
	return r
}

// readObject reads a link, or a page: an object that holds links and says nothing of any one of them.
func (w *walker) readObject(o *object) error {
	links, codes := w.links, w.codes
	// The brace has been peeked at, so it is the first one in the buffer.
	space, _, _ := bytes.Cut(w.in.UnreadBuffer(), []byte("{"))
	line := w.line() + bytes.Count(space, []byte("\n"))
	if err := w.readMembers(func(key string) error { return w.readMember(o, key) }); err != nil {
		return err
	}
	r := w.recordOf(o, line)
	holdsLinks := w.links > links
	switch {
	case !holdsLinks && !r.columns.has(fieldURL) && oneOf(o.get("type"), "header database table"):
		return w.yield(record{line: line, skipped: "as phpMyAdmin's " + o.get("type")})
	// With its keys sorted, a table's rows come before its name.
	case !r.columns.has(fieldURL) && (o.get("click_id") != "" || o.get("option_id") != ""):
		return w.yield(record{line: line, skipped: "as a click or an option of YOURLS"})
	case !holdsLinks && (!o.hasContainer || describesLink(r)):
		r.columns.learnFromCells([]record{r}, w.mapped)
		return w.yieldLink(r)
	case describesLink(r):
		return fmt.Errorf("the object at line %d has a code, destination or state of its own, and also holds links; "+
			"make each link one flat object", line)
	// In {"code": 200, "data": {"url": "…"}}, 200 may be an API's status or the link's code.
	case holdsLinks && w.codes == codes && r.text(fieldCode) != "":
		return fmt.Errorf("the object at line %d has a code, and holds links that have none; "+
			"if that is an API's status, ignore it with --map code=, or else make each link one flat object", line)
	case holdsLinks && namesClosedGroup(r):
		return fmt.Errorf("the object at line %d holds links under a name that says they are closed; "+
			"give each of them a status, and rename it", line)
	}
	return w.yield(record{line: line, skipped: "a page", listing: listingSizeOf(r)})
}

// readMember yields the links that a member holds, or else adds it to the object.
func (w *walker) readMember(o *object, key string) error {
	kind := w.in.PeekKind()
	if kind != '{' && kind != '[' {
		return w.readCell(o, key)
	}
	name := fold(key)
	earlier := w.columnsOf(o.keys)
	isOutermost := w.in.StackDepth() == 1
	switch {
	// phpMyAdmin exports every table of a database.
	case o.get("type") == "table" && !earlier.has(fieldURL) && !linksTable.MatchString(o.get("name")):
		return w.in.SkipValue()
	case isContainerKey(key) && !earlier.has(fieldURL):
		o.hasContainer = true
		return w.readUnder(key, w.readItem)
	// As in {"spring": [{"url": "…"}]}.
	case kind == '[' && isOutermost && !earlier.has(fieldURL) && !earlier.hasCodes() && !isKnownName(name):
		return w.readUnder(key, func() error { return w.readParts(w.readIfObject) })
	// Its members become columns such as meta.validUntil.
	case kind == '{' && !oneOf(name, otherThings) && name != "geo" && !hasName(name, field.isState):
		return w.readMembers(func(inner string) error { return w.readCell(o, key+"."+inner) })
	}
	return w.readCell(o, key)
}

func (w *walker) readCell(o *object, key string) error {
	text, err := w.readText()
	o.add(key, text)
	return err
}

func (w *walker) readIfObject() error {
	if w.in.PeekKind() != '{' {
		return w.in.SkipValue()
	}
	return w.readItem()
}

// readUnder takes a key, such as "banned", as the heading of its own value alone.
func (w *walker) readUnder(key string, readValue func() error) error {
	outer := w.headings
	w.headings.see(w.line(), key)
	err := readValue()
	w.headings = outer
	return err
}

func (w *walker) yieldLink(r record) error {
	w.links++
	if r.text(fieldCode) != "" || r.text(fieldShortURL) != "" {
		w.codes++
	}
	r.closedBy = w.headings.closedBy
	return w.yield(r)
}

// isContainerKey also takes link_1, link_2 and so on, as YOURLS numbers its links.
func isContainerKey(key string) bool {
	number, isLink := strings.CutPrefix(key, "link_")
	return oneOf(fold(key), containerKeys) || isLink && isDigits(number)
}

// linksTable matches the name of a table such as yourls_url or links.
var linksTable = regexp.MustCompile(`(?:url|link)s?$`)

// columnsOf remembers its answers, since most objects of a file have the same keys.
func (w *walker) columnsOf(keys []string) *columns {
	if i := slices.IndexFunc(w.keySets, func(c *columns) bool { return slices.Equal(c.headers, keys) }); i >= 0 {
		return w.keySets[i]
	}
	if len(w.keySets) == maxKeySets {
		w.keySets = nil
	}
	c := newColumns(slices.Clone(keys), w.mapped, true)
	w.keySets = append(w.keySets, c)
	return c
}
