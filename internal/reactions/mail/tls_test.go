package mail

import (
	"errors"
	"strings"
	"testing"

	"linkledger/internal/testing/mailbox"
)

func TestAServerElsewhereMustOfferSTARTTLS(t *testing.T) {
	t.Parallel()
	plain := mailbox.New(t, mailbox.Options{})
	host, port, _ := strings.Cut(plain.Address, ":")
	server, err := ParseServer("smtp://mail.example:"+port, "links@s.example")
	if err != nil {
		t.Fatal(err)
	}
	server.host = host // It has the policy of a remote server, and is reached on loopback.
	err = (&session{server: server}).send(t.Context(), "ada@example.net", message{})
	if !errors.As(err, new(serverFailure)) || !strings.Contains(err.Error(), "STARTTLS") || len(plain.All()) != 0 {
		t.Errorf("sending gave %v, and the server took %v", err, plain.All())
	}
}
