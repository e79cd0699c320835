// Package mailbox runs a real SMTP server, emersion's go-smtp, on loopback, and keeps what it is sent.
package mailbox

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"mime/quotedprintable"
	"net"
	"net/http/httptest"
	"net/mail"
	"slices"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// A Mail is one that the server took.
type Mail struct {
	// To has the envelope's recipients.
	To     []string
	Header mail.Header
	Body   string
	// Encrypted says that it came over TLS.
	Encrypted bool
}

// Options say what the server offers and requires. With none, it takes any mail unencrypted.
type Options struct {
	StartTLS, ImplicitTLS bool
	// Password, if set, must be given with AUTH.
	Password string
}

// A Server lasts as long as its test, and keeps its address and its mail while it is stopped.
type Server struct {
	Address string
	// Roots holds the authority of its certificate.
	Roots *x509.CertPool

	t         testing.TB
	options   Options
	tlsConfig *tls.Config
	stop      func()

	mu       sync.Mutex
	mails    []Mail
	refusals map[string]int
}

// New starts a Server.
func New(t testing.TB, options Options) *Server {
	t.Helper()
	s := &Server{Address: services.FreeAddress(t), t: t, options: options, refusals: map[string]int{}}
	// Go's test server is the handiest source of a certificate for 127.0.0.1.
	web := httptest.NewTLSServer(nil)
	web.Close()
	s.tlsConfig = &tls.Config{Certificates: web.TLS.Certificates, MinVersion: tls.VersionTLS12}
	s.Roots = x509.NewCertPool()
	s.Roots.AddCert(web.Certificate())
	s.Start()
	t.Cleanup(s.Stop)
	return s
}

// Start starts the server again after Stop.
func (s *Server) Start() {
	s.t.Helper()
	listener, err := new(net.ListenConfig).Listen(s.t.Context(), "tcp", s.Address)
	if err != nil {
		s.t.Fatal(err)
	}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		return &session{server: s, conn: conn}, nil
	}))
	server.AllowInsecureAuth = true
	server.ErrorLog = log.New(io.Discard, "", 0)
	if s.options.StartTLS {
		server.TLSConfig = s.tlsConfig
	}
	if s.options.ImplicitTLS {
		listener = tls.NewListener(listener, s.tlsConfig)
	}
	go func() { _ = server.Serve(listener) }()
	s.stop = func() {
		_ = server.Close()
		_ = listener.Close() // Serve may not have taken it over yet.
	}
}

// Stop closes the server's port and its connections.
func (s *Server) Stop() { s.stop() }

// Refuse answers a recipient with a code. Code 0 takes its mail again.
func (s *Server) Refuse(address string, code int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusals[address] = code
}

// All gives every mail so far.
func (s *Server) All() []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.mails)
}

// For gives the mails to one address so far.
func (s *Server) For(address string) []Mail {
	return slices.DeleteFunc(s.All(), func(m Mail) bool { return !slices.Contains(m.To, address) })
}

// Await waits for an address's nth mail, counting from 1.
func (s *Server) Await(address string, n int) Mail {
	s.t.Helper()
	testlog.Eventually(s.t, "a mail comes for "+address, func() bool { return len(s.For(address)) >= n })
	return s.For(address)[n-1]
}

type session struct {
	server   *Server
	conn     *smtp.Conn
	signedIn bool
	to       []string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }

// Auth repeats a wrong password in its answer, as a careless server might.
func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, _, password string) error {
		s.signedIn = password == s.server.options.Password
		if !s.signedIn {
			return &smtp.SMTPError{Code: 535, Message: "the password is not " + password}
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if s.server.options.Password != "" && !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	if code := s.server.refusals[to]; code != 0 {
		return &smtp.SMTPError{Code: code, Message: "no mail for " + to}
	}
	s.to = append(s.to, to)
	return nil
}

func (s *session) Data(data io.Reader) error {
	message, err := mail.ReadMessage(data)
	if err != nil {
		return err
	}
	body, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	if err != nil {
		return err
	}
	_, encrypted := s.conn.TLSConnectionState()
	taken := Mail{To: s.to, Header: message.Header, Body: string(body), Encrypted: encrypted}
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.mails = append(s.server.mails, taken)
	return nil
}

func (s *session) Reset() { s.to = nil }

func (*session) Logout() error { return nil }
