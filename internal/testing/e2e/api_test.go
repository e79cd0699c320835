package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"linkledger/internal/testing/testlog"
)

func TestBadInputNamesItsFieldAndStoresNothing(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		d.admin.create(object{"url": lunch, "alias": "menu"})
		head := d.head()
		const url = `{"url":"https://example.org/",`
		for _, c := range []struct {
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
			{"POST /bulk/links", `{"links":[]}`, 422, "links", "1 to 1000"},
			{"POST /bulk/links", `{"links":[` + raw(strings.Repeat(`{},`, 1000)) + `{}]}`, 422, "links", "1 to 1000"},
			{"POST /bulk/links", `{"links":{}}`, 400, "links", "array"},
			{"PATCH /links/menu", `{"url":null}`, 422, "url", "required"},
			{"PATCH /links/menu", `{"alias":"other"}`, 400, "alias", "unknown field"},
			{
				"PATCH /links/menu", `{"title":"kept?","expiresAt":"2001-01-01T00:00:00Z"}`,
				422, "expiresAt", "in the past",
			},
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
			{"POST /reports", `{"link":"https://s.example/","reason":"a"}`, 422, "link", "short link"},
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
		} {
			if got := as[problem](
				d.admin.expect(c.status, c.route, c.body),
			); got.Field != c.field ||
				!strings.Contains(got.Detail, c.cause) {
				t.Errorf("%s %.60s: %+v", c.route, c.body, got)
			}
		}
		for key, status := range map[string]int{`""`: 400, strings.Repeat("k", 256): 422} {
			contains(
				t,
				d.admin.expect(status, "POST /links", object{"url": lunch}, "Idempotency-Key", key).text,
				`"field":"Idempotency-Key"`,
			)
		}
		if d.head() != head {
			t.Error("bad input stored something")
		}
		if got := send(
			t, http.MethodPut, d.api.url+"/api/v1/links/menu", nil, nil,
		); got.StatusCode != 405 ||
			got.Header.Get("Allow") != "GET, PATCH, DELETE" {
			t.Errorf("PUT answered %d, allowing %q", got.StatusCode, got.Header.Get("Allow"))
		}
		contains(t, get(t, d.api.url+"/api/v2/links").text, "route-not-found")
	})
}

// dial starts a create by hand, with one more header, and leaves its body unsent.
func (d *deployment) dial(header string) (net.Conn, func() answer) {
	d.t.Helper()
	conn, err := new(net.Dialer).DialContext(d.t.Context(), "tcp", strings.TrimPrefix(d.api.url, "http://"))
	if err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	fmt.Fprintf(
		conn,
		"POST /api/v1/links HTTP/1.1\r\nHost: s.example\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n",
		adminKey,
		header,
	)
	replies := bufio.NewReader(conn)
	return conn, func() answer {
		response, err := http.ReadResponse(replies, nil)
		if err != nil {
			d.t.Fatal(err)
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		return answer{Response: response, t: d.t, text: response.Status + " " + string(text)}
	}
}

func TestABodyPastTheLimitIsRefusedBeforeItEnds(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	_, reply := d.dial("Content-Length: 1000000000")
	contains(t, reply().text, "413", "131072 bytes")

	conn, reply := d.dial("Transfer-Encoding: chunked")
	fmt.Fprintf(conn, "%x\r\n%s", 1<<30, strings.Repeat(" ", 132<<10))
	contains(t, reply().text, "413", "131072 bytes")
}

func TestIfMatch(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		etag := d.admin.expect(
			http.StatusCreated, "POST /links", object{"url": lunch, "alias": "menu"},
		).Header.Get(
			"ETag",
		)
		statuses := together(8, func(i int) string {
			return d.admin.call("PATCH /links/menu", object{"title": fmt.Sprint(i)}, "If-Match", etag).Status
		})
		if all := strings.Join(statuses, ""); strings.Count(all, "200") != 1 || strings.Count(all, "412") != 7 {
			t.Errorf("eight edits of one revision: %v", statuses)
		}
		d.admin.expect(http.StatusPreconditionFailed, "DELETE /links/menu", nil, "If-Match", `"other"`)
		d.admin.expect(
			http.StatusOK,
			"DELETE /links/menu",
			nil,
			"If-Match",
			`"9", `+d.admin.call("GET /links/menu", nil).Header.Get("ETag"),
		)
	})
}

func TestReuseExistingStaysWithinOneOwner(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		shop, rival, reuse := d.account(
			"Shop", "owner",
		), d.account(
			"Rival", "owner",
		), object{
			"url":           lunch,
			"reuseExisting": true,
		}
		first := shop.create(reuse)
		shop.current("/links")
		if again := as[link](
			shop.expect(http.StatusOK, "POST /links", reuse, "Idempotency-Key", "k"),
		); again.Code != first.Code {
			t.Errorf("reused %s, want %s", again.Code, first.Code)
		}
		rival.create(reuse)
		shop.ok("POST /links/"+first.Code+"/disable", nil)
		shop.create(reuse)
		if retried := as[link](
			shop.expect(http.StatusOK, "POST /links", reuse, "Idempotency-Key", "k"),
		); retried.Code != first.Code {
			t.Errorf("a retry gave %s, want %s", retried.Code, first.Code)
		}
	})
}

func TestBulkCreatesAnswerEachItemInOrderAndCanBeRepeated(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		items := []any{
			object{
				"url":   lunch,
				"alias": "menu",
			},
			object{"url": dinner, "alias": "menu"},
			object{"url": "nowhere"},
			object{"uri": lunch},
			7,
			object{"url": dinner, "idempotencyKey": "own"},
		}
		for len(items) < 200 {
			items = append(items, object{"url": fmt.Sprint("https://example.net/", len(items))})
		}
		bulk := func() answer {
			return d.admin.expect(http.StatusOK, "POST /bulk/links", object{"links": items}, "Idempotency-Key", "batch")
		}
		first := bulk()
		results := as[struct {
			Results []struct {
				Status int
				Link   link
			}
		}](first).Results
		for i, result := range results {
			if i < 6 && result.Status != []int{201, 409, 422, 400, 400, 201}[i] ||
				i >= 6 && result.Link.URL != fmt.Sprint("https://example.net/", i) {
				t.Errorf("item %d gave %+v", i, result)
			}
		}
		if again := bulk(); len(results) != 200 || again.text != first.text || len(d.admin.links("")) != 196 {
			t.Errorf("%d results; repeating left %d links", len(results), len(d.admin.links("")))
		}
		if single := as[link](
			d.admin.expect(http.StatusCreated, "POST /links", object{"url": dinner}, "Idempotency-Key", "own"),
		); single.Code != results[5].Link.Code {
			t.Errorf("an item's own key gave %s, then %s", results[5].Link.Code, single.Code)
		}
		d.admin.expect(http.StatusUnprocessableEntity, "POST /links", object{"url": lunch}, "Idempotency-Key", "own")
	})
}

func TestKeysAreAddedAndRevokedAndRolesChange(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		shop := d.account("Shop", "owner")
		shop.create(object{"url": lunch})
		added := as[struct{ ID, Key string }](
			d.admin.expect(http.StatusCreated, "POST /accounts/"+shop.id+"/keys", object{"label": "till"}),
		)
		till := client{d: d, key: added.Key}
		if len(till.links("")) != 1 {
			t.Error("a second key does not see the account's link")
		}
		d.admin.expect(http.StatusOK, "DELETE /accounts/"+shop.id+"/keys/"+added.ID, nil)
		till.expect(http.StatusUnauthorized, "GET /links", nil)
		client{d: d, key: shop.key + "x"}.expect(http.StatusUnauthorized, "GET /links", nil)

		d.admin.expect(http.StatusOK, "PATCH /accounts/"+shop.id, object{"roles": []string{"analyst"}})
		shop.expect(http.StatusForbidden, "POST /links", object{"url": lunch})
		contains(t, shop.expect(http.StatusOK, "GET /accounts/me", nil).text, `"roles":["analyst"]`, `"label":"till"`)
		testlog.Eventually(
			t,
			"the list shows the change",
			func() bool { return strings.Contains(d.admin.current("/accounts").text, "analyst") },
		)
		lacks(t, d.admin.current("/accounts").text, shop.key, added.Key)
	})
}
