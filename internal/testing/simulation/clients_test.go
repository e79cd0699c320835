package simulation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

const (
	writers        = 4
	requestTimeout = 3 * time.Second
	// sendings is how often a command with an idempotency key is sent before its client gives up.
	sendings = 4
)

var errNotServing = fmt.Errorf("%w: the machine is not serving", eventstore.ErrUnavailable)

// A commandKind is the type of the event that a command records.
type commandKind domain.EventType

const (
	creating   commandKind = "LinkCreated"
	editing    commandKind = "LinkRetargeted"
	blocking   commandKind = "LinkBlocked"
	unblocking commandKind = "LinkUnblocked"
	disabling  commandKind = "LinkDisabled"
	enabling   commandKind = "LinkEnabled"
)

// A command is what a client asks for.
type command struct {
	kind commandKind
	mark string
	// code is empty for a create that leaves it to the service.
	code  domain.Code
	keyed bool
}

func urlOf(mark string) string { return "https://destination.example/" + mark }

// clients send commands and visits, and share what they have learnt.
type clients struct {
	world *world
	// requests are those that nobody waits for.
	requests sync.WaitGroup

	mu sync.Mutex
	// codes are those of the acknowledged links, oldest first.
	codes []domain.Code
}

// run sends requests until the context ends, and waits for their answers.
func (c *clients) run(ctx context.Context) {
	answered := context.WithoutCancel(ctx)
	for i := range writers {
		name := fmt.Sprint("w", i+1)
		d := newDice(c.world.seed, name)
		c.requests.Go(func() {
			for number := 1; sleep(ctx, d.between(0, time.Second)); number++ {
				c.sendUntilAnswered(answered, d, c.chooseCommand(d, fmt.Sprint(name, "-", number)))
			}
		})
	}
	d := newDice(c.world.seed, "visitors")
	for sleep(ctx, d.between(0, 30*time.Millisecond)) {
		c.startVisit(answered, pick(d, c.world.machines), c.chooseVisit(d))
	}
	c.requests.Wait()
}

func (c *clients) known() []domain.Code {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.codes)
}

func (c *clients) learn(code domain.Code) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.codes, code) {
		c.codes = append(c.codes, code)
	}
}

// chooseAlias gives one of a few names that change with time, so that clients race for a name, and visit it both before
// and after it is taken.
func (c *clients) chooseAlias(d *dice) domain.Code {
	const lifetime = 2 * time.Second
	return domain.Code(fmt.Sprint("alias-", int(time.Since(c.world.journal.began)/lifetime)+d.below(3)))
}

// chooseLink favours the oldest few links, so that their changes race, and the newest.
func (c *clients) chooseLink(d *dice) domain.Code {
	const few = 4
	codes := c.known()
	if len(codes) == 0 {
		return c.chooseAlias(d)
	}
	oldest := codes[:min(few, len(codes))]
	newest := codes[max(0, len(codes)-few):]
	return pick(d, pick(d, [][]domain.Code{oldest, newest, codes, codes}))
}

func (c *clients) chooseVisit(d *dice) domain.Code {
	switch {
	case d.oneIn(20):
		return domain.Code(fmt.Sprint("never-", d.below(5)))
	case d.oneIn(10):
		return c.chooseAlias(d)
	}
	return c.chooseLink(d)
}

func (c *clients) chooseCommand(d *dice, mark string) command {
	mix := []commandKind{
		creating, creating, creating, editing, editing, blocking, blocking, unblocking, unblocking, disabling, enabling,
	}
	chosen := command{kind: pick(d, mix), mark: mark, keyed: d.oneIn(2)}
	switch {
	case chosen.kind != creating:
		chosen.code = c.chooseLink(d)
	case d.oneIn(3):
		chosen.code = c.chooseAlias(d)
	}
	return chosen
}

// sendUntilAnswered repeats a keyed command on any machine. Now and then it sends a copy without waiting, as an
// impatient client does. Whoever gets an answer tries the link at once.
func (c *clients) sendUntilAnswered(ctx context.Context, d *dice, wanted command) {
	if wanted.keyed && d.oneIn(5) {
		second := pick(d, c.world.apis)
		c.requests.Go(func() { c.send(ctx, second, wanted) })
	}
	for range sendings {
		sent := c.send(ctx, pick(d, c.world.apis), wanted)
		if sent.err == nil {
			c.startVisit(ctx, pick(d, c.world.machines), sent.code)
		}
		if !wanted.keyed || !isOutage(sent.err) {
			return
		}
		c.world.journal.count("retries")
		time.Sleep(d.between(0, 500*time.Millisecond))
	}
}

// isOutage reports whether the API answers an error with 503. A command gives a conflict if its time runs out between
// two tries.
func isOutage(err error) bool {
	return errors.Is(err, eventstore.ErrUnavailable) || errors.Is(err, context.DeadlineExceeded) ||
		errors.Is(err, eventstore.ErrConflict)
}

// request has a machine's process answer, if it has one. The time of sending is when the process takes the request,
// which is the strictest that a client could hold it to.
func request(
	ctx context.Context, m *machine, code domain.Code, ask func(context.Context, *process, *exchange),
) exchange {
	p := m.take()
	e := exchange{sent: time.Now(), by: program{machine: m.name}, code: code, err: errNotServing}
	if p != nil {
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		e.by = p.program
		e.epoch = p.ledger.Epoch
		ask(ctx, p, &e)
	}
	e.answered = time.Now()
	return e
}

func (c *clients) send(ctx context.Context, m *machine, wanted command) sentCommand {
	sent := sentCommand{kind: wanted.kind, mark: wanted.mark}
	sent.exchange = request(ctx, m, wanted.code, func(ctx context.Context, p *process, e *exchange) {
		var link domain.Link
		if link, e.err = wanted.run(ctx, p.commands); e.err == nil {
			e.code = link.Code
			e.state = stateOf(link)
			c.learn(link.Code)
		}
	})
	j := c.world.journal
	j.write(func() { j.commands = append(j.commands, sent) })
	return sent
}

func (c command) run(ctx context.Context, service *commands.Service) (link domain.Link, err error) {
	admin := domain.Caller{Account: domain.AdminAccount, Roles: []domain.Role{domain.RoleAdmin}}
	switch {
	case c.kind == creating:
		input := wire.CreateLink{URL: urlOf(c.mark), Alias: string(c.code), Reason: c.mark}
		if c.keyed {
			input.IdempotencyKey = c.mark
		}
		created, err := service.Create(ctx, admin, input)
		return created.Link, err
	case c.keyed:
		keyed := commands.Request{Account: admin.Account, Key: c.mark, Payload: []byte(c.mark)}
		_, err = service.Once(ctx, keyed, func(ctx context.Context) (err error) {
			link, err = c.change(ctx, service, admin)
			return err
		})
		return link, err
	}
	return c.change(ctx, service, admin)
}

func (c command) change(ctx context.Context, service *commands.Service, caller domain.Caller) (domain.Link, error) {
	change := commands.Change{Code: c.code, Reason: c.mark}
	switch c.kind {
	case editing:
		return service.Edit(ctx, caller, change, wire.LinkChanges{URL: wire.Set(urlOf(c.mark))})
	case blocking:
		return service.Block(ctx, caller, change, commands.BlockLink{})
	case unblocking:
		return service.Unblock(ctx, caller, change, domain.BlockChoice{All: true})
	case disabling:
		return service.Disable(ctx, caller, change)
	default:
		return service.Enable(ctx, caller, change)
	}
}

func (c *clients) startVisit(ctx context.Context, m *machine, code domain.Code) {
	c.requests.Go(func() { c.visit(ctx, m, code) })
}

func (c *clients) visit(ctx context.Context, m *machine, code domain.Code) {
	var sent sentVisit
	sent.exchange = request(ctx, m, code, func(ctx context.Context, p *process, e *exchange) {
		answer, err := p.resolver.Resolve(ctx, code)
		sent.source = answer.Source
		sent.freshFor = answer.FreshFor
		e.err = err
		if link := answer.Link; err == nil {
			e.state = state{revision: link.Revision, status: link.Status(time.Now()), url: link.URL}
		}
		if errors.Is(err, domain.ErrLinkNotFound) {
			e.err = nil
		}
	})
	j := c.world.journal
	j.write(func() { j.visits = append(j.visits, sent) })
}

// changeOnEveryMachine has each machine make a link of each status.
func (c *clients) changeOnEveryMachine(ctx context.Context) {
	for _, m := range c.world.apis {
		for _, kind := range []commandKind{editing, blocking, disabling} {
			mark := fmt.Sprint("last-", m.name, "-", kind)
			created := c.send(ctx, m, command{kind: creating, mark: mark + "-link"})
			c.send(ctx, m, command{kind: kind, mark: mark, code: created.code})
		}
	}
}

func (c *clients) visitEverything(ctx context.Context) {
	for _, m := range c.world.machines {
		for _, code := range c.known() {
			c.visit(ctx, m, code)
		}
	}
}
