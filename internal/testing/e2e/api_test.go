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

// PostgreSQL refuses a NUL or invalid UTF-8 in a query, which must not turn bad input into a 5xx.
func TestTextThatAStoreCannotHoldIsBadInput(t *testing.T) {
	onEachProfile(t, func(_ *testing.T, d *deployment) {
		d.admin.expect(http.StatusNotFound, "PATCH /links/a%00b", object{})
		d.admin.expect(http.StatusNotFound, "POST /reports/%00/decision", object{"outcome": "dismissed"})
		d.admin.expect(http.StatusNotFound, "GET /appeals/%00", nil)
		for _, query := range []string{"cursor=%00", "q=%00", "tag=%FF"} {
			d.admin.expect(http.StatusUnprocessableEntity, "GET /links?"+query, nil)
		}
		d.admin.expect(http.StatusUnprocessableEntity, "POST /links", object{"url": lunch, "title": "a\x00b"})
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
	const head = "POST /api/v1/links HTTP/1.1\r\nHost: s.example\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n"
	fmt.Fprintf(conn, head, adminKey, header)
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

func TestIfMatch(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		created := d.admin.expect(http.StatusCreated, "POST /links", object{"url": lunch, "alias": "menu"})
		etag := created.Header.Get("ETag")
		statuses := together(8, func(i int) string {
			return d.admin.call("PATCH /links/menu", object{"title": fmt.Sprint(i)}, "If-Match", etag).Status
		})
		if all := strings.Join(statuses, ""); strings.Count(all, "200") != 1 || strings.Count(all, "412") != 7 {
			t.Errorf("eight edits of one revision: %v", statuses)
		}
		d.admin.expect(http.StatusPreconditionFailed, "DELETE /links/menu", nil, "If-Match", `"other"`)
		current := d.admin.call("GET /links/menu", nil).Header.Get("ETag")
		d.admin.expect(http.StatusOK, "DELETE /links/menu", nil, "If-Match", `"9", `+current)
	})
}

func TestReuseExistingStaysWithinOneOwner(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		shop := d.account("Shop", "owner")
		rival := d.account("Rival", "owner")
		reuse := object{"url": lunch, "reuseExisting": true}
		first := shop.create(reuse)
		shop.current("/links")
		again := as[link](shop.expect(http.StatusOK, "POST /links", reuse, "Idempotency-Key", "k"))
		if again.Code != first.Code {
			t.Errorf("reused %s, want %s", again.Code, first.Code)
		}
		rival.create(reuse)
		shop.ok("POST /links/"+first.Code+"/disable", nil)
		shop.create(reuse)
		retried := as[link](shop.expect(http.StatusOK, "POST /links", reuse, "Idempotency-Key", "k"))
		if retried.Code != first.Code {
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
		alone := d.admin.expect(http.StatusCreated, "POST /links", object{"url": dinner}, "Idempotency-Key", "own")
		if single := as[link](alone); single.Code != results[5].Link.Code {
			t.Errorf("an item's own key gave %s, then %s", results[5].Link.Code, single.Code)
		}
		d.admin.expect(http.StatusUnprocessableEntity, "POST /links", object{"url": lunch}, "Idempotency-Key", "own")
	})
}

func TestKeysAreAddedAndRevokedAndRolesChange(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		shop := d.account("Shop", "owner")
		shop.create(object{"url": lunch})
		issued := d.admin.expect(http.StatusCreated, "POST /accounts/"+shop.id+"/keys", object{"label": "till"})
		added := as[struct{ ID, Key string }](issued)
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
		testlog.Eventually(t, "the list shows the change", func() bool {
			return strings.Contains(d.admin.current("/accounts").text, "analyst")
		})
		lacks(t, d.admin.current("/accounts").text, shop.key, added.Key)
	})
}
