package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"linkledger/wire"
)

func TestIfMatch(t *testing.T) {
	t.Parallel()
	admin := newService(t).admin
	etag := admin.expect(http.StatusCreated, "POST /links", object{"url": lunch, "alias": "menu"}).Header.Get("ETag")
	statuses := make([]int, 8)
	var edits sync.WaitGroup
	for i := range statuses {
		edits.Go(func() {
			statuses[i] = admin.call("PATCH /links/menu", object{"title": fmt.Sprint(i)}, "If-Match", etag).StatusCode
		})
	}
	edits.Wait()
	slices.Sort(statuses)
	if !slices.Equal(statuses, []int{200, 412, 412, 412, 412, 412, 412, 412}) {
		t.Errorf("eight edits of one revision: %v", statuses)
	}
	admin.expect(http.StatusPreconditionFailed, "DELETE /links/menu", nil, "If-Match", `"other"`)
	etag = admin.call("GET /links/menu", nil).Header.Get("ETag")
	admin.expect(http.StatusOK, "DELETE /links/menu", nil, "If-Match", `"9", `+etag)
}

func TestAPatchKeepsWhatIsAbsentAndClearsWhatIsNull(t *testing.T) {
	t.Parallel()
	admin := newService(t).admin
	const expiry = "2999-01-01T00:00:00Z"
	admin.create(object{"url": lunch, "alias": "menu", "title": "Menu", "tags": []string{"a"}, "expiresAt": expiry})
	kept := admin.expect(http.StatusOK, "PATCH /links/menu", object{"url": dinner})
	kept.contains(dinner, `"title":"Menu"`, `"tags":["a"]`, expiry)
	cleared := admin.expect(http.StatusOK, "PATCH /links/menu", object{"title": nil, "tags": nil, "expiresAt": nil})
	cleared.contains(dinner, `"title":""`, `"tags":[]`, `"expiresAt":null`)
}

func TestADeleteTakesItsReasonFromTheBodyOrElseTheQuery(t *testing.T) {
	t.Parallel()
	admin := newService(t).admin
	for body, want := range map[raw]string{``: `"query"`, `{"reason":"body"}`: `"body"`, `{"reason":null}`: ``} {
		path := "/links/" + string(admin.create(object{"url": lunch}).Code)
		admin.expect(http.StatusOK, "DELETE "+path+"?reason=query", body)
		history := as[wire.List[wire.Entry]](admin.expect(http.StatusOK, "GET "+path+"/history", nil))
		if got := string(history.Items[1].Data["reason"]); got != want {
			t.Errorf("with the body %s, the reason is %s, want %s", body, got, want)
		}
	}
}
