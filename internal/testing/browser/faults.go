package browser

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// loopback is the only host that the browser can reach.
const loopback = "127.0.0.1"

type complaint struct {
	text string
	// request is set on Chromium's line about a failed request. That of a document has its loader's ID.
	request network.RequestID
}

func (w *watcher) complain(format string, args ...any) {
	w.complaints = append(w.complaints, complaint{text: fmt.Sprintf(format, args...)})
}

func (w *watcher) judge(event any) {
	switch e := event.(type) {
	case *log.EventEntryAdded: // Violations of the content security policy are among these.
		if entry := e.Entry; entry.Level == log.EntryLevelError || entry.Level == log.EntryLevelWarning {
			c := complaint{text: fmt.Sprintf("%s %s: %s (%s)", entry.Source, entry.Level, entry.Text, entry.URL)}
			if entry.Source == log.EntrySourceNetwork {
				c.request = entry.NetworkRequestID
			}
			w.complaints = append(w.complaints, c)
		}
	case *runtime.EventConsoleAPICalled:
		switch e.Type {
		case runtime.ConsoleAPICalledTypeError, runtime.ConsoleAPICalledTypeWarning, runtime.ConsoleAPICalledTypeAssert:
			w.complain("console %s: %s", e.Type, describe(e.Args...))
		}
	case *runtime.EventExceptionThrown:
		w.complain(
			"%s %s (%s)", e.ExceptionDetails.Text, describe(e.ExceptionDetails.Exception), e.ExceptionDetails.URL,
		)
	case *page.EventJavascriptDialogOpening:
		w.complain("%s dialog: %s (%s)", e.Type, e.Message, e.URL)
	case *network.EventRequestWillBeSent:
		if leavesLoopback(e.Request.URL) {
			w.complain("request to another host: %s", e.Request.URL)
		}
	case *network.EventLoadingFailed:
		// Leaving a page cancels its requests, and a download cancels its navigation.
		if !e.Canceled {
			w.complain("could not load %s: %s %s", w.requests[e.RequestID], e.ErrorText, e.BlockedReason)
		}
	}
}

func leavesLoopback(address string) bool {
	if strings.HasPrefix(address, "data:") {
		return false
	}
	u, err := url.Parse(address)
	return err != nil || u.Host != "" && u.Hostname() != loopback
}

func describe(values ...*runtime.RemoteObject) string {
	var parts []string
	for _, value := range values {
		if value != nil {
			parts = append(parts, cmp.Or(value.Description, string(value.Value)))
		}
	}
	return strings.Join(parts, " ")
}

func (w *watcher) faults() []string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	var faults []string
	refused := map[cdp.LoaderID]bool{}
	for _, d := range w.shown {
		if status := w.statuses[d.loader]; status >= http.StatusBadRequest {
			refused[d.loader] = true
			if !w.expected[d.loader] {
				faults = append(
					faults, fmt.Sprintf("%s answered %d, and the test did not call ExpectStatus", d.url, status),
				)
			}
		}
	}
	for _, c := range w.complaints {
		if !refused[cdp.LoaderID(c.request)] {
			faults = append(faults, c.text)
		}
	}
	return faults
}
