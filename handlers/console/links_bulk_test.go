package console_test

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/limits"
	"linkledger/internal/testing/core"
)

func TestTickedLinksAreChangedOnceAndOnlyAsTheyWereShown(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	olive := s.account("Olive", "owner")
	for _, alias := range []string{"one", "two", "three"} {
		olive.create(object{"url": lunch, "alias": alias, "tags": []string{"old"}})
	}
	v := s.signIn(olive.key)
	contains(t, v.fill("/links", "bulk", "addTags=new").send(http.StatusUnprocessableEntity).text, "Tick the links")
	both := v.fill("/links", "bulk", "link=one&expiresAt=2999-01-01T00:00&noExpiry=yes")
	refused := both.send(http.StatusUnprocessableEntity)
	contains(t, refused.text, "cannot be set and removed", `aria-label="Tick one" checked`)

	off := v.fill("/links?tag=old", "bulk", "link=one&link=two&addTags=new&removeTags=old&switch=off")
	contains(t, v.follow(off.send(http.StatusSeeOther)).text, "2 links updated")
	olive.ok("POST /links/one/enable", nil)
	off.send(http.StatusSeeOther)
	if got := olive.history("one"); got != "LinkCreated LinkDescribed LinkDisabled LinkEnabled" {
		t.Errorf("after a repeat, the history is %s", got)
	}
	if tags := olive.ok("GET /links/two", nil).Tags; !slices.Equal(tags, []string{"new"}) {
		t.Errorf("the tags are %v", tags)
	}

	stale := v.fill("/links", "bulk", "link=two&link=three&switch=on&expiresAt=2999-01-01T00:00")
	olive.ok("PATCH /links/two", object{"url": dinner})
	contains(t, stale.send(http.StatusConflict).text, "Not changed: two", "1 link updated")
	if !olive.ok("GET /links/two", nil).ExpiresAt.IsZero() || olive.ok("GET /links/three", nil).ExpiresAt.IsZero() {
		t.Error("the wrong link was changed")
	}
	lacks(t, s.signIn(s.account("Rita", "reviewer").key).get(http.StatusOK, "/links").text, `name="link"`)
}

// failingChanges makes each change to a link fail as it does when the log gives no answer.
type failingChanges struct{ commands.ChangeLimits }

func (failingChanges) TakeLinkChange(context.Context, domain.Caller, domain.Code) error {
	return eventstore.ErrUnavailable
}

func TestAnOutageIsNotShownAsARefusalOfTickedLinks(t *testing.T) {
	t.Parallel()
	s := newSiteOver(t, core.NewAt(t, siteOrigin, func(config *commands.Config) {
		config.ChangeLimits = failingChanges{limits.New(nil, "", slog.Default()).Changes(limits.ChangeRates{})}
	}), "")
	s.admin.create(object{"url": lunch, "alias": "one"})
	form := s.signIn(s.admin.key).fill("/links", "bulk", "link=one&addTags=new")
	lacks(t, form.send(http.StatusServiceUnavailable).text, "Not changed")
}

func TestTheListSortsByClicksAndLeadsToTagsAndExternalIDs(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	v.fill("/links", "create", "url="+lunch+"&alias=older&tags=<food>&externalId=order-1").send(http.StatusSeeOther)
	s.admin.create(object{"url": lunch, "alias": "newer"})
	s.click("older", s.core.Admin.Account)

	list := v.get(http.StatusOK, "/links?sort=clicks").text
	if older := strings.Index(list, "/links/older"); older < 0 || older > strings.Index(list, "/links/newer") {
		t.Error("the most clicked link is not first")
	}
	contains(t, v.get(http.StatusOK, "/tags").text, "&lt;food&gt;", "/links?tag=%3cfood%3e")
	v.fill("/links/older", "edit", "action=edit&externalId=order-2").send(http.StatusSeeOther)
	contains(t, v.get(http.StatusOK, "/links/older").text, "External ID changed", "order-1", "order-2")
	lacks(t, v.get(http.StatusOK, "/links?externalId=order-2").text, "/links/newer")
}
