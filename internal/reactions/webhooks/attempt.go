package webhooks

import (
	"bytes"
	"context"
	"crypto/rand"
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

	"linkledger/domain"
)

// attempt posts one event. The result's Error holds nothing of the address, the secret or the answer's text.
func (s *Service) attempt(
	ctx context.Context, hook domain.Webhook, event domain.WebhookEvent, makeBody func() ([]byte, error),
) domain.Delivery {
	attempt := domain.Delivery{ID: domain.DeliveryID(rand.Text()), Event: event}
	began := time.Now()
	body, err := makeBody()
	if err == nil {
		attempt.Status, attempt.Answer, err = s.post(ctx, hook, event.ID, body)
	}
	if err != nil {
		attempt.Error = err.Error()
	}
	attempt.Took = time.Since(began)
	attempt.At = domain.Instant(s.Now())
	return attempt
}

func (s *Service) post(
	ctx context.Context, hook domain.Webhook, id domain.WebhookEventID, body []byte,
) (status int, answer string, err error) {
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	signature, err := signWithAll(hook.Secrets(s.Now()), string(id), timestamp, body)
	if err != nil {
		return 0, "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, string(hook.URL), bytes.NewReader(body))
	if err != nil {
		return 0, "", errors.New("the webhook's address is not valid")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Linkledger")
	request.Header.Set("Webhook-Id", string(id))
	request.Header.Set("Webhook-Timestamp", timestamp)
	request.Header.Set("Webhook-Signature", signature)
	client := s.guarded
	if hook.Owner() == domain.WholeService {
		client = s.trusted
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, "", errors.New(describe(err))
	}
	defer response.Body.Close()
	status = response.StatusCode
	switch status / 100 {
	case 2:
	case 3:
		err = fmt.Errorf("the endpoint answered %d, and redirects are not followed", status)
	default:
		err = fmt.Errorf("the endpoint answered %d", status)
	}
	return status, answerOf(response), err
}

// answerOf gives how a response's body begins, even if it breaks off. More is read than is kept, so that the connection
// can be reused.
func answerOf(response *http.Response) string {
	if response.StatusCode == http.StatusSwitchingProtocols {
		// The body is then the bare connection, and no time limit or cancellation would end a read of it.
		return ""
	}
	text, _ := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	return domain.CleanAnswer(text)
}

// describe says in our own words why a request failed. The HTTP client's errors hold the address, which may be secret.
func describe(err error) string {
	switch {
	case errors.Is(err, errPrivateAddress):
		return errPrivateAddress.Error()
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
