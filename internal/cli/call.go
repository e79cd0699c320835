package cli

import (
	"net/http"
	"net/url"

	"linkledger/wire"
)

// A call is one request, with its path under /api/v1.
type call struct {
	method, path string
	query        url.Values
	// body is one of wire's requests, or nil.
	body           any
	idempotencyKey string
	// public means that the call needs no API key.
	public bool
	// keyIsOptional means that the server decides whether the call needs one. A key is sent if there is one.
	keyIsOptional bool
	// wantsImage means that the answer is an image, and not JSON, unless it is a refusal.
	wantsImage bool
	// maxAnswerBytes is 0 for no limit.
	maxAnswerBytes int64
	// mustBeCurrent makes a stale answer fail with errStale. Otherwise it only causes a warning.
	mustBeCurrent bool
	// staleWarning says what a stale answer lacks, if it is not a list.
	staleWarning error
}

func get(path string, query url.Values) call {
	return call{method: http.MethodGet, path: path, query: query}
}

func post(path string, body any) call { return call{method: http.MethodPost, path: path, body: body} }

func patch(path string, body any) call { return call{method: http.MethodPatch, path: path, body: body} }

func remove(path, reason string) call {
	return call{method: http.MethodDelete, path: path, body: wire.Reason{Reason: reason}}
}

// optional turns a flag into a field of a PATCH. A flag that was left out is nil, and changes nothing.
func optional[T any](flag *T) wire.Optional[T] {
	if flag == nil {
		return wire.Optional[T]{}
	}
	return wire.Set(*flag)
}

// optionalList is optional for a flag that can be repeated. Given with no value, the flag is empty but not nil.
func optionalList(flag []string) wire.Optional[[]string] {
	if flag == nil {
		return wire.Optional[[]string]{}
	}
	return wire.Set(flag)
}
