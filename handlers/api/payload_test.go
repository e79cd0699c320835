package api

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

// Hashes of payloads are stored for good.
func TestAPayloadKeepsItsBytes(t *testing.T) {
	r := request{Request: httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/api/v1/rules?b=1&a=2", nil)}
	r.Header.Set("If-Match", `"7"`)
	const head = `"/api/v1/rules" "a=2&b=1" ["\"7\""] `
	for body, want := range map[string]string{
		``:                                      `{}`,
		` {"z": {"b": 1, "a": 1e20}} `:          `{"z":{"a":100000000000000000000,"b":1}}`,
		`{} {}`:                                 `{} {}`,
		`{"a": `:                                `{"a": `,
		`null`:                                  `{}`,
		`{"b": [1.0, -0, 1e2], "a": "\u0041<"}`: `{"a":"A<","b":[1,0,100]}`,
		`{"a": 1, "a": 2}`:                      `{"a": 1, "a": 2}`,
	} {
		if got := string(payloadOf(r, []byte(body))); got != head+want {
			t.Errorf("the payload of %s is %s", body, got)
		}
	}
}
