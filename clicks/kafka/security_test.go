package kafka

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// A certificate is self-signed, and good for a server on loopback and for a client.
type certificate struct {
	server *tls.Config
	// file holds it and its key. The name is escaped for an address.
	file string
}

func newCertificate(t *testing.T) certificate {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})
	text = append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	path := filepath.Join(t.TempDir(), "kafka.pem")
	must(t, os.WriteFile(path, text, 0o600))
	pair, err := tls.X509KeyPair(text, text)
	must(t, err)
	server := &tls.Config{Certificates: []tls.Certificate{pair}, ClientCAs: x509.NewCertPool()}
	server.ClientCAs.AddCert(pair.Leaf)
	return certificate{server: server, file: url.QueryEscape(path)}
}

func expectDelivery(t *testing.T, url string) {
	t.Helper()
	p := open(t, url)
	id := p.Send()
	p.Work()
	p.AwaitStored(id)
}

func expectRefusal(t *testing.T, url, want string) {
	t.Helper()
	_, err := open(t, url).TrySend()
	expectError(t, err, want)
	if err != nil && strings.Contains(err.Error(), "hunter") {
		t.Errorf("the password is in %q", err)
	}
}

func TestEachSASLMechanismOverTLS(t *testing.T) {
	t.Parallel()
	for mechanism, option := range map[string]string{
		"PLAIN": "&sasl=plain", "SCRAM-SHA-256": "&sasl=scram-sha-256", "SCRAM-SHA-512": "",
	} {
		t.Run(mechanism, func(t *testing.T) {
			cert := newCertificate(t)
			user := kfake.Superuser(mechanism, "me", "hunter/2")
			cluster := start(t, kfake.TLS(cert.server), kfake.EnableSASL(), user)
			rest := cluster.Brokers + "/clicks?tls-ca=" + cert.file + option
			expectDelivery(t, "kafka://me:hunter%2F2@"+rest)
			expectRefusal(t, "kafka://me:hunter3@"+rest, "check the user, the password")
		})
	}
}

// kfake hangs up on a wrong password, where Kafka answers with an error.
func TestABrokersRefusalOfThePasswordIsExplained(t *testing.T) {
	cluster := start(t, kfake.EnableSASL(), kfake.Superuser("SCRAM-SHA-512", "me", "hunter2"))
	cluster.ControlKey(kmsg.SASLAuthenticate.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		cluster.KeepControl()
		refusal := kmsg.NewPtrSASLAuthenticateResponse()
		refusal.Version = request.GetVersion()
		refusal.ErrorCode = kerr.SaslAuthenticationFailed.Code
		return refusal, nil, true
	})
	expectRefusal(t, "kafka://me:hunter3@"+cluster.Brokers+"/clicks?tls=false", "refused to sign us in")
}

func TestAPasswordGoesInTheClearOnlyWhenAskedFor(t *testing.T) {
	cluster := start(t, kfake.EnableSASL(), kfake.Superuser("PLAIN", "me", "hunter2"))
	address := "kafka://me:hunter2@" + cluster.Brokers + "/clicks?sasl=plain"
	// The broker does not speak TLS, so it would take the password if that came in the clear.
	expectRefusal(t, address, "tls=false")
	expectDelivery(t, address+"&tls=false")
}

func TestABrokerMustHaveATrustedCertificate(t *testing.T) {
	cert, other := newCertificate(t), newCertificate(t)
	cluster := start(t, kfake.TLS(cert.server))
	expectRefusal(t, cluster.URL()+"?tls=true", "certificate")
	expectRefusal(t, cluster.URL()+"?tls-ca="+other.file, "certificate")
	expectRefusal(t, cluster.URL(), "TLS")
}

func TestAClientCertificate(t *testing.T) {
	cert := newCertificate(t)
	cert.server.ClientAuth = tls.RequireAndVerifyClientCert
	cluster := start(t, kfake.TLS(cert.server))
	address := cluster.URL() + "?tls-ca=" + cert.file
	expectDelivery(t, address+"&tls-cert="+cert.file+"&tls-key="+cert.file)
	expectRefusal(t, address, "the Kafka topic clicks")
}
