//go:build linux

package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"linkledger/internal/testing/testlog"
)

const (
	// guardedTitle marks the links of a guardedLoad, which the main judge leaves alone.
	guardedTitle   = "Guarded"
	guardedVisits  = 5
	pairInterval   = 750 * time.Millisecond
	guessInterval  = 400 * time.Millisecond
	guardedClients = 8
)

// A guardedLink shares its alias with a link on the other short domain, and may have a limit or a password.
type guardedLink struct {
	host, alias string
	// mark is in its destination's host and path, and in no other link's.
	mark      string
	maxVisits int
	password  string
	// absent is set for a link that is never made.
	absent bool
	twin   *guardedLink
}

func (l *guardedLink) url() string { return "https://" + l.mark + ".example.org/" + l.mark }

// newGuardedPair goes through the kinds of link in turn, so that twins always differ and each kind is on each domain.
func newGuardedPair(number int) []*guardedLink {
	var pair []*guardedLink
	for side, host := range []string{defaultHost, boltHost} {
		l := &guardedLink{host: host, alias: fmt.Sprint("shared-", number), mark: fmt.Sprintf("to-%d-%d", side, number)}
		switch (number + 2*side) % 6 {
		case 0: // A plain link.
		case 1, 2:
			l.maxVisits = guardedVisits
		case 3:
			l.password = fmt.Sprintf("open sesame %d %d", side, number)
		case 4:
			l.password = fmt.Sprintf("open sesame %d %d", side, number)
			l.maxVisits = 1
		case 5:
			l.absent = true
		}
		pair = append(pair, l)
	}
	pair[0].twin, pair[1].twin = pair[1], pair[0]
	return pair
}

// An approach is one way of visiting a link.
type approach string

const (
	asPerson          approach = "GET"
	byHead            approach = "HEAD"
	byPreview         approach = "preview"
	asBot             approach = "bot"
	withWrongPassword approach = "wrong password"
	withRightPassword approach = "right password"
)

var approachesWithoutPassword = []approach{asPerson, byHead, byPreview, asBot}

func (l *guardedLink) request(how approach) visitRequest {
	v := visitRequest{host: l.host, path: "/" + l.alias}
	switch how {
	case asPerson:
	case byHead:
		v.method = http.MethodHead
	case byPreview:
		v.path += "+"
	case asBot:
		v.agent = chatPreview
	case withWrongPassword:
		v.password = l.password + "!"
	case withRightPassword:
		v.password = l.password
	}
	return v
}

// A guardedLoad is the clients of two short domains, whose links share aliases.
type guardedLoad struct {
	rig   *rig
	judge *guardedJudge
	stop  func()

	mu    sync.Mutex
	links []*guardedLink
}

func startGuardedLoad(r *rig, seed uint64) *guardedLoad {
	r.addBolt()
	time.Sleep(chaosBudget) // Until then, a process may take the new host for the default domain's.

	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	g := &guardedLoad{rig: r, judge: newGuardedJudge(), stop: func() {
		cancel()
		running.Wait()
	}}
	clients := uint64(0)
	repeat := func(pause time.Duration, work func(random *rand.Rand, round int)) {
		clients++
		random := rand.New(rand.NewPCG(seed, 100+clients))
		running.Go(func() {
			for round := 0; ctx.Err() == nil; round++ {
				work(random, round)
				time.Sleep(pause)
			}
		})
	}
	repeat(pairInterval, func(_ *rand.Rand, round int) { g.makePair(round) })
	repeat(guessInterval, g.tryPassword)
	for _, n := range r.redirectNodes {
		for range guardedClients {
			repeat(guardedClients*tick, func(random *rand.Rand, _ int) { g.visitAny(n, random) })
		}
	}
	return g
}

// makePair lets its links be visited before they exist, and sends a crowd through every process to each limited
// one, after the requests that should use none of its visits.
func (g *guardedLoad) makePair(number int) {
	pair := newGuardedPair(number)
	g.mu.Lock()
	g.links = append(g.links, pair...)
	g.mu.Unlock()
	nodes := g.rig.redirectNodes
	for _, l := range pair {
		if l.absent || !g.create(l) || l.maxVisits != guardedVisits {
			continue
		}
		for _, how := range []approach{byHead, byPreview, asBot} {
			g.visit(nodes[number%len(nodes)], l, how)
		}
		together(2*guardedVisits, func(i int) int { return g.visit(nodes[i%len(nodes)], l, asPerson) })
	}
}

func (g *guardedLoad) create(l *guardedLink) (acknowledged bool) {
	body := object{"url": l.url(), "alias": l.alias, "shortDomain": l.host, "title": guardedTitle}
	if l.maxVisits > 0 {
		body["maxVisits"] = l.maxVisits
	}
	if l.password != "" {
		body["password"] = l.password
	}
	text, _ := json.Marshal(body) // It holds only strings and numbers.
	header := http.Header{"Authorization": {"Bearer " + adminKey}}
	got := send(g.rig.t, http.MethodPost, g.rig.apiLink.URL+"/api/v1/links", bytes.NewReader(text), header)
	g.judge.judgeCreate(l, got)
	return got.StatusCode == http.StatusCreated
}

func (g *guardedLoad) all() []*guardedLink {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.links)
}

// pickRecent favours the newest links, but goes on asking for those that were used up long ago.
func pickRecent(links []*guardedLink, random *rand.Rand) *guardedLink {
	if random.IntN(3) > 0 {
		links = links[max(0, len(links)-6):]
	}
	return links[random.IntN(len(links))]
}

func (g *guardedLoad) visitAny(n *node, random *rand.Rand) {
	if links := g.all(); len(links) > 0 {
		g.visit(n, pickRecent(links, random), approachesWithoutPassword[random.IntN(len(approachesWithoutPassword))])
	}
}

// tryPassword has one client to itself, since each try costs a slow hash.
func (g *guardedLoad) tryPassword(random *rand.Rand, round int) {
	links := slices.DeleteFunc(g.all(), func(l *guardedLink) bool { return l.password == "" })
	if len(links) == 0 {
		return
	}
	n := g.rig.redirectNodes[random.IntN(len(g.rig.redirectNodes))]
	g.visit(n, pickRecent(links, random), []approach{withWrongPassword, withRightPassword}[round%2])
}

func (g *guardedLoad) visit(n *node, l *guardedLink, how approach) (status int) {
	sent := time.Now()
	got := l.request(how).sendTo(g.rig.t, "http://"+n.address)
	g.judge.judgeVisit(guardedVisit{link: l, how: how, node: n.name, sent: sent}, got)
	return got.StatusCode
}

// awaitEnoughWork fails the run unless every rule has been put to the test, on both domains.
func (g *guardedLoad) awaitEnoughWork() {
	for _, what := range guardedOutcomes() {
		testlog.Eventually(g.rig.t, "the clients have seen "+what, func() bool { return g.judge.seen.count(what) > 0 })
	}
}

// expectARecoveryToExposeNothing asks for every link again. A recovery forgets the visits that the log lost, so
// nothing is sent that could take one.
func (g *guardedLoad) expectARecoveryToExposeNothing() {
	for _, l := range g.all() {
		for _, n := range g.rig.redirectNodes {
			for _, how := range approachesWithoutPassword {
				if how != asPerson || l.maxVisits == 0 || l.password != "" {
					g.visit(n, l, how)
				}
			}
		}
	}
}
