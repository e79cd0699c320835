package api_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/wire"
)

func TestBadInputNamesItsFieldAndStoresNothing(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.admin.create(object{"url": lunch, "alias": "menu"})
	before := s.events()
	const url = `{"url":"https://example.org/",`
	cases := []struct {
		route        string
		body         raw
		status       int
		field, cause string
	}{
		{"POST /links", `{"url":`, 400, "", "not JSON"},
		{"POST /links", `{"url":"https://example.org/"} {}`, 400, "", "not JSON"},
		{"POST /links", `url=https://example.org/`, 400, "", "not JSON"},
		{"POST /links", `[]`, 400, "", "JSON object"},
		{"POST /links", `null`, 422, "url", "required"},
		{"POST /links", "{\"url\":\"https://example.org/\xe9\"}", 400, "", "UTF-8"},
		{"POST /links", ``, 422, "url", "required"},
		{"POST /links", `{"URL":"https://example.org/"}`, 400, "URL", "unknown field"},
		{"POST /links", url + `"expires_at":1}`, 400, "expires_at", "expiresAt"},
		{"POST /links", url + `"url":"https://example.net/"}`, 400, "url", "twice"},
		{"POST /links", `{"url":7}`, 400, "url", "a string"},
		{"POST /links", url + `"tags":"a"}`, 400, "tags", "array of strings"},
		{"POST /links", url + `"tags":[null]}`, 422, "tags", "empty"},
		{"POST /links", url + `"permanent":"yes"}`, 400, "permanent", "true or false"},
		{"POST /links", url + `"expiresAt":1900000000}`, 400, "expiresAt", "RFC 3339"},
		{"POST /links", url + `"expiresAt":"2030-01-01"}`, 422, "expiresAt", "RFC 3339"},
		{"POST /links", url + `"expiresAt":"2001-01-01T00:00:00Z"}`, 422, "expiresAt", "in the past"},
		{"POST /links", url + `"expiresAt":"0001-01-01T00:00:00Z"}`, 422, "expiresAt", "1970"},
		{"POST /links", url + `"title":"a\u0000b"}`, 422, "title", "control"},
		{"POST /links", url + `"title":"` + raw(strings.Repeat("a", 513)) + `"}`, 422, "title", "the limit is 512"},
		{"POST /links?alias=x", url + `"title":""}`, 400, "alias", "unknown parameter"},
		{"POST /bulk/links", `{}`, 422, "links", "1 to 1000"},
		{"POST /bulk/links", `{"links":null}`, 400, "links", "array"},
		{"POST /bulk/imports", `{"links":[{}],"dryRun":1}`, 400, "dryRun", "true or false"},
		{"POST /bulk/imports", `{"links":[{}],"owner":"a b"}`, 422, "owner", "ID of an account"},
		{"POST /bulk/links", `{"links":[]}`, 422, "links", "1 to 1000"},
		{"POST /bulk/links", `{"links":[` + raw(strings.Repeat(`{},`, 1000)) + `{}]}`, 422, "links", "1 to 1000"},
		{"POST /bulk/links", `{"links":{}}`, 400, "links", "array"},
		{"PATCH /links/menu", `{"url":null}`, 422, "url", "required"},
		{"PATCH /links/menu", `{"alias":"other"}`, 400, "alias", "unknown field"},
		{"PATCH /links/menu", `{"title":"kept?","expiresAt":"2001-01-01T00:00:00Z"}`, 422, "expiresAt", "in the past"},
		{"PATCH /links/menu", `{"title":7}`, 400, "title", "a string"},
		{"PATCH /links/menu", `{"tags":"a"}`, 400, "tags", "array of strings"},
		{"PATCH /links/menu", `{"expiresAt":""}`, 422, "expiresAt", "RFC 3339"},
		{"POST /links/menu/appeals", `{"statement":"a","blockId":""}`, 422, "blockId", "empty"},
		{"POST /reports/0/decision", `{"ground":7}`, 400, "ground", "a string"},
		{"PATCH /links/a%00b", `{}`, 404, "", "no such link"},
		{"POST /links/menu/block", `{"reason":" "}`, 422, "reason", "required"},
		{"POST /links/menu/block", `{"reason":"a","ground":"whim"}`, 422, "ground", "law or policy"},
		{"POST /links/menu/unblock", `{"reason":"a","blockId":"none"}`, 422, "blockId", "no block"},
		{"POST /links/menu/unblock", `{"reason":"a","blockId":""}`, 422, "blockId", "empty"},
		{"GET /links?status=gone", ``, 422, "status", "active"},
		{"GET /links?staus=active", ``, 400, "staus", "status"},
		{"GET /links?limit=0", ``, 422, "limit", "1 to 1000"},
		{"GET /links?cursor=%00", ``, 422, "cursor", "start again"},
		{"GET /links?q=%00", ``, 422, "q", "control"},
		{"GET /links?tag=%FF", ``, 422, "tag", "UTF-8"},
		{"GET /links?q=%zz", ``, 400, "", "query string"},
		{"GET /links/menu?at=yesterday", ``, 422, "at", "RFC 3339"},
		{"GET /links/menu/history?cursor=-1", ``, 422, "cursor", "start again"},
		{"GET /links/menu/stats?tz=Mars/Olympus", ``, 422, "tz", "IANA"},
		{"GET /links/menu/stats?from=03/04/2026", ``, 422, "from", "date"},
		{"GET /stats?from=2026-03-02&to=2026-03-01", ``, 422, "to", "before from"},
		{"GET /audit/events?type=LinkBlock", ``, 422, "type", "LinkBlocked"},
		{"GET /audit/events?from=today", ``, 422, "from", "RFC 3339"},
		{"GET /audit/log?cursor=7", ``, 422, "cursor", "start again"},
		{"GET /links/menu?at=", ``, 422, "at", "empty"},
		{"POST /reports", `{"link":"menu"}`, 422, "reason", "required"},
		{"POST /reports", `{"link":"https://short.example/","reason":"a"}`, 422, "link", "short link"},
		{"POST /reports", `{"link":"none","reason":"a"}`, 404, "", "no such link"},
		{"POST /reports/%00/decision", `{"outcome":"dismissed"}`, 404, "", "no such report"},
		{"GET /reports?status=new", ``, 422, "status", "open"},
		{"POST /links/menu/appeals", `{"statement":"a"}`, 409, "", "nothing to appeal"},
		{"POST /appeals/menu.1/decision", `{"outcome":"upheld"}`, 404, "", "no such appeal"},
		{"GET /appeals/%00", ``, 404, "", "no such appeal"},
		{"GET /appeals?sweep=%25", ``, 422, "sweep", "ID"},
		{"POST /sweeps", `{"reason":"a"}`, 422, "domain", "account"},
		{"POST /sweeps", `{"domain":"https://bad.example/x","reason":"a"}`, 422, "domain", "domain alone"},
		{"POST /sweeps", `{"domain":"bad.example"}`, 422, "reason", "required"},
		{"POST /sweeps", `{"account":"nobody","reason":"a"}`, 404, "", "no such account"},
		{"POST /rules", `{"urlPrefix":"bad.example/x","reason":"a"}`, 422, "urlPrefix", "scheme"},
		{"POST /webhooks", `{"url":"ftp://127.0.0.1/"}`, 422, "url", "http"},
		{"POST /accounts/admin/suspend", `{"reason":"a"}`, 409, "", "cannot be suspended"},
		{"POST /accounts", `{"roles":["owner"]}`, 422, "name", "required"},
		{"POST /accounts", `{"name":"A","roles":["root"]}`, 422, "roles", "reviewer"},
		{"POST /accounts", `{"name":"A","roles":["owner"],"tier":"A B"}`, 422, "tier", "lower-case"},
		{"PATCH /accounts/admin", `{"roles":["owner"]}`, 409, "roles", "must include admin"},
		{"POST /accounts/nobody/keys", ``, 404, "", "no such account"},
		{"DELETE /accounts/admin/keys/none", ``, 404, "", "no such key"},
	}
	for _, c := range cases {
		got := as[wire.Problem](s.admin.expect(c.status, c.route, c.body))
		if got.Field != c.field || !strings.Contains(got.Detail, c.cause) {
			t.Errorf("%s %.60s: %+v", c.route, c.body, got)
		}
	}
	for key, status := range map[string]int{`""`: 400, strings.Repeat("k", 256): 422} {
		got := s.admin.expect(status, "POST /links", object{"url": lunch}, "Idempotency-Key", key)
		got.contains(`"field":"Idempotency-Key"`)
	}
	if s.events() != before {
		t.Error("bad input stored something")
	}
}

func TestAWrongMethodOrPathIsNamed(t *testing.T) {
	t.Parallel()
	s := newService(t)
	got := s.send("PUT /api/v1/links/menu", "", http.Header{})
	if got.StatusCode != http.StatusMethodNotAllowed || got.Header.Get("Allow") != "GET, PATCH, DELETE" {
		t.Errorf("PUT answered %d, allowing %q", got.StatusCode, got.Header.Get("Allow"))
	}
	s.send("GET /api/v2/links", "", http.Header{}).contains("route-not-found")
}

func TestABodyPastTheLimitIsRefusedBeforeItEnds(t *testing.T) {
	t.Parallel()
	s := newService(t)
	for header, bodySoFar := range map[string]string{
		"Content-Length: 1000000000": "",
		"Transfer-Encoding: chunked": fmt.Sprintf("%x\r\n%s", 1<<30, strings.Repeat(" ", 132<<10)),
	} {
		got := s.begin("/links", header, bodySoFar)
		if got.StatusCode != http.StatusRequestEntityTooLarge {
			t.Errorf("with %s, the answer is %d", header, got.StatusCode)
		}
		got.contains("131072 bytes")
	}
}

func TestABulkBodyOfTinyValuesIsRefusedBeforeItEnds(t *testing.T) {
	t.Parallel()
	s := newService(t)
	numbers := `{"links":[{"tags":[` + strings.Repeat("0,", 450_000)
	for _, path := range []string{"/bulk/links", "/bulk/imports"} {
		s.begin(path, "Content-Length: 10000000", numbers).contains("body-too-large", "400000 JSON")
		s.begin(path, "Content-Length: 10000000\r\nIdempotency-Key: k", "\ufeff"+numbers).contains("400000 JSON")
		s.begin(path, "Content-Length: 10000000", "\u00a0"+numbers[:100]).contains("not JSON")
		s.begin(path, "Content-Length: 10000000", `{"links":"`+strings.Repeat("a", 2200<<10)).contains("one JSON value")
	}
}

func TestABulkBodyAtEveryLimitIsRead(t *testing.T) {
	t.Parallel()
	s := newService(t)
	link := object{"url": lunch, "title": "a", "tags": slices.Repeat([]string{"a"}, 32),
		"blocks": slices.Repeat([]object{{"reason": "a", "ground": "law", "unverified": true}}, 32)}
	body := object{"links": slices.Repeat([]object{link}, 1000), "dryRun": true}
	got := as[wire.Results[wire.ImportResult]](s.admin.expect(http.StatusOK, "POST /bulk/imports", body))
	if len(got.Results) != 1000 || got.Results[999].Problem != nil {
		t.Errorf("%d results, of which the last is %+v", len(got.Results), got.Results[len(got.Results)-1])
	}
	s.admin.expect(http.StatusOK, "POST /bulk/links", raw("\ufeff "+`{"links":[{"url":"`+lunch+`"}]}`+"\n"))
	s.admin.expect(http.StatusBadRequest, "POST /bulk/links", raw(`{"links":[{`)).contains("not JSON")
	s.admin.expect(http.StatusUnprocessableEntity, "POST /bulk/links", raw(""))
}

// begin sends only the beginning of a POST, and waits for the answer.
func (s *service) begin(path, header, bodySoFar string) answer {
	s.t.Helper()
	conn, err := new(net.Dialer).DialContext(s.t.Context(), "tcp", s.server.Listener.Addr().String())
	if err != nil {
		s.t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	fmt.Fprintf(conn, "POST /api/v1%s HTTP/1.1\r\nHost: short.example\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n%s",
		path, s.admin.key, header, bodySoFar)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	return s.read(response)
}
