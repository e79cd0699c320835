package admission

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/handlers/visitor"
)

func callerWith(account string, role domain.Role) domain.Caller {
	return domain.Caller{Account: domain.AccountID(account), Roles: []domain.Role{role}}
}

// A crowd is requests that keep their turns until the test ends.
type crowd struct {
	running, refused atomic.Int64
	refusal          atomic.Pointer[problem.Problem]
}

// send returns once each request is running, waiting or refused.
func send(t *testing.T, gate *Gate, count int, caller domain.Caller, address string, lane Lane) *crowd {
	c := &crowd{}
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil)
	request.RemoteAddr = address
	for range count {
		go func() {
			leave, err := gate.Enter(t.Context(), request, caller, lane)
			if err != nil {
				c.refusal.Store(problem.From(err))
				c.refused.Add(1)
				return
			}
			c.running.Add(1)
			<-t.Context().Done()
			leave()
		}()
	}
	synctest.Wait()
	return c
}

func (c *crowd) expect(t *testing.T, running, refused int64, limit string) {
	t.Helper()
	if c.running.Load() != running || c.refused.Load() != refused {
		t.Fatalf("%d are running and %d were refused, want %d and %d",
			c.running.Load(), c.refused.Load(), running, refused)
	}
	if got := c.refusal.Load(); refused > 0 && (got.Status != 503 || !strings.Contains(got.Detail, limit)) {
		t.Errorf("the refusal is %+v, want %q", got, limit)
	}
}

func TestASenderWaitsOnlyForItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := NewGate(nil, visitor.Proxies{}, nil)
		hostile := send(t, gate, 400, callerWith("hostile", domain.RoleOwner), "192.0.2.1:1", Ordinary)
		hostile.expect(t, 32, 144, "32 at once for one account")
		send(t, gate, 32, callerWith("other", domain.RoleOwner), "192.0.2.1:1", Ordinary).expect(t, 32, 0, "")
		time.Sleep(2 * time.Second)
		synctest.Wait()
		hostile.expect(t, 32, 368, "32 at once for one account")
	})
}

func TestStrangersShareByNetwork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := NewGate(nil, visitor.Proxies{}, nil)
		send(t, gate, 128, domain.Caller{}, "[2001:db8::1]:1", Takedowns).expect(t, 16, 0, "")
		send(t, gate, 1, domain.Caller{}, "[2001:db8::2]:1", Ordinary).expect(t, 0, 1, "16 at once for one address")
		send(t, gate, 1, domain.Caller{}, "[2001:db8:1::2]:1", Ordinary).expect(t, 1, 0, "")
	})
}

func TestOnlyAModeratorTakesTheTakedownLane(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := NewGate(nil, visitor.Proxies{}, nil)
		for i := range 8 {
			send(t, gate, 32, callerWith(fmt.Sprint(i), domain.RoleOwner), "", Takedowns).expect(t, 32, 0, "")
		}
		late := send(t, gate, 1, callerWith("late", domain.RoleAuditor), "", Takedowns)
		send(t, gate, 16, callerWith("reviewer", domain.RoleReviewer), "", Takedowns).expect(t, 16, 0, "")
		time.Sleep(2 * time.Second)
		synctest.Wait()
		late.expect(t, 0, 1, "256 at once for all clients")
	})
}

func TestNoSenderCanFillALane(t *testing.T) {
	for _, l := range newLanes() {
		if l.share*4 > l.total {
			t.Errorf("one sender may have %d of the %d %s", l.share, l.total, l.name)
		}
	}
}

func TestATurnPassesOnAndNothingIsLeftBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLane(laneSize{total: 1, share: 1, queue: 1, wait: time.Second})
		first, second := sender{account: "first"}, sender{account: "second"}
		leave, err := l.enter(t.Context(), first)
		if err != nil {
			t.Fatal(err)
		}
		gone, cancel := context.WithCancel(t.Context())
		cancel()
		for _, from := range []sender{first, second} {
			if _, err := l.enter(gone, from); err == nil {
				t.Errorf("%s got a turn that was taken", from.account)
			}
		}
		time.AfterFunc(time.Second/2, leave)
		leaveNext, err := l.enter(t.Context(), first)
		if err != nil {
			t.Fatal(err)
		}
		leaveNext()
		if len(l.shares) != 0 || !l.turns.TryAcquire(1) {
			t.Errorf("the lane is not empty: %v", l.shares)
		}
	})
}

func TestTheDocsStateEveryLane(t *testing.T) {
	page, err := os.ReadFile("../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(strings.ToLower(string(page)), ",", "")
	for _, l := range newLanes() {
		row := fmt.Sprintf(`\n\| %s \|[^|]*\| %d \| %d \| %.0f s \| %d \|`,
			l.name, l.share, l.queue, l.wait.Seconds(), l.total)
		if !regexp.MustCompile(row).MatchString(text) {
			t.Errorf("docs/limits.md has no row like %s", row)
		}
	}
}
