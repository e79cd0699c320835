package api_test

import (
	"net/http"
	"testing"
)

func TestAnAppealHonoursIfMatch(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.admin.create(object{"url": lunch, "alias": "menu"})
	block := func(reason string) (etag string) {
		return s.admin.expect(http.StatusOK, "POST /links/menu/block", object{"reason": reason}).Header.Get("ETag")
	}
	seen, current := block("Spam"), block("A court order")
	appeal := object{"statement": "It is not spam"}
	s.admin.expect(http.StatusPreconditionFailed, "POST /links/menu/appeals", appeal, "If-Match", seen)
	s.admin.expect(http.StatusCreated, "POST /links/menu/appeals", appeal, "If-Match", current)
}
