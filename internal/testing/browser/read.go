package browser

import (
	"slices"
	"strings"
	"time"
)

// scriptPatience is how long a page that has already loaded may take to change its text.
const scriptPatience = 15 * time.Second

// Within gives a view of the same tab that reads and finds only inside the first element that matches a CSS selector.
// The element is looked up at each use.
func (b *Browser) Within(selector string) *Browser {
	view := *b
	view.scope = append(slices.Clone(b.scope), selector)
	return &view
}

// URL gives the page's address.
func (b *Browser) URL() string {
	b.t.Helper()
	return ask[string](b, "url")
}

// Status gives the HTTP status with which the page came.
func (b *Browser) Status() int { return b.watcher.status(b.watcher.current()) }

// ExpectStatus checks the page's status. Without it, a page that came with 400 or more is a fault.
func (b *Browser) ExpectStatus(want int) {
	b.t.Helper()
	if got := b.Status(); got != want {
		b.fail("the status is %d, not %d", got, want)
	}
	b.watcher.expect(b.watcher.current())
}

// Text gives the visible text.
func (b *Browser) Text() string {
	b.t.Helper()
	return ask[string](b, "text")
}

// Shows checks that each text is visible, or soon becomes so. Any run of white space matches any other.
func (b *Browser) Shows(texts ...string) {
	b.t.Helper()
	deadline := time.Now().Add(scriptPatience)
	for _, text := range texts {
		for !contains(b.Text(), text) {
			if time.Now().After(deadline) {
				b.fail("%s does not show %q", b.place(), text)
			}
			ask[bool](b, "drawn")
		}
	}
}

// Lacks checks that none of the texts is visible now.
func (b *Browser) Lacks(texts ...string) {
	b.t.Helper()
	seen := b.Text()
	for _, text := range texts {
		if contains(seen, text) {
			b.fail("%s shows %q, and should not", b.place(), text)
		}
	}
}

// Clipboard gives the text that was last copied.
func (b *Browser) Clipboard() string {
	b.t.Helper()
	return ask[string](b, "clipboard")
}

func (b *Browser) place() string {
	if len(b.scope) == 0 {
		return "the page"
	}
	return strings.Join(b.scope, " ")
}

func contains(whole, part string) bool {
	return strings.Contains(strings.Join(strings.Fields(whole), " "), strings.Join(strings.Fields(part), " "))
}
