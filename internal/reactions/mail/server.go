package mail

import (
	"crypto/x509"
	"errors"
	netmail "net/mail"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	gomail "github.com/wneessen/go-mail"
)

const (
	submissionPort  = 587
	implicitTLSPort = 465
)

// A Server is an SMTP server, and who mail is from.
type Server struct {
	// Roots are the authorities that its certificate may come from. Nil means the system's.
	Roots *x509.CertPool

	host        string
	port        int
	user        *url.Userinfo
	implicitTLS bool
	startTLS    gomail.TLSPolicy
	from        *netmail.Address
}

// ParseServer reads the flags --smtp and --mail-from. Its errors never repeat the URL, which may hold a password.
func ParseServer(address, from string) (Server, error) {
	parsed, err := url.Parse(address)
	if err != nil || !isServerURL(parsed) {
		return Server{}, errors.New("--smtp must be like smtp://USER:PASSWORD@HOST:587 or smtps://HOST:465, " +
			"with any @ / ? # or % in the password percent-encoded")
	}
	server := Server{host: parsed.Hostname(), user: parsed.User, implicitTLS: parsed.Scheme == "smtps"}
	if server.port, err = portOf(parsed); err != nil {
		return Server{}, err
	}
	if server.startTLS, err = server.tlsPolicy(parsed.RawQuery); err != nil {
		return Server{}, err
	}
	if server.from, err = netmail.ParseAddress(from); err != nil {
		return Server{}, errors.New(`--smtp needs --mail-from, as one address such as "Links <links@example.org>"`)
	}
	return server, nil
}

func isServerURL(u *url.URL) bool {
	isSMTP := u.Scheme == "smtp" || u.Scheme == "smtps"
	return isSMTP && u.Hostname() != "" && strings.Trim(u.Path, "/") == "" && u.Fragment == ""
}

func portOf(u *url.URL) (int, error) {
	switch {
	case u.Port() == "" && u.Scheme == "smtps":
		return implicitTLSPort, nil
	case u.Port() == "":
		return submissionPort, nil
	}
	port, err := strconv.ParseUint(u.Port(), 10, 16)
	if err != nil || port == 0 {
		return 0, errors.New("the port of --smtp must be from 1 to 65535")
	}
	return int(port), nil
}

// tlsPolicy requires STARTTLS of every server but one on this machine, unless the URL's query turns it off.
func (s Server) tlsPolicy(query string) (gomail.TLSPolicy, error) {
	switch {
	case query == "" && s.isLoopback():
		return gomail.TLSOpportunistic, nil
	case query == "":
		return gomail.TLSMandatory, nil
	case query != "tls=off" || s.implicitTLS:
		return 0, errors.New("the only option of --smtp is ?tls=off, and only for smtp://")
	case s.user != nil && !s.isLoopback():
		return 0, errors.New("--smtp with ?tls=off cannot have a password, which would cross the network unencrypted")
	}
	return gomail.NoTLS, nil
}

func (s Server) isLoopback() bool {
	address, err := netip.ParseAddr(s.host)
	return s.host == "localhost" || (err == nil && address.IsLoopback())
}

// senderDomain is what the server is greeted with, and what ends each Message-ID.
func (s Server) senderDomain() string {
	return s.from.Address[strings.LastIndex(s.from.Address, "@")+1:]
}
