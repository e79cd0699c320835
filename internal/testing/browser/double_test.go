package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

func TestADoublePressSendsTheFormTwice(t *testing.T) {
	var posts atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, fmt.Sprint("/", posts.Add(1)), http.StatusSeeOther)
			return
		}
		fmt.Fprint(w, head, `<form method="post"><button>Send</button></form>`)
	}))
	defer server.Close()
	b := Start(t)
	b.Open(server.URL)
	for round := 1; round <= 5; round++ {
		b.DoublePress("Send")
		equal(t, b.URL(), fmt.Sprint(server.URL, "/", 2*round))
	}
}
