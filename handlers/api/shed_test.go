package api

import (
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
)

func TestUploadsOfUnknownLengthAreShedButATakedownIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLanes()
		fill := func(r route, length int64) (taken int) {
			for {
				_, err := l.takeTurn(t.Context(), r, &http.Request{ContentLength: length})
				if errors.Is(err, errOverloaded) {
					return taken
				}
				taken++
			}
		}
		got := [...]int{
			fill(route{public: true}, 10),
			fill(route{bulk: true}, -1),
			fill(route{}, -1),
			fill(route{takedown: true}, 10),
		}
		if want := [...]int{64, 15, 1, 64}; got != want {
			t.Errorf("reports, uploads, other calls and takedowns got %v turns, want %v", got, want)
		}
	})
}
