package browser

import (
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
)

// A document is one page that the tab has shown.
type document struct {
	loader cdp.LoaderID
	url    string
}

// progress is what steps wait on.
type progress struct {
	documents int
	loading   bool
	held      int
	downloads int
	download  browser.EventDownloadProgress
}

// A watcher follows the browser's events, which arrive on other goroutines.
type watcher struct {
	changed chan struct{}

	mutex      sync.Mutex
	progress   progress
	frame      cdp.FrameID
	shown      []document
	statuses   map[cdp.LoaderID]int
	expected   map[cdp.LoaderID]bool
	requests   map[network.RequestID]string
	complaints []complaint
}

func newWatcher() *watcher {
	return &watcher{
		changed:  make(chan struct{}, 1),
		statuses: map[cdp.LoaderID]int{},
		expected: map[cdp.LoaderID]bool{},
		requests: map[network.RequestID]string{},
	}
}

func (w *watcher) see(event any) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.follow(event)
	w.judge(event)
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

func (w *watcher) follow(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		w.requests[e.RequestID] = e.Request.URL
	case *network.EventResponseReceived:
		if e.Type == network.ResourceTypeDocument {
			w.statuses[e.LoaderID] = int(e.Response.Status)
		}
	case *page.EventFrameNavigated:
		if e.Frame.ParentID == "" {
			w.frame = e.Frame.ID
			w.shown = append(w.shown, document{e.Frame.LoaderID, e.Frame.URL})
			w.progress.documents++
			w.progress.loading = true
		}
	case *page.EventFrameStoppedLoading:
		if e.FrameID == w.frame {
			w.progress.loading = false
		}
	case *fetch.EventRequestPaused:
		w.progress.held++
	case *browser.EventDownloadProgress:
		if e.State != browser.DownloadProgressStateInProgress && e.GUID != w.progress.download.GUID {
			w.progress.downloads++
			w.progress.download = *e
		}
	}
}

func (w *watcher) now() progress {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.progress
}

// await reports whether something came about in time.
func (w *watcher) await(done func(progress) bool) bool {
	deadline := time.After(patience)
	for !done(w.now()) {
		select {
		case <-w.changed:
		case <-deadline:
			return false
		}
	}
	return true
}

func (w *watcher) current() document {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(w.shown) == 0 {
		return document{url: "about:blank"}
	}
	return w.shown[len(w.shown)-1]
}

func (w *watcher) status(d document) int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.statuses[d.loader]
}

func (w *watcher) expect(d document) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.expected[d.loader] = true
}
