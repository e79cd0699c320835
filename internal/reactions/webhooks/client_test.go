package webhooks

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"linkledger/domain"
)

// loopbackResolver answers every name with 127.0.0.1, over a pipe.
func loopbackResolver() *net.Resolver {
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go answerWithLoopback(server)
		return client, nil
	}}
}

func answerWithLoopback(conn net.Conn) {
	defer conn.Close()
	var length uint16
	_ = binary.Read(conn, binary.BigEndian, &length)
	query := make([]byte, length)
	_, _ = io.ReadFull(conn, query)
	var message dnsmessage.Message
	if message.Unpack(query) != nil {
		return
	}
	message.Response = true
	message.Authoritative = true
	if asked := message.Questions[0]; asked.Type == dnsmessage.TypeA {
		message.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: asked.Name, Class: asked.Class},
			Body:   &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
		}}
	}
	answer, _ := message.Pack()
	_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(answer))), answer...))
}

func TestAnOwnersWebhookIsJudgedByTheAddressThatItConnectsTo(t *testing.T) {
	var reached atomic.Int32
	endpoint := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	defer endpoint.Close()
	byName := strings.Replace(endpoint.URL, "127.0.0.1", "public.example", 1)
	post := func(policy domain.WebhookPolicy, url string) error {
		s := New(Config{Policy: policy, Resolver: loopbackResolver(), Now: time.Now})
		if transport, _ := s.guarded.Transport.(*http.Transport); transport.Proxy != nil {
			t.Fatal("a proxy would connect in our place")
		}
		defer s.guarded.CloseIdleConnections()
		hook := domain.Webhook{WebhookAdded: domain.WebhookAdded{WebhookID: "shop.1", URL: domain.WebhookURL(url)}}
		_, _, err := s.post(t.Context(), hook, "event", nil)
		return err
	}
	for _, url := range []string{byName, endpoint.URL} {
		if err := post(domain.WebhookPolicy{}, url); err == nil || err.Error() != errPrivateAddress.Error() {
			t.Errorf("%s gave %v", url, err)
		}
	}
	if reached.Load() != 0 {
		t.Fatal("the endpoint was reached")
	}
	listed := domain.WebhookPolicy{PrivateNetworks: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}}
	if err := post(listed, byName); err != nil || reached.Load() != 1 {
		t.Errorf("a listed network gave %v", err)
	}
}
