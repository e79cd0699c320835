// Package admission decides whose requests a process works on, alike for the API and the console.
//
// The gate finds who sent a request before any of its body is read. The request then takes a turn in one lane, of
// which each account or address has only a share. So a sender who floods or stalls the service waits only for itself.
package admission

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/netip"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/visitor"
)

// A Gate checks keys and gives out turns. The API and the console of a process share one.
type Gate struct {
	commands   *commands.Service
	proxies    visitor.Proxies
	failedKeys visitor.Limit
	lanes      map[Lane]*lane
}

// NewGate makes a Gate. failedKeys limits how many bad keys one address may send.
func NewGate(service *commands.Service, proxies visitor.Proxies, failedKeys visitor.Limit) *Gate {
	return &Gate{commands: service, proxies: proxies, failedKeys: failedKeys, lanes: newLanes()}
}

// Address gives the address of the client, which may be behind proxies.
func (g *Gate) Address(r *http.Request) netip.Addr { return g.proxies.Address(visitor.SenderOf(r)) }

// CheckKey is Identify for a key that the client chose. It tells an address that keeps sending bad ones to wait.
// The key is checked first, since many clients may share one address, and the failures of one must never shut out
// another.
func (g *Gate) CheckKey(ctx context.Context, r *http.Request, key domain.APIKey) (domain.Caller, error) {
	caller, err := g.Identify(ctx, r, key)
	if errors.Is(err, domain.ErrBadKey) {
		err = cmp.Or(g.failedKeys.Take(ctx, g.Address(r)), err)
	}
	return caller, err
}

// Identify finds whose key this is. If that needs a read of the log, the read takes a turn of the client's address.
func (g *Gate) Identify(ctx context.Context, r *http.Request, key domain.APIKey) (domain.Caller, error) {
	if caller, known := g.commands.AuthenticateFromCache(key); known {
		return caller, nil
	}
	leave, err := g.lanes[keyChecks].enter(ctx, g.senderAt(r))
	if err != nil {
		return domain.Caller{}, err
	}
	defer leave()
	return g.commands.Authenticate(ctx, key)
}

// Enter waits for a turn in the lane that a route asks for, or refuses the request. The caller is zero for a stranger.
// Anyone can get a manage key, so its holder counts as one too.
// Call leave once the answer is written, since an answer holds memory for as long as its client is slow to take it.
func (g *Gate) Enter(
	ctx context.Context, r *http.Request, caller domain.Caller, wanted Lane,
) (leave func(), err error) {
	from := sender{account: caller.Account}
	switch {
	case caller.Account == "" || caller.OnlyLink != "":
		from = g.senderAt(r)
		if wanted != PublicAudit && wanted != SignOns {
			wanted = strangers
		}
	case wanted == PublicAudit, wanted == Takedowns && caller.MayModerate() != nil && !caller.Administers():
		wanted = Ordinary
	}
	leave, err = g.lanes[wanted].enter(ctx, from)
	if err == nil {
		connectionOf(ctx).keepFor(graceWithTurn)
	}
	return leave, err
}

func (g *Gate) senderAt(r *http.Request) sender {
	return sender{network: domain.NetworkOf(g.Address(r))}
}

// CloseIfUnread makes a refusal quick. Before it answers on a connection that it will keep, net/http reads the rest of
// the request's body, which may never come.
func CloseIfUnread(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength != 0 {
		w.Header().Set("Connection", "close")
	}
}
