package server

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAnswersStopYieldingWhileALongJobRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var b bursts
		yields := func(taking time.Duration) (yielded bool) {
			b.join(func() {
				yielded = true
				time.Sleep(taking)
			})
			return yielded
		}
		if !yields(time.Millisecond) || !yields(slowYield) {
			t.Fatal("an answer did not yield, though no yield had been slow")
		}
		if yields(0) {
			t.Error("an answer yielded just after a slow yield")
		}
		time.Sleep(burstPause)
		if !yields(0) {
			t.Error("an answer did not yield after the pause")
		}
	})
}
