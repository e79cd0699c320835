package safebrowsing

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	// The definition allows 1,000, but they travel in the URL, which this keeps under 8 KiB.
	maxPrefixes    = 200
	maxAnswerBytes = 1 << 20
	searchTimeout  = 10 * time.Second
)

// A statusError is an answer other than 200.
type statusError struct {
	status int
	// retryAfter is zero unless the answer says when to ask again.
	retryAfter time.Duration
}

func (e *statusError) Error() string { return fmt.Sprintf("answered with status %d", e.status) }

// retryAfter reads Retry-After, which is seconds or a date. It gives zero if there is none that can be read.
func retryAfter(header http.Header, now time.Time) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
		return max(time.Duration(seconds)*time.Second, time.Second)
	}
	if at, err := http.ParseTime(text); err == nil {
		return max(at.Sub(now), time.Second)
	}
	return 0
}

// search makes one call of hashes:search.
func (c *Client) search(ctx context.Context, prefixes []hashPrefix) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	query := url.Values{"alt": {"proto"}}
	for _, prefix := range prefixes {
		query.Add("hashPrefixes", base64.StdEncoding.EncodeToString(prefix[:]))
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.searchURL+"?"+query.Encode(), nil)
	if err != nil {
		return answer{}, errEndpoint
	}
	// In a header, the key stays out of errors and proxies' logs.
	request.Header.Set("X-Goog-Api-Key", c.key)
	request.Header.Set("User-Agent", "Linkledger")
	// A redirect would carry the key elsewhere. Unlike an http.Client, a transport follows none.
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return answer{}, &statusError{status: response.StatusCode, retryAfter: retryAfter(response.Header, c.now())}
	}
	// An empty page from a proxy would otherwise read as "nothing found".
	contentType := response.Header.Get("Content-Type")
	if !strings.Contains(contentType, "proto") && contentType != "application/octet-stream" {
		return answer{}, errMalformed
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	if err != nil {
		return answer{}, err
	}
	if len(body) > maxAnswerBytes {
		return answer{}, errors.New("the answer is too large")
	}
	return decodeAnswer(body)
}
