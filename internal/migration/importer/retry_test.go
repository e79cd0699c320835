package importer_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"linkledger/domain"
	"linkledger/internal/migration/importer"
	"linkledger/wire"
)

// A fakeServer creates every link, except where its functions say otherwise. Requests are numbered from 1.
type fakeServer struct {
	importer.Server
	failRequest func(request int) error
	failLink    func(request, index int) *wire.Problem
	sizes       []int
}

func (s *fakeServer) Import(_ context.Context, request wire.Import) ([]wire.ImportResult, error) {
	s.sizes = append(s.sizes, len(request.Links))
	if s.failRequest != nil {
		if err := s.failRequest(len(s.sizes)); err != nil {
			return nil, err
		}
	}
	results := make([]wire.ImportResult, len(request.Links))
	for i, link := range request.Links {
		results[i] = wire.NewImportResult(domain.Code(link.Code), domain.Destination(link.URL), false, "")
		if s.failLink != nil {
			results[i].Problem = s.failLink(len(s.sizes), i)
		}
	}
	return results, nil
}

var (
	limited     = &wire.Problem{Status: http.StatusTooManyRequests, Detail: "too fast", RetryAfter: 60}
	unavailable = &wire.Problem{Status: http.StatusServiceUnavailable, Detail: "no store"}
)

// importRows imports a list of links, and gives the pauses that the job made.
func importRows(ctx context.Context, t *testing.T, server importer.Server, rows int) (report, []time.Duration, error) {
	t.Helper()
	var pauses []time.Duration
	job := importer.Job{Server: server, Mode: importer.Import}
	job.Waiting = func(_ error, pause time.Duration) { pauses = append(pauses, pause) }
	got, err := try(ctx, t, job, strings.Repeat(lunch+"\n", rows))
	return got, pauses, err
}

func TestAnOutageIsWaitedOutForHalfAMinute(t *testing.T) {
	for _, cause := range []error{unavailable, fmt.Errorf("%w: no route", importer.ErrUnreachable)} {
		synctest.Test(t, func(t *testing.T) {
			// The first batch gets through, and the second never does.
			server := &fakeServer{failRequest: func(request int) error {
				if request == 1 {
					return nil
				}
				return cause
			}}
			began := time.Now()
			got, pauses, err := importRows(t.Context(), t, server, 1001)
			if !errors.Is(err, cause) || got.Created != 1000 || time.Since(began) != 31750*time.Millisecond {
				t.Errorf("got %v and %+v after %v", err, got.Summary, time.Since(began))
			}
			if want := "[250ms 500ms 1s 2s 4s 8s 16s]"; fmt.Sprint(pauses) != want {
				t.Errorf("it paused for %v, want %s", pauses, want)
			}
		})
	}
}

func TestARateLimitIsWaitedOutHoweverLongItTakes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &fakeServer{failRequest: func(request int) error {
			if request > 100 {
				return nil
			}
			return limited
		}}
		began := time.Now()
		got, _, err := importRows(t.Context(), t, server, 3)
		if err != nil || got.Created != 3 || time.Since(began) != 100*time.Minute {
			t.Errorf("got %v and %+v after %v", err, got.Summary, time.Since(began))
		}
	})
}

func TestOnlyTheLinksThatDidNotGetThroughAreSentAgain(t *testing.T) {
	for problem, pause := range map[*wire.Problem]time.Duration{limited: time.Minute, unavailable: time.Second / 4} {
		synctest.Test(t, func(t *testing.T) {
			// One link gets through each time, which is more often than an outage is tried.
			server := &fakeServer{failLink: func(_, index int) *wire.Problem {
				if index == 0 {
					return nil
				}
				return problem
			}}
			got, pauses, err := importRows(t.Context(), t, server, 10)
			if err != nil || got.Created != 10 || fmt.Sprint(server.sizes) != "[10 9 8 7 6 5 4 3 2 1]" {
				t.Errorf("got %v and %+v, from requests of %v links", err, got.Summary, server.sizes)
			}
			if !slices.Equal(pauses, slices.Repeat([]time.Duration{pause}, 9)) {
				t.Errorf("it paused for %v", pauses)
			}
		})
	}
}

func TestARefusalIsNotRepeated(t *testing.T) {
	forbidden := &wire.Problem{Status: http.StatusForbidden, Detail: "not yours"}
	whole := &fakeServer{failRequest: func(int) error { return forbidden }}
	if _, _, err := importRows(t.Context(), t, whole, 2); !errors.Is(err, forbidden) || len(whole.sizes) != 1 {
		t.Errorf("got %v after %d requests", err, len(whole.sizes))
	}
	each := &fakeServer{failLink: func(int, int) *wire.Problem { return forbidden }}
	if got, _, err := importRows(t.Context(), t, each, 2); err != nil || got.Refused != 2 || len(each.sizes) != 1 {
		t.Errorf("got %v and %+v after %d requests", err, got, len(each.sizes))
	}
}

func TestAPauseEndsWhenTheJobIsStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		began := time.Now()
		_, _, err := importRows(ctx, t, &fakeServer{failRequest: func(int) error { return limited }}, 1)
		if !errors.Is(err, context.DeadlineExceeded) || time.Since(began) != time.Second {
			t.Errorf("got %v after %v", err, time.Since(began))
		}
	})
}
