// Package fakesafebrowsing serves Safe Browsing's hashes:search on loopback, for tests.
package fakesafebrowsing

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
)

// A Server begins with nothing listed and a cache duration of zero.
type Server struct {
	URL, Key string

	response protoreflect.MessageDescriptor

	mu       sync.Mutex
	details  map[[sha256.Size]byte]string // in protobuf's text format
	cacheFor time.Duration
	down     bool
	requests int
	// quota is how many more searches are answered, or negative for any number.
	quota      int
	retryAfter string
}

// Start runs a server until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	response, err := responseDescriptor()
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Key: "safe-browsing-test-key", response: response, details: map[[sha256.Size]byte]string{}}
	s.quota = -1
	routes := http.NewServeMux()
	routes.HandleFunc("GET /v5/hashes:search", s.search)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// List marks an expression, such as "bad.example/", as phishing.
func (s *Server) List(expression string) { s.ListAs(expression, "SOCIAL_ENGINEERING") }

// ListAs adds a detail to an expression. Each value is a name from the definition, or a number.
func (s *Server) ListAs(expression, threatType string, attributes ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.details[sha256.Sum256([]byte(expression))] += fmt.Sprintf(
		"full_hash_details {threat_type: %s attributes: [%s]} ", threatType, strings.Join(attributes, ","),
	)
}

// SetDown makes the server answer 503, or stop doing so.
func (s *Server) SetDown(down bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down = down
}

// SetQuota makes the server answer so many more searches, and then 429. A negative quota has no end.
func (s *Server) SetQuota(searches int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quota = searches
}

// SetRetryAfter sets the Retry-After of each 429 and 503. At first they have none.
func (s *Server) SetRetryAfter(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retryAfter = value
}

// SetCacheDuration sets how long clients are told to keep answers.
func (s *Server) SetCacheDuration(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cacheFor = d
}

// Requests counts the searches so far, answered or not.
func (s *Server) Requests() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

func (s *Server) search(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests++
	prefixes, valid := parsePrefixes(r.URL.Query()["hashPrefixes"])
	switch {
	case s.down:
		s.putOff(w, http.StatusServiceUnavailable)
	case s.quota == 0:
		s.putOff(w, http.StatusTooManyRequests)
	case cmp.Or(r.Header.Get("X-Goog-Api-Key"), r.URL.Query().Get("key")) != s.Key:
		w.WriteHeader(http.StatusForbidden)
	case !valid:
		w.WriteHeader(http.StatusBadRequest)
	default:
		s.quota--
		body, err := s.answer(prefixes)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/x-protobuf")
		_, _ = w.Write(body)
	}
}

func (s *Server) putOff(w http.ResponseWriter, status int) {
	if s.retryAfter != "" {
		w.Header().Set("Retry-After", s.retryAfter)
	}
	w.WriteHeader(status)
}

func parsePrefixes(values []string) (prefixes map[[4]byte]bool, valid bool) {
	prefixes = map[[4]byte]bool{}
	for _, value := range values {
		prefix, err := base64.StdEncoding.DecodeString(value)
		if err != nil || len(prefix) != 4 {
			return nil, false
		}
		prefixes[[4]byte(prefix)] = true
	}
	return prefixes, len(values) > 0 && len(values) <= 1000
}

func (s *Server) answer(prefixes map[[4]byte]bool) ([]byte, error) {
	text := fmt.Appendf(nil, "cache_duration {seconds: %d nanos: %d} ", s.cacheFor/time.Second, s.cacheFor%time.Second)
	for hash, details := range s.details {
		if prefixes[[4]byte(hash[:])] {
			text = fmt.Appendf(text, "full_hashes {full_hash: %+q %s} ", hash[:], details)
		}
	}
	message := dynamicpb.NewMessage(s.response)
	if err := prototext.Unmarshal(text, message); err != nil {
		return nil, err
	}
	return proto.Marshal(message)
}
