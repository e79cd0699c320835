package importer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"linkledger/wire"
)

// send gets the server's answer for each item that could be read. When only some get through, it sends the rest again.
// An import is safe to repeat, so after an outage it need not know what arrived.
func (j Job) send(ctx context.Context, batch []*item) error {
	pending := slices.DeleteFunc(slices.Clone(batch), func(i *item) bool { return i.Refusal != "" })
	if len(pending) == 0 {
		return nil
	}
	options := wire.ImportOptions{
		Owner:  j.Owner,
		Reason: "Imported from a file: " + j.File.Format,
		DryRun: j.Mode != Import,
	}
	policy := j.newRetryPolicy()
	sendPending := func(ctx context.Context) ([]wire.ImportResult, error) {
		answers, err := j.Server.Import(ctx, wire.Import{Links: wire.Map(pending, j.linkOf), ImportOptions: options})
		if err != nil {
			return nil, err
		}
		if len(answers) != len(pending) {
			return nil, fmt.Errorf("the server answered for %d of %d links", len(answers), len(pending))
		}
		for n, answer := range answers {
			pending[n].answer = answer
		}
		pending = slices.DeleteFunc(pending, (*item).isAnswered)
		if len(pending) == 0 {
			return answers, nil
		}
		if len(pending) < len(answers) {
			policy.Reset() // Some got through, so this is no outage.
		}
		return answers, pending[len(pending)-1].answer.Problem
	}
	_, err := retry(ctx, policy, sendPending)
	return err
}

// isAnswered reports whether the server's answer is final.
func (i *item) isAnswered() bool { return i.answer.Problem == nil || !isTemporary(i.answer.Problem) }

// linkOf adds to a row's link what the file alone cannot say.
func (j Job) linkOf(i *item) wire.ImportLink {
	link := i.ImportLink
	if link.Code == "" {
		link.Occurrence = i.Earlier
	}
	// A check needs the owner only to find a row with no code again.
	if j.Mode != Verify || link.Code == "" {
		link.Owner = j.owners[i.OldOwner]
	}
	// As a code, it could be taken for the key of a link on another short domain.
	if strings.Contains(link.Code, "~") {
		link.Code, link.Path = "", link.Code
	}
	return link
}
