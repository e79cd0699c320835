package audit

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"iter"

	"golang.org/x/mod/sumdb/tlog"

	"linkledger/domain"
	"linkledger/eventstore"
)

// maxChunksHeld bounds the rows of the tree that one evidence file keeps in memory, at about 5 KiB each.
const maxChunksHeld = 256

// An EvidenceFile is an Evidence that has been proved and signed, and is ready to be written. It holds none of the
// events, since there may be any number: Write reads and proves them again.
type EvidenceFile struct {
	prover  Prover
	signed  signedTree
	code    domain.Code
	visible Visibility
	// events counts those that the statement covers.
	events int
	// erased counts their values that were erased by then.
	erased    int
	actors    actorNames
	statement string
}

// Evidence gives a link's events, with all that is needed to verify them but the public key.
// visibilityOf is given the link as it is after signing, which can take seconds, and says what to disclose.
func (p Prover) Evidence(
	ctx context.Context, code domain.Code, visibilityOf func(domain.Link) Visibility,
) (*EvidenceFile, error) {
	// The link is read after the checkpoint, so that no event in the checkpoint can be missing from it.
	signed, err := p.sign(ctx)
	if err != nil {
		return nil, err
	}
	link, err := eventstore.LoadLink(ctx, p.Reader.log, code)
	if err != nil {
		return nil, err
	}
	file := &EvidenceFile{prover: p, signed: signed, code: code, visible: visibilityOf(link), actors: actorNames{}}
	if err := file.signStatement(ctx); err != nil {
		return nil, err
	}
	// Evidence that shows an erasure's blanks must have the erasure too.
	link, err = eventstore.LoadLink(ctx, p.Reader.log, code)
	if err == nil && file.erased > 0 && int(link.Erasure.Revision) >= file.events {
		err = errErasedMeanwhile
	}
	return file, err
}

var errErasedMeanwhile = unavailable(errors.New("the link was erased while its evidence was being made"))

// signStatement proves every event, so that a fault is found before any of the file is sent.
// It hashes the same bytes as Evidence.statement does.
func (f *EvidenceFile) signStatement(ctx context.Context) error {
	contents := sha256.New()
	out := newJSONWriter(contents, true)
	out.text("[[")
	for proven, err := range f.provenEvents(ctx) {
		if err != nil {
			return err
		}
		var envelope eventstore.Envelope
		if err := json.Unmarshal(proven.Event.Envelope, &envelope); err != nil {
			return err
		}
		if err := f.actors.add(ctx, f.prover.Reader.log, envelope.Actor); err != nil {
			return err
		}
		out.item(f.events, proven)
		f.events++
		f.erased += proven.Event.countErased()
	}
	out.field("],", f.actors)
	out.text("]")
	if out.err != nil {
		return out.err
	}
	var err error
	f.statement, err = Sign(statementOf(f.code, f.events, f.signed.Tree, contents.Sum(nil)), f.signed.signer)
	return err
}

// Write writes the file as a json.Encoder would write its Evidence. After an error, what was written is incomplete.
func (f *EvidenceFile) Write(ctx context.Context, w io.Writer, escapeHTML bool) error {
	out := newJSONWriter(w, escapeHTML)
	out.field(`{"format":`, evidenceFormat)
	out.field(`,"code":`, f.code)
	out.text(`,"events":[`)
	written, erased := 0, 0
	for proven, err := range f.provenEvents(ctx) {
		if err != nil {
			return err
		}
		out.item(written, proven)
		if out.err != nil {
			return out.err
		}
		written++
		erased += proven.Event.countErased()
	}
	if erased != f.erased {
		return errErasedMeanwhile
	}
	if written != f.events {
		return ErrPastChanged
	}
	out.field(`],"actors":`, f.actors)
	out.field(`,"checkpoint":`, f.signed.text)
	out.field(`,"statement":`, f.statement)
	out.text("}\n")
	return out.err
}

// provenEvents gives the link's events that are in the checkpoint. An error is its last item.
func (f *EvidenceFile) provenEvents(ctx context.Context) iter.Seq2[ProvenEvent, error] {
	return func(yield func(ProvenEvent, error) bool) {
		tree := leafProver{tree: f.signed.Tree, stored: newChunks(ctx, f.prover.Tree.db, f.prover.Tree.generation)}
		stream := eventstore.LinkStream(f.code)
		for record, err := range eventstore.Scan(ctx, f.prover.Reader.log, stream, 0, eventstore.EndOfStream) {
			if err != nil {
				yield(ProvenEvent{}, err)
				return
			}
			// Events that were written after the checkpoint have no proof yet, so they are left out.
			if record.Revision > 0 && f.signed.through.Before(record.Position) {
				return
			}
			proven, err := tree.prove(record, f.visible)
			if !yield(proven, err) || err != nil {
				return
			}
		}
	}
}

// A leafProver proves that records are in a signed tree. It is quickest if they come in the log's order.
type leafProver struct {
	tree   tlog.Tree
	stored chunks
	// lastIndex is that of the last record proved.
	lastIndex int64
}

func (p *leafProver) prove(record eventstore.Record, visible Visibility) (proven ProvenEvent, err error) {
	if len(p.stored.loaded) > maxChunksHeld {
		clear(p.stored.loaded)
	}
	if proven.Event, err = disclose(p.stored.ctx, record, Always(visible)); err != nil {
		return proven, err
	}
	proven.Index, err = p.stored.indexIn(p.lastIndex/chunkLeaves, record.Position)
	if err == nil && proven.Index < 0 {
		proven.Index, err = p.stored.indexOf(record.Position)
	}
	if err != nil {
		return proven, err
	}
	if proven.Index < 0 || proven.Index >= p.tree.N {
		return proven, ErrPastChanged
	}
	p.lastIndex = proven.Index
	proven.Proof, err = tlog.ProveRecord(p.tree.N, proven.Index, p.stored)
	if err == nil && proven.check(p.tree) != nil {
		err = ErrPastChanged
	}
	return proven, err
}
