package browser

import (
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Keys that do not print, for Keys.
const (
	Tab    = kb.Tab
	Enter  = kb.Enter
	Escape = kb.Escape
	Down   = kb.ArrowDown
	Up     = kb.ArrowUp
)

// Fill replaces what is in the visible field with that label, or else the first whose label contains it.
func (b *Browser) Fill(label, value string) {
	b.t.Helper()
	switch {
	case !ask[bool](b, "beginFilling", label, value):
	case value == "":
		b.Keys(kb.Backspace)
	default:
		send(b, input.InsertText, input.InsertTextParams{Text: value})
	}
}

// Choose picks an option of a select by its text.
func (b *Browser) Choose(label, option string) {
	b.t.Helper()
	ask[bool](b, "choose", label, option)
}

// Tick clicks a radio button or a checkbox, so it clears a checkbox that was ticked.
func (b *Browser) Tick(label string) {
	b.t.Helper()
	b.click(ask[point](b, "box", label), 1)
}

// Value gives what a field would send, which is nothing for a box that is not ticked.
func (b *Browser) Value(label string) string {
	b.t.Helper()
	return ask[string](b, "value", label)
}

// ErrorBeside gives the text of the visible .error that a field names in aria-describedby, if there is one.
func (b *Browser) ErrorBeside(label string) string {
	b.t.Helper()
	return ask[string](b, "errorBeside", label)
}

// Keys types, key by key, wherever the focus is.
func (b *Browser) Keys(keys ...string) {
	b.t.Helper()
	must(b, "type", chromedp.KeyEvent(strings.Join(keys, "")))
}

// PressEnter presses Enter, and waits for the page that it leads to.
func (b *Browser) PressEnter() {
	b.t.Helper()
	before := b.watcher.now()
	b.Keys(Enter)
	b.awaitPage(before, "pressing Enter")
}

// Focused gives the label or text of what has the focus, or nothing if nothing has.
func (b *Browser) Focused() string {
	b.t.Helper()
	return ask[string](b, "focused")
}
