package cli_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"linkledger/wire"
)

func TestACommandSurvivesALostAnswer(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	var toLose atomic.Int32
	lossy := stub(t, func(w http.ResponseWriter, r *http.Request) {
		// A real command begins with no connection. On a reused one, Go's transport would itself send again.
		w.Header().Set("Connection", "close")
		if toLose.Add(-1) < 0 {
			s.handler.ServeHTTP(w, r)
			return
		}
		s.handler.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	}).withKey(s.admin.key)

	toLose.Store(1)
	lossy.run("shorten", lunch)
	toLose.Store(2)
	failed := lossy.try("shorten", dinner)
	_, advice, _ := strings.Cut(failed.log, "--idempotency-key ")
	if failed.status != 1 || advice == "" {
		t.Fatalf("with no answer at all: %+v", failed)
	}
	lossy.run("shorten", dinner, "--idempotency-key", strings.Fields(advice)[0])
	if links := decode[wire.LinkList](t, s.admin.run("links", "--json")).Items; len(links) != 2 {
		t.Errorf("two commands made %d links", len(links))
	}

	countKeys := func() int { return len(decode[wire.Account](t, s.admin.run("accounts", "show", "--json")).Keys) }
	before := countKeys()
	toLose.Store(1)
	if lost := lossy.try("accounts", "add-key", "me"); lost.status != 1 || !strings.Contains(lost.log, "revoke-key") {
		t.Errorf("a key that was lost on its way: %+v", lost)
	}
	if made := countKeys() - before; made != 1 {
		t.Errorf("one command made %d keys", made)
	}
}
