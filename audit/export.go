package audit

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// maxLine is well over the largest event.
const maxLine = 8 << 20

// VerifyExport checks that an exported log is, or extends, the one that a checkpoint signed.
// It gives how many events come after the checkpoint, of which it proves nothing.
func VerifyExport(export io.Reader, checkpoint Checkpoint) (later int64, err error) {
	var root rootBuilder
	lines := bufio.NewScanner(export)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		event, err := decodeExactly[Disclosure](lines.Bytes())
		leaf, leafErr := event.leaf()
		if err = errors.Join(err, leafErr); err != nil {
			return 0, fmt.Errorf("line %d is not an event as the server wrote it: %w", root.size+later+1, err)
		}
		if root.size < checkpoint.N {
			root.add(leaf)
		} else {
			later++
		}
	}
	switch {
	case lines.Err() != nil:
		return 0, fmt.Errorf("read the log: %w", lines.Err())
	case root.size < checkpoint.N:
		return 0, fmt.Errorf("the log has %d events and the checkpoint signed %d: events were dropped, or the export is older than the checkpoint", root.size, checkpoint.N)
	case root.tree() != checkpoint.Tree:
		return 0, fmt.Errorf("the log's first %d events are not those that were signed: one was changed, dropped, added or moved", checkpoint.N)
	}
	return later, nil
}
