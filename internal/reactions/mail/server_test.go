package mail_test

import (
	"crypto/x509"
	"testing"

	"linkledger/internal/reactions/mail"
	"linkledger/internal/testing/mailbox"
)

func TestTLSAndPasswords(t *testing.T) {
	t.Parallel()
	const password = "s3cret/@"
	plain := mailbox.Options{Password: password}
	startTLS := mailbox.Options{Password: password, StartTLS: true}
	implicit := mailbox.Options{Password: password, ImplicitTLS: true}
	cases := []struct {
		name          string
		server        mailbox.Options
		before, after string
		untrusted     bool
		encrypted     bool
		failure       string
	}{
		{name: "STARTTLS", server: startTLS, before: "smtp://me:s3cret%2F%40@", encrypted: true},
		{name: "implicit TLS", server: implicit, before: "smtps://me:s3cret%2F%40@", encrypted: true},
		{name: "loopback with no TLS", server: plain, before: "smtp://me:s3cret%2F%40@"},
		{name: "TLS off", server: startTLS, before: "smtp://me:s3cret%2F%40@", after: "?tls=off", untrusted: true},
		{name: "untrusted STARTTLS", server: startTLS, before: "smtp://", untrusted: true, failure: "certificate"},
		{name: "untrusted implicit TLS", server: implicit, before: "smtps://", untrusted: true, failure: "certificate"},
		{name: "smtps to a plain server", server: plain, before: "smtps://", failure: "tls"},
		{name: "wrong password", server: startTLS, before: "smtp://me:s3cret@", failure: "code 535"},
		{name: "no password", server: startTLS, before: "smtp://", failure: "--mail-from: code 502"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, c.server)
			if c.untrusted {
				f.smtp.Roots = x509.NewCertPool()
			}
			f.useServer(c.before + f.smtp.Address + c.after)
			ada := f.owner("ada")
			f.block("ada", "menu", "Spam")
			f.sendAfter(soon)
			status := f.status()
			lacks(t, status.Failure+f.logged.String(), "s3cret")
			if c.failure != "" {
				f.expect(ada, 0)
				contains(t, status.Failure, c.failure)
			} else if got := f.expect(ada, 1)[0]; got.Encrypted != c.encrypted {
				t.Errorf("encrypted: %t", got.Encrypted)
			}
		})
	}
}

func TestBadSettingsAreRefusedWithoutTheirPassword(t *testing.T) {
	t.Parallel()
	for url, cause := range map[string]string{
		"me:s3cret@mail.example":                "must be like",
		"http://me:s3cret@mail.example":         "must be like",
		"smtp://me:s3cret%@mail.example":        "percent-encoded",
		"smtp://me:25/s3cret@mail.example":      "percent-encoded",
		"smtp://me:25?s3cret@mail.example":      "only option",
		"smtp://me:s3cret@mail.example:70000":   "port",
		"smtp://me:s3cret@mail.example?tls=off": "unencrypted",
		"smtps://mail.example?tls=off":          "only option",
		"smtp://me:s3cret@mail.example":         "needs --mail-from",
	} {
		_, err := mail.ParseServer(url, "")
		if err == nil {
			t.Fatalf("%s was accepted", url)
		}
		contains(t, err.Error(), cause)
		lacks(t, err.Error(), "s3cret")
	}
}
