package linkfile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"linkledger/wire"
)

// mapValue, in --map url=value, says that a JSON object is a map from codes to destinations.
const mapValue = "value"

const emptyNote = "The file is empty: either there were no links to export, or the export failed."

var (
	// jsonStart matches the start of an array or an object, even below comments.
	jsonStart = regexp.MustCompile(`^(?:\s*(?:#|//|\x60).*\n)*\s*(?:\[\s*[{["\]]|\{\s*["}])`)

	// lenient leaves it to the mapper to judge bytes that are not UTF-8, and a key that comes twice.
	lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}
)

// A jsonFile has links, or pages of them, alone, in arrays or one after another.
type jsonFile struct {
	source
	mapped mapping
}

// jsonReader reports false if the file is not JSON.
func jsonReader(s source, head string, mapped mapping) (reader, bool) {
	j := jsonFile{s, mapped}
	switch body := trim(head); {
	case body == "":
		return reader{kind: "JSON Lines", read: j.readLines, note: emptyNote}, true
	case mapped.column(fieldURL) == mapValue && body[0] == '{', !mapped.has(fieldURL) && isMap(body):
		return reader{kind: "JSON map", read: j.readMap}, true
	case body[0] != '[' && isMostlyObjects(body):
		return reader{kind: "JSON Lines", read: j.readLines}, true
	}
	return reader{kind: "JSON", read: j.readValues}, jsonStart.MatchString(head)
}

// isMap reports whether a text is one object, most of whose members have a URL under a key that names no column.
func isMap(body string) bool {
	var links, others int
	w := newWalker(nil, nil)
	w.begin(strings.NewReader(body), 1)
	// It may break off, since it is only the beginning of the file.
	_ = w.readMembers(func(key string) error {
		value, err := w.readText()
		if strings.Contains(value, "://") && value[0] != '[' && !isKnownName(fold(key)) && !isContainerKey(key) {
			links++
		} else {
			others++
		}
		return err
	})
	return body[0] == '{' && links > others && w.in.PeekKind() != '{'
}

// isMostlyObjects reports whether at least half of the lines are each a whole JSON object.
func isMostlyObjects(body string) bool {
	lines := slices.DeleteFunc(wire.Map(strings.Split(body, "\n"), trim), isJSONComment)
	count := len(lines)
	others := len(slices.DeleteFunc(lines, isObject))
	return others < count && 2*others <= count
}

func isJSONComment(line string) bool { return line == "" || strings.ContainsAny(line[:1], "#/`") }

// isObject also takes pages that have been joined with no line break.
func isObject(line string) bool {
	isValid := func(text string) bool { return jsontext.Value(text).IsValid(lenient...) }
	return strings.HasPrefix(line, "{") && (isValid(line) || isValid("["+strings.ReplaceAll(line, "}{", "},{")+"]"))
}

// readLines reads a file with an object on each line. A broken one is a refused row.
func (j jsonFile) readLines(yield func(record) error) (err error) {
	w := newWalker(j.mapped, yield)
	in := bufio.NewReader(j.text())
	for line := 1; err == nil; line++ {
		text, readErr := in.ReadString('\n')
		text = trim(text)
		switch {
		case exceptEOF(readErr) != nil:
		case isObject(text):
			err = w.readAll(strings.NewReader(text), line, w.readItem)
		case isJSONComment(text):
			w.headings.see(line, text)
		default:
			w.headings.see(line, strings.Split(text, "{")[0])
			err = yield(record{line: line, problem: "it is not valid JSON, with one object on the line"})
		}
		err = cmp.Or(err, readErr)
	}
	return exceptEOF(err)
}

// readValues reads any other JSON. A broken value ends the file, since nothing shows where the next one begins.
func (j jsonFile) readValues(yield func(record) error) error {
	w := newWalker(j.mapped, yield)
	return w.readAll(j.text(), 1, w.readItem)
}

func (j jsonFile) readMap(yield func(record) error) error {
	w := newWalker(j.mapped.without(fieldURL), yield)
	return w.readAll(j.text(), 1, func() error { return w.readMembers(w.readMapValue) })
}

// readAll calls readValue for each value of a text that starts on a line.
func (w *walker) readAll(text io.Reader, line int, readValue func() error) (err error) {
	w.begin(text, line)
	for err == nil {
		err = readValue()
	}
	switch syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the JSON breaks off at line %d; the file may have been cut short", w.lines.number)
	case isSyntax:
		return fmt.Errorf("the JSON is broken at or just after line %d: %w", w.line(), syntax.Err)
	}
	return exceptEOF(err)
}

// A lineCounter knows the line that has been read up to.
type lineCounter struct {
	in     io.Reader
	number int
}

// Read gives only a little at a time, so that the lines which the decoder has not used yet are quickly counted.
func (c *lineCounter) Read(into []byte) (int, error) {
	n, err := c.in.Read(into[:min(len(into), 4096)])
	c.number += bytes.Count(into[:n], []byte("\n"))
	return n, err
}

// readText gives a string's text, nothing for null, and the JSON of any other value.
func (w *walker) readText() (string, error) {
	value, err := w.in.ReadValue()
	switch kind := value.Kind(); {
	case err != nil || kind == 'n':
		return "", err
	case kind != '"':
		return string(value), nil
	case !slices.Contains(value, '\\'):
		return string(value[1 : len(value)-1]), nil
	}
	text, _ := jsontext.AppendUnquote(nil, value) // What is not UTF-8 becomes U+FFFD, which no address may have.
	return string(text), nil
}
