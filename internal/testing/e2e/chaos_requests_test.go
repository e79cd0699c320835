//go:build linux

package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"
)

// expiringTitle marks the links that change by themselves.
const expiringTitle = "Expiring"

func destination(name any) string { return fmt.Sprint("https://example.org/chaos/", name) }

// command does one thing that an owner or a reviewer might. Its number makes its mark.
func (l *load) command(ctx context.Context, number int64, random *rand.Rand) {
	roll, url, reason := random.IntN(100), destination(number), fmt.Sprint("reason ", number)
	code, exists := l.pick(random)
	switch {
	case roll < 40 || !exists:
		l.create(ctx, number, random)
	case roll < 55:
		l.send(sentCommand{kind: retargeting, mark: url}, http.MethodPatch, "/links/"+code, object{"url": url}, "")
	case roll < 72:
		command := sentCommand{kind: blocking, mark: reason}
		l.send(command, http.MethodPost, "/links/"+code+"/block", object{"reason": reason}, "")
	default:
		body := object{"reason": reason, "all": true}
		l.send(sentCommand{kind: unblocking, mark: reason}, http.MethodPost, "/links/"+code+"/unblock", body, "")
	}
}

func (l *load) create(ctx context.Context, number int64, random *rand.Rand) {
	command, key := sentCommand{kind: creating, mark: destination(number)}, ""
	body := object{"url": command.mark}
	if random.IntN(4) == 0 {
		alias := fmt.Sprint("chaos-", number)
		body["alias"] = alias
		l.visitEverywhere(alias) // so that its absence is cached
	}
	if random.IntN(5) == 0 {
		command.expiresAt = time.Now().
			Add(time.Duration(300+random.IntN(1500)) * time.Millisecond).
			Truncate(time.Millisecond)
		body["expiresAt"], body["title"] = command.expiresAt, expiringTitle
	}
	if random.IntN(2) == 0 {
		key = fmt.Sprint("key-", number)
	}
	got := l.send(command, http.MethodPost, "/links", body, key)
	if got.acknowledged() {
		l.visitEverywhere(got.result.Code)
	}
	// A keyed create is repeated until it is answered, and at least once.
	for again := key != ""; again && ctx.Err() == nil; {
		time.Sleep(250 * time.Millisecond)
		got = l.send(command, http.MethodPost, "/links", body, key)
		if got.acknowledged() {
			l.journal.note("keyed retry")
		}
		again = got.status == 0 || got.status == http.StatusServiceUnavailable
	}
	if got.acknowledged() {
		l.remember(got.result.Code)
	}
}

func (l *load) send(command sentCommand, method, path string, body object, idempotencyKey string) sentCommand {
	text, _ := json.Marshal(body) // It holds only strings and times.
	header := http.Header{"Authorization": {"Bearer " + adminKey}}
	if idempotencyKey != "" {
		header.Set("Idempotency-Key", idempotencyKey)
	}
	sent := time.Now()
	got := send(l.rig.t, method, l.rig.apiLink.URL+"/api/v1"+path, bytes.NewReader(text), header)
	return l.recordCommand(command, sent, got)
}

func (l *load) recordCommand(command sentCommand, sent time.Time, got answer) sentCommand {
	if command.exchange = exchangeOf(sent, got); command.acknowledged() {
		command.result = as[link](got)
	} else {
		command.refusal = got.text
	}
	l.journal.addCommand(command)
	return command
}

func (l *load) visitEverywhere(code string) {
	together(len(l.rig.redirectNodes), func(i int) int { return l.visit(l.rig.redirectNodes[i], code) })
}

func (l *load) visit(n *node, code string) (status int) {
	sent := time.Now()
	got := send(l.rig.t, http.MethodGet, "http://"+n.address+"/"+code, nil, http.Header{"User-Agent": {desktop}})
	l.recordVisit(n, code, sent, got)
	return got.StatusCode
}

func (l *load) recordVisit(n *node, code string, sent time.Time, got answer) {
	location := got.Header.Get("Location")
	l.journal.addVisit(sentVisit{exchange: exchangeOf(sent, got), node: n.name, code: code, location: location})
}
