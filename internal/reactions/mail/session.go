package mail

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/textproto"
	"strconv"
	"time"

	gomail "github.com/wneessen/go-mail"

	"linkledger/domain"
)

const (
	// smtpTimeout bounds connecting, and then each mail.
	smtpTimeout = 30 * time.Second
	// stopGrace lets a mail that is under way finish when the process stops, so that it is not sent twice.
	stopGrace = 2 * time.Second
)

// A serverFailure is one that any mail would meet. Like a refusal it leaves out the server's own words, which may
// repeat a password or an address.
type serverFailure struct{ cause string }

func (f serverFailure) Error() string { return f.cause }

// A refusal is the server's "no" to one mail. Its code is 0 if the server stopped answering.
type refusal struct {
	code     int
	enhanced string
}

func (r refusal) permanent() bool { return r.code >= 500 }

func (r refusal) Error() string {
	switch {
	case r.code == 0:
		return "no answer"
	case r.enhanced == "":
		return "code " + strconv.Itoa(r.code)
	}
	return fmt.Sprintf("code %d (%s)", r.code, r.enhanced)
}

// A session sends mails over one connection, which it opens when it is first needed.
type session struct {
	server Server
	client *gomail.Client
	// hangUp closes the connection. It is nil while there is none.
	hangUp func()
}

// send fails with a refusal or a serverFailure.
func (s *session) send(ctx context.Context, to domain.EmailAddress, m message) error {
	mail := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	mail.FromMailAddress(s.server.from)
	setRecipient := mail.To
	if m.hidesRecipient {
		setRecipient = mail.Bcc
		mail.SetGenHeaderPreformatted("To", "undisclosed-recipients:;")
	}
	if setRecipient(string(to)) != nil {
		return refusal{code: 501} // What a server answers to a malformed address.
	}
	mail.Subject(m.subject)
	mail.SetMessageIDWithValue(m.id + "@" + s.server.senderDomain())
	mail.SetGenHeader("Auto-Submitted", "auto-generated")
	mail.SetBodyString(gomail.TypeTextPlain, m.body)
	if s.client == nil {
		if err := s.open(ctx); err != nil {
			s.close()
			return connectionFailure(err)
		}
	}
	err := s.client.Send(mail)
	if err == nil {
		return nil
	}
	s.close()
	if mail.IsDelivered() {
		return nil // Only what follows the server's taking it failed.
	}
	return sendingFailure(err)
}

func (s *session) open(ctx context.Context) error {
	tlsConfig := &tls.Config{ServerName: s.server.host, RootCAs: s.server.Roots, MinVersion: tls.VersionTLS12}
	address := net.JoinHostPort(s.server.host, strconv.Itoa(s.server.port))
	dial := func(dialing context.Context, network, _ string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(dialing, network, address)
		if err != nil {
			return nil, err
		}
		s.closeWith(ctx, conn)
		if s.server.implicitTLS {
			return tls.Client(conn, tlsConfig), nil
		}
		return conn, nil
	}
	options := []gomail.Option{
		gomail.WithDialContextFunc(dial),
		gomail.WithTimeout(smtpTimeout),
		gomail.WithHELO(s.server.senderDomain()),
		gomail.WithTLSConfig(tlsConfig),
		gomail.WithTLSPolicy(s.server.startTLS),
	}
	if s.server.implicitTLS {
		options = append(options, gomail.WithSSL())
	}
	if user := s.server.user; user != nil {
		password, _ := user.Password()
		options = append(options,
			gomail.WithUsername(user.Username()),
			gomail.WithPassword(password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin),
		)
	}
	var err error
	if s.client, err = gomail.NewClient(s.server.host, options...); err != nil {
		return err
	}
	return s.client.DialWithContext(ctx)
}

// closeWith keeps hold of the connection. The library neither closes it after a failed greeting, nor heeds a context
// once it has connected.
func (s *session) closeWith(ctx context.Context, conn net.Conn) {
	closeConn := func() { _ = conn.Close() }
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, closeConn) })
	s.hangUp = func() {
		stop()
		closeConn()
	}
}

func (s *session) close() {
	if s.hangUp != nil {
		// A server that does not answer QUIT must not hold up the next mail.
		impatience := time.AfterFunc(time.Second, s.hangUp)
		_ = s.client.Close()
		impatience.Stop()
		s.hangUp()
	}
	s.client = nil
	s.hangUp = nil
}

func connectionFailure(err error) serverFailure {
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return serverFailure{fmt.Sprintf("it answered with code %d while connecting or signing in", reply.Code)}
	}
	if _, ok := errors.AsType[textproto.ProtocolError](err); ok {
		return serverFailure{"it does not answer in SMTP"}
	}
	return serverFailure{err.Error()}
}

func sendingFailure(err error) error {
	failed, ok := errors.AsType[*gomail.SendError](err)
	if !ok || failed.Reason == gomail.ErrConnCheck {
		return serverFailure{"the connection was lost"}
	}
	refused := refusal{code: failed.ErrorCode(), enhanced: failed.EnhancedStatusCode()}
	if failed.Reason == gomail.ErrSMTPMailFrom {
		return serverFailure{"it did not take mail from --mail-from: " + refused.Error()}
	}
	return refused
}
