package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

const (
	defaultHost = "s.example"
	boltHost    = "bolt.example"
	chatPreview = "Slackbot-LinkExpanding 1.0"
)

// A visitRequest is what one visitor sends. Unless it says otherwise, it is a browser's GET at the default host.
type visitRequest struct {
	method, host, path, agent string
	// password makes it the POST of the password form.
	password string
	// address is the visitor's, as a proxy would forward it.
	address string
}

func (v visitRequest) sendTo(t testing.TB, serverURL string) answer {
	t.Helper()
	header := http.Header{"Host": {defaultHost}, "User-Agent": {desktop}}
	for name, value := range map[string]string{"Host": v.host, "User-Agent": v.agent, "X-Forwarded-For": v.address} {
		if value != "" {
			header.Set(name, value)
		}
	}
	if v.password == "" {
		return send(t, v.method, serverURL+v.path, nil, header)
	}
	header.Set("Content-Type", "application/x-www-form-urlencoded")
	form := url.Values{"password": {v.password}}
	return send(t, http.MethodPost, serverURL+v.path, strings.NewReader(form.Encode()), header)
}

// whole gives all that an answer told its visitor: the headers and the body.
func (a answer) whole() string { return fmt.Sprint(a.Header, "\n", a.text) }

func (a answer) is(status int, location string) bool {
	return a.StatusCode == status && a.Header.Get("Location") == location
}

// expectVisit expects a status and a Location from one process.
func (p *process) expectVisit(v visitRequest, status int, location string) answer {
	p.t.Helper()
	got := v.sendTo(p.t, p.url)
	if !got.is(status, location) {
		p.t.Errorf("%+v answered %d %q, want %d %q", v, got.StatusCode, got.Header.Get("Location"), status, location)
	}
	return got
}

// expectVisit expects the same of every redirect process.
func (d *deployment) expectVisit(v visitRequest, status int, location string) {
	d.t.Helper()
	for _, p := range d.redirects {
		p.expectVisit(v, status, location)
	}
}

// redirectInTurn spreads numbered requests over the redirect processes.
func (d *deployment) redirectInTurn(number int) *process { return d.redirects[number%len(d.redirects)] }

// addBolt registers a second short domain.
func (d *deployment) addBolt() {
	d.t.Helper()
	body := object{"name": "bolt", "hosts": []string{boltHost}, "wideAliases": true}
	d.admin.expect(http.StatusCreated, "POST /short-domains", body)
}
