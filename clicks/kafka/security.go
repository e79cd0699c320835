package kafka

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

// securityOptions turns an address's user, which may be nil, and its options into the client's options.
func securityOptions(user *url.Userinfo, options url.Values) (security []kgo.Opt, err error) {
	encrypted, err := usesTLS(user, options)
	if err != nil {
		return nil, err
	}
	if encrypted {
		config, err := tlsConfig(options)
		if err != nil {
			return nil, err
		}
		security = append(security, kgo.DialTLSConfig(config))
	}
	if user == nil {
		if options.Has("sasl") {
			return nil, errors.New("its option sasl needs a user and a password, as in " + addressForm)
		}
		return security, nil
	}
	mechanism, err := saslMechanism(user, options.Get("sasl"))
	return append(security, kgo.SASL(mechanism)), err
}

// usesTLS is true by default when there is a password, so that none is sent in the clear without tls=false.
func usesTLS(user *url.Userinfo, options url.Values) (bool, error) {
	namesFiles := options.Has("tls-ca") || options.Has("tls-cert") || options.Has("tls-key")
	switch options.Get("tls") {
	case "":
		return user != nil || namesFiles, nil
	case "true":
		return true, nil
	case "false":
		if namesFiles {
			return false, errors.New("its options tls-ca, tls-cert and tls-key cannot go with tls=false")
		}
		return false, nil
	}
	return false, errors.New("its option tls must be true or false")
}

func tlsConfig(options url.Values) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if options.Has("tls-ca") {
		authorities, err := os.ReadFile(filepath.Clean(options.Get("tls-ca")))
		if err != nil {
			return nil, fmt.Errorf("its option tls-ca: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, errors.New("its option tls-ca names a file with no PEM certificate")
		}
	}
	if options.Has("tls-cert") != options.Has("tls-key") {
		return nil, errors.New("its options tls-cert and tls-key go together")
	}
	if options.Has("tls-cert") {
		certificate, err := tls.LoadX509KeyPair(options.Get("tls-cert"), options.Get("tls-key"))
		if err != nil {
			return nil, fmt.Errorf("its options tls-cert and tls-key: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}

func saslMechanism(user *url.Userinfo, name string) (sasl.Mechanism, error) {
	password, _ := user.Password()
	switch strings.ToLower(name) {
	case "", "scram-sha-512":
		return scram.Auth{User: user.Username(), Pass: password}.AsSha512Mechanism(), nil
	case "scram-sha-256":
		return scram.Auth{User: user.Username(), Pass: password}.AsSha256Mechanism(), nil
	case "plain":
		return plain.Auth{User: user.Username(), Pass: password}.AsMechanism(), nil
	}
	return nil, errors.New("its option sasl must be plain, scram-sha-256 or scram-sha-512")
}
