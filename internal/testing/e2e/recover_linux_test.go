package e2e

import (
	"os"
	"testing"
)

// rewoundAfterALoss gives a stopped installation whose log must be recovered, and an output that takes nothing.
func rewoundAfterALoss(t *testing.T) (d *deployment, lost loss, fullDisk *os.File) {
	t.Helper()
	d = embedded(t)
	shop := d.beforeTheLoss()
	putBack := d.snapshotLog()
	lost = d.makeLoss(shop)
	putBack()
	d.api.stop()
	fullDisk, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	noError(t, err)
	t.Cleanup(func() { _ = fullDisk.Close() })
	return d, lost, fullDisk
}

func TestARecoveryThatIsRunAgainListsWhatTheFirstTryMended(t *testing.T) {
	t.Parallel()
	d, lost, fullDisk := rewoundAfterALoss(t)
	if first := d.tryInto(fullDisk, "recover", "--reason", "why"); first.status != 1 {
		t.Fatalf("recover exited with %d: %s", first.status, first.log)
	}
	listed := d.run("recover", "--reason", "why")
	d.startAPI()
	d.expectRecovered(lost, listed)
}

func TestARecoverysListOutlivesALostJSONResult(t *testing.T) {
	t.Parallel()
	d, lost, fullDisk := rewoundAfterALoss(t)
	listed := d.tryInto(fullDisk, "recover", "--reason", "why", "--json").log
	d.startAPI()
	d.expectRecovered(lost, listed)
}
