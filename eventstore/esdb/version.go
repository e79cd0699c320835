package esdb

import (
	"errors"
	"fmt"
	"slices"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"
)

// The lowest version is the first that says where an event is in the whole log when its stream is read.
const lowestMajor, lowestMinor = 22, 6

// ErrTooOld means that the server lacks features that the store needs.
var ErrTooOld = errors.New("this EventStoreDB server is too old")

// checkVersion takes the version that the client learnt when it connected. That is zero if the server did not say.
func checkVersion(version client.ServerVersion) error {
	if slices.Compare([]int{version.Major, version.Minor}, []int{lowestMajor, lowestMinor}) >= 0 {
		return nil
	}
	found := fmt.Sprintf("it is version %d.%d", version.Major, version.Minor)
	if version.Major == 0 {
		found = "it does not give its version"
	}
	return fmt.Errorf("%w: %s, and Linkledger needs %d.%d or later", ErrTooOld, found, lowestMajor, lowestMinor)
}
