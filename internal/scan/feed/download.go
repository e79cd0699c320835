package feed

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	downloadTimeout = time.Minute
	maxRedirects    = 5
)

var (
	errRedirect = errors.New("redirects to another host, to plain http or too many times")
	errCutOff   = errors.New("the download was cut off")
)

// A download is a source given by its URL.
type download struct {
	url, urlhausKey string
	// transport is nil except in tests.
	transport http.RoundTripper
}

// gap is shorter than fetchGap only if the operator asks for that, as for a list of their own, and never for URLhaus.
func (d download) gap(interval time.Duration) time.Duration {
	if parsed, err := url.Parse(d.url); err == nil && isURLhaus(parsed) {
		return fetchGap
	}
	return min(interval, fetchGap)
}

func (d download) name() string {
	parsed, err := url.Parse(d.url)
	if err != nil {
		return "unreadable URL"
	}
	return parsed.Hostname()
}

func (d download) read(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.url, nil)
	if err != nil || !isHTTP(request.URL.Scheme) {
		return nil, errors.New("is not a valid http or https URL")
	}
	request.Header.Set("User-Agent", "Linkledger")
	if err := addURLhausKey(request, d.urlhausKey); err != nil {
		return nil, err
	}
	client := http.Client{Transport: d.transport, CheckRedirect: checkRedirect}
	response, err := client.Do(request)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("answered with status %d", response.StatusCode)
	}
	content, err := readBounded(response.Body)
	if err != nil {
		return nil, withoutURL(err)
	}
	if endsByClosing(response) && !isZip(content) && !strings.HasSuffix(decode(content), "\n") {
		return nil, errCutOff
	}
	return content, nil
}

// endsByClosing reports a body whose end looks no different from a lost connection.
func endsByClosing(response *http.Response) bool {
	return response.ProtoMajor == 1 && response.ContentLength < 0 && len(response.TransferEncoding) == 0 &&
		!response.Uncompressed
}

// checkRedirect keeps a publisher from pointing us, and our key, anywhere else.
func checkRedirect(next *http.Request, via []*http.Request) error {
	from, to := via[len(via)-1].URL, next.URL
	downgraded := to.Scheme != from.Scheme && to.Scheme != "https"
	if len(via) > maxRedirects || !strings.EqualFold(from.Host, to.Host) || downgraded {
		return errRedirect
	}
	return nil
}

// withoutURL passes on only the causes that cannot quote a URL. Unwrapping
// url.Error is not enough: a bad Location header is quoted inside it.
func withoutURL(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutOff
	}
	safeCauses := []error{errRedirect, errTooLarge, context.Canceled, context.DeadlineExceeded, http.ErrSchemeMismatch}
	for _, safe := range safeCauses {
		if errors.Is(err, safe) {
			return safe
		}
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return cause
	}
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return cause
	}
	return errors.New("gave no valid HTTP answer")
}
