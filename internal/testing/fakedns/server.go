// Package fakedns serves DNS on loopback, for tests.
package fakedns

import (
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// A zone holds the addresses of each name, which is in lower case and ends in a dot.
type zone map[string][]netip.Addr

// Start serves records until the test ends, and gives the server's host:port. Each
// maps a name to an IP address, or to several with spaces between. Other names get NXDOMAIN.
func Start(t testing.TB, records map[string]string) (address string) {
	t.Helper()
	names := zone{}
	for name, addresses := range records {
		name = strings.ToLower(strings.TrimSuffix(name, ".")) + "."
		for text := range strings.FieldsSeq(addresses) {
			ip, err := netip.ParseAddr(text)
			if err != nil {
				t.Fatal(err)
			}
			names[name] = append(names[name], ip)
		}
	}
	conn, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var serving sync.WaitGroup
	serving.Go(func() { names.serve(conn) })
	t.Cleanup(func() {
		_ = conn.Close()
		serving.Wait()
	})
	return conn.LocalAddr().String()
}

func (z zone) serve(conn net.PacketConn) {
	packet := make([]byte, 1500)
	for {
		n, client, err := conn.ReadFrom(packet)
		if err != nil {
			return
		}
		var query dnsmessage.Message
		if query.Unpack(packet[:n]) != nil || len(query.Questions) != 1 {
			continue
		}
		if reply, err := z.answer(query).Pack(); err == nil {
			_, _ = conn.WriteTo(reply, client)
		}
	}
}

func (z zone) answer(query dnsmessage.Message) *dnsmessage.Message {
	reply := &dnsmessage.Message{
		Header:    dnsmessage.Header{ID: query.ID, Response: true, Authoritative: true, RecursionAvailable: true},
		Questions: query.Questions,
	}
	question := query.Questions[0]
	addresses, exists := z[strings.ToLower(question.Name.String())]
	if !exists {
		reply.RCode = dnsmessage.RCodeNameError
	}
	for _, address := range addresses {
		record := dnsmessage.Resource{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET},
		}
		switch {
		case question.Type == dnsmessage.TypeA && address.Is4():
			record.Body = &dnsmessage.AResource{A: address.As4()}
		case question.Type == dnsmessage.TypeAAAA && address.Is6():
			record.Body = &dnsmessage.AAAAResource{AAAA: address.As16()}
		default:
			continue
		}
		reply.Answers = append(reply.Answers, record)
	}
	return reply
}
