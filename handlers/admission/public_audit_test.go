package admission

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"linkledger/domain"
	"linkledger/handlers/visitor"
)

func TestOutsidersWhoFillTheirLaneHoldUpNobodyElse(t *testing.T) {
	t.Parallel()
	gate := NewGate(nil, visitor.Proxies{}, nil)
	// With a context that has ended, a request gets a turn only if one is free at once.
	noWait, cancel := context.WithCancel(t.Context())
	cancel()
	enters := func(host int, caller domain.Caller, lane Lane) bool {
		request := &http.Request{RemoteAddr: fmt.Sprintf("192.0.2.%d:1", host)}
		_, err := gate.Enter(noWait, request, caller, lane)
		return err == nil
	}
	admitted := 0
	for request := range 2000 {
		if enters(request/20, domain.Caller{}, PublicAudit) {
			admitted++
		}
	}
	if want := gate.lanes[PublicAudit].total; admitted != want {
		t.Errorf("%d outsiders' requests got a turn, want %d", admitted, want)
	}
	if !enters(0, domain.Caller{}, Ordinary) {
		t.Error("a report or a sign-in from an outsider's address got no turn")
	}
	if !enters(0, domain.Caller{Account: "auditor"}, PublicAudit) {
		t.Error("an account's request for a proof got no turn")
	}
}
