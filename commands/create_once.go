package commands

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"sync"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

// A keyedCreate is a create with an idempotency key. Not every store writes two streams at once, so it
// has two steps: a request record fixes the code and the event's ID, and then the link is
// written. Whoever finds the record, after any crash, finishes that same create.
type keyedCreate struct {
	*Service
	op     operation
	caller domain.Caller
	input  wire.CreateLink
	hash   domain.PayloadHash
	stream eventstore.Stream
	// admit charges the quota, once however often the create is planned.
	admit func() error
	// manageSecret is set for an anonymous link. It is the random part of its manage key.
	manageSecret string
}

func (s *Service) createOnce(
	ctx context.Context, op operation, caller domain.Caller, input wire.CreateLink,
) (Created, error) {
	if err := domain.CheckIdempotencyKey(input.IdempotencyKey); err != nil {
		return Created{}, err
	}
	hash, err := payloadHash("", input)
	if err != nil {
		return Created{}, err
	}
	create := keyedCreate{
		Service: s,
		op:      op,
		caller:  caller,
		input:   input,
		hash:    hash,
		stream:  eventstore.RequestStream(caller.Account, input.IdempotencyKey),
	}
	create.admit = sync.OnceValue(func() error {
		return s.admit(ctx, caller, domain.NewLink{Alias: domain.Code(input.Alias)})
	})
	created, err := create.run(ctx)
	if err == nil {
		// A repeat shows the link as it is now, and it may have gone to another owner since.
		err = caller.MayKnowOf(created.Link)
	}
	if err != nil {
		return Created{}, err
	}
	return created, nil
}

// checkSamePassword refuses a repeat with another password than the link was made with. The payload's hash cannot tell.
func (c keyedCreate) checkSamePassword(ctx context.Context, first eventstore.Record) error {
	created, err := linkAsCreated(ctx, c.store, first)
	if err != nil {
		return err
	}
	same, err := c.passwords.matches(ctx, c.caller.Account, created.Password, c.input.Password)
	if err == nil && !same {
		return domain.ErrKeyReused
	}
	return err
}

// payloadHash is stored for good, so its form must never change. It is a fast hash, and so covers only whether there is
// a password.
func payloadHash(prefix string, input wire.CreateLink) (domain.PayloadHash, error) {
	if input.Password != "" {
		input.Password = "given"
	}
	payload, err := json.Marshal(input) //nolint:gosec // The password has just been replaced.
	sum := sha256.Sum256(append([]byte(prefix), payload...))
	return domain.PayloadHash(hex.EncodeToString(sum[:])), err
}

func (c keyedCreate) run(ctx context.Context) (Created, error) {
	return retryConflicts(ctx, func() (Created, error) {
		request, err := c.loadRequest(ctx, c.stream, c.hash)
		if err != nil {
			return Created{}, err
		}
		var link domain.Link
		if !request.Exists() {
			request, link, err = c.beginWithLink(ctx)
		} else if request.PayloadHash != c.hash {
			request, err = c.begin(ctx, request)
		}
		if err != nil {
			return Created{}, err
		}
		if link.Exists() {
			return Created{Link: link}, nil
		}
		return c.finish(ctx, request)
	})
}

// lostItsCode reports whether a request is a create whose code went to another link. It has made nothing,
// and can make nothing without writing to its key's stream first, so its key is free for another payload.
func (s *Service) lostItsCode(ctx context.Context, request domain.Request) (bool, error) {
	if request.Code == "" || request.Reused() {
		return false, nil
	}
	first, issued, err := eventstore.ReadFirst(ctx, s.store, eventstore.LinkStream(request.Code))
	return issued && first.ID != request.EventID, err
}

// begin records the request. One that is refused records nothing, so its key stays free.
func (c keyedCreate) begin(ctx context.Context, before domain.Request) (domain.Request, error) {
	requested, _, err := c.planOrRefuse(ctx, before)
	if err != nil {
		return before, err
	}
	return extend(ctx, c.Service, c.op, c.stream, before, []domain.Event{requested})
}

// planOrRefuse is plan, but it lets a refusal stand only if the key's stream is still as it was before.
func (c keyedCreate) planOrRefuse(ctx context.Context, before domain.Request) (domain.CreateRequested, draft, error) {
	requested, wanted, refusal := c.plan(ctx)
	if refusal == nil {
		return requested, wanted, nil
	}
	// Another sending of this request may have made the link since the key was read. The alias would then be taken by
	// our own link, so start again rather than refuse.
	latest, err := eventstore.Load[domain.Request](ctx, c.store, c.stream)
	if err == nil && latest.Events != before.Events {
		err = eventstore.ErrConflict
	}
	return requested, wanted, cmp.Or(err, refusal)
}

// plan checks the input, and picks the link to reuse or the code to issue.
func (c keyedCreate) plan(ctx context.Context) (domain.CreateRequested, draft, error) {
	wanted, err := c.parseNewLink(ctx, c.caller, c.input)
	if err != nil {
		return domain.CreateRequested{}, wanted, err
	}
	place, err := c.place(ctx, c.op, wanted.NewLink, c.input.ReuseExisting, c.admit)
	if err != nil {
		return domain.CreateRequested{}, wanted, err
	}
	if place.existing.Exists() {
		// No link is made, so the quota has not counted this. But the key is recorded all the same.
		reused := domain.CreateRequested{Code: place.existing.Code, PayloadHash: c.hash}
		return reused, wanted, c.config.ChangeLimits.TakeChange(ctx, c.caller)
	}
	return domain.CreateRequested{Code: place.code, EventID: newUUID(), PayloadHash: c.hash}, wanted, nil
}

// finish answers from the link as the log has it, writing it first if need be. An append
// cannot say whether it wrote or only repeated another sending's, so the answer is always read back.
func (c keyedCreate) finish(ctx context.Context, request domain.Request) (Created, error) {
	wrote := false
	for range 2 * codeAttempts {
		first, issued, err := eventstore.ReadFirst(ctx, c.store, eventstore.LinkStream(request.Code))
		switch {
		case err != nil:
			return Created{}, err
		case !issued:
			wrote, err = c.writeLink(ctx, request)
		case request.Reused() || first.ID == request.EventID:
			link, err := eventstore.LoadLink(ctx, c.store, request.Code)
			if err == nil && c.input.Password != "" && !wrote {
				err = c.checkSamePassword(ctx, first)
			}
			return Created{Link: link, Reused: request.Reused()}, err
		case c.input.Alias != "" || c.input.ReuseExisting:
			// Another link has the code. Planning again either reuses that link or refuses the alias.
			request, err = c.begin(ctx, request)
		default:
			request, err = c.replaceCode(ctx, request)
		}
		if err != nil {
			return Created{}, err
		}
	}
	return Created{}, ErrNoFreeCode
}

// writeLink tries to issue the planned code. A conflict is no error: finish reads the stream to see who has the code.
func (c keyedCreate) writeLink(ctx context.Context, request domain.Request) (wrote bool, err error) {
	wanted, err := c.parseNewLink(ctx, c.caller, c.input)
	if err != nil {
		return false, err
	}
	_, err = c.issue(ctx, c.op, wanted, request.Code, request.EventID, c.manageKeyEvents(request.Code)...)
	if errors.Is(err, eventstore.ErrConflict) {
		return false, nil
	}
	return err == nil, err
}

// manageKeyEvents gives what an anonymous link begins with, besides its creation.
func (c keyedCreate) manageKeyEvents(code domain.Code) []domain.Event {
	if c.manageSecret == "" {
		return nil
	}
	return []domain.Event{domain.ManageKeyAdded{Hash: domain.NewManageKey(code, c.manageSecret).Hash()}}
}

// replaceCode records the next code before it is tried, so that all sendings of the request agree on it.
func (c keyedCreate) replaceCode(ctx context.Context, request domain.Request) (domain.Request, error) {
	code, err := c.nextCode(ctx, request.Code.ShortDomain())
	if err != nil {
		return request, err
	}
	return extend(ctx, c.Service, c.op, c.stream, request, []domain.Event{domain.CreateCodeReplaced{Code: code}})
}
