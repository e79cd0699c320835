package cli

import (
	"context"
	"net/url"
	"strconv"
)

// maxProofBytes bounds an answer from a server that is being audited, and so is not trusted. It leaves room for
// thousands of restores.
const maxProofBytes = 16 << 20

// getProof is get for the routes that --public-audit opens.
func getProof(path string, query url.Values) call {
	proof := get(path, query)
	proof.keyIsOptional = true
	proof.maxAnswerBytes = maxProofBytes
	return proof
}

func getConsistency(from, to int64) call {
	query := url.Values{"from": {strconv.FormatInt(from, 10)}, "to": {strconv.FormatInt(to, 10)}}
	return getProof("/audit/consistency", query)
}

type consistencyCommand struct {
	connection `embed:""`

	From int64 `required:"" placeholder:"N" help:"The smaller checkpoint's number of events, which is its second line."`
	To   int64 `required:"" placeholder:"N" help:"The larger checkpoint's number of events."`
}

func (c *consistencyCommand) Run(ctx context.Context, api client) error {
	proof, err := api.send(ctx, getConsistency(c.From, c.To))
	if err != nil {
		return err
	}
	return printJSON(api.term.out, proof)
}
