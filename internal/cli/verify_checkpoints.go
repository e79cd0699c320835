package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"linkledger/audit"
	"linkledger/wire"
)

// verifiedCheckpoint is how --json shows a checkpoint.
type verifiedCheckpoint struct {
	Events   int64     `json:"events"`
	Root     tlog.Hash `json:"root"`
	SignedAt time.Time `json:"signedAt"`
}

func newVerifiedCheckpoint(checkpoint audit.Checkpoint) verifiedCheckpoint {
	return verifiedCheckpoint{Events: checkpoint.N, Root: checkpoint.Hash, SignedAt: checkpoint.Time}
}

func describeCheckpoint(checkpoint audit.Checkpoint) string {
	return fmt.Sprintf("checkpoint of %d events signed at %s", checkpoint.N, timeText(checkpoint.Time))
}

func (c *verifyCommand) verifyCheckpoints(term terminal, keys []note.Verifier) error {
	checkpoints, err := c.readCheckpoints(keys)
	if err != nil {
		return err
	}
	if err := c.checkConsistent(checkpoints); err != nil {
		return err
	}
	slices.SortStableFunc(checkpoints, func(a, b audit.Checkpoint) int { return cmp.Compare(a.N, b.N) })
	if c.JSON {
		return printJSON(term.out, wire.NewList(wire.Map(checkpoints, newVerifiedCheckpoint), ""))
	}
	largest := checkpoints[len(checkpoints)-1]
	for _, checkpoint := range checkpoints[:len(checkpoints)-1] {
		fmt.Fprintf(term.out, "Verified: the %s extends the %s.\n",
			describeCheckpoint(largest), describeCheckpoint(checkpoint))
	}
	return nil
}

// checkConsistent checks checkpoints with the proofs of --consistency, and says how to fetch those that are missing.
func (c *verifyCommand) checkConsistent(checkpoints []audit.Checkpoint) error {
	var proofs []audit.ConsistencyProof
	for _, path := range c.Consistency {
		proof, err := readConsistencyProof(path)
		if err != nil {
			return notVerified(err)
		}
		proofs = append(proofs, proof)
	}
	err := audit.CheckConsistent(checkpoints, proofs)
	if missing, ok := errors.AsType[*audit.MissingProofsError](err); ok {
		var commands strings.Builder
		for _, from := range missing.From {
			fmt.Fprintf(&commands, "\n  linkledger audit consistency --from %[1]d --to %[2]d > proof-%[1]d-%[2]d.json",
				from, missing.To)
		}
		err = fmt.Errorf("%w. Fetch what is missing, and add --consistency for each file:%s", err, &commands)
	}
	if err != nil {
		return notVerified(err)
	}
	return nil
}
