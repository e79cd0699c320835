package webhooks

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"

	"linkledger/domain"
)

const (
	attemptTimeout   = 15 * time.Second
	maxResponseBytes = 64 << 10
)

// An endpoint is the receiving end of a webhook.
type endpoint struct {
	hook   domain.Webhook
	client *http.Client
}

func newEndpoint(hook domain.Webhook) endpoint {
	return endpoint{hook: hook, client: &http.Client{
		Transport: &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			IdleConnTimeout:        time.Minute,
			MaxResponseHeaderBytes: maxResponseBytes,
		},
		Timeout:       attemptTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// post makes one attempt. Its errors hold nothing of the address, the secret or the answer's text.
func (e endpoint) post(m *message.Message) error {
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	signature, err := sign(e.hook.Secret, m.UUID, timestamp, m.Payload)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(
		m.Context(), http.MethodPost, string(e.hook.URL), bytes.NewReader(m.Payload),
	)
	if err != nil {
		return errors.New("the webhook's address is not valid")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Linkledger")
	request.Header.Set("Webhook-Id", m.UUID)
	request.Header.Set("Webhook-Timestamp", timestamp)
	request.Header.Set("Webhook-Signature", signature)
	response, err := e.client.Do(request)
	if err != nil {
		return errors.New(describe(err))
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxResponseBytes) // Only so that the connection can be used again.
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the endpoint answered %d", response.StatusCode)
	}
	return nil
}

// describe says in our own words why a request failed. The HTTP client's errors hold the address, which may be secret.
func describe(err error) string {
	switch {
	case errors.As(err, new(*net.DNSError)):
		return "the endpoint's name could not be resolved"
	case os.IsTimeout(err):
		return "the endpoint did not answer in time"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the endpoint refused the connection"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "the endpoint's certificate is not trusted"
	default:
		return "the connection to the endpoint failed"
	}
}
