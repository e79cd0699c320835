package console_test

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"linkledger/domain"
)

func TestAStaleTeamPageCannotBringBackSomeoneWhoWasRemoved(t *testing.T) {
	s := newSite(t, "")
	ada, ben := s.account("Ada", "owner"), s.account("Ben", "owner")
	path := "/teams/" + ada.make("/teams", object{"name": "Sales"})
	v := s.signIn(ada.key)
	contains(t, v.fill(path, "member", "action=set&role=editor&account=Benn").send(http.StatusUnprocessableEntity).text,
		"not the ID or the present name")
	page := v.follow(v.fill(path, "member", "action=set&role=editor&account=ben").send(http.StatusSeeOther))
	shown := html.UnescapeString(regexp.MustCompile(`name="shown" value="([^"]+)"`).FindStringSubmatch(page.text)[1])
	promote := "form=row&action=set&role=manager&account=" + ben.id + "&shown=" + url.QueryEscape(shown)

	ada.expect(http.StatusOK, "DELETE "+path+"/members/"+ben.id, nil)
	v.post(http.StatusPreconditionFailed, path, promote)
	ben.expect(http.StatusNotFound, "GET "+path, nil)
	ada.expect(http.StatusOK, "PUT "+path+"/members/"+ben.id, object{"role": "editor"})
	v.post(http.StatusSeeOther, path, promote)
}

func TestAKeyWithOneScopeIsOfferedOnlyPagesThatItCanOpen(t *testing.T) {
	s := newSite(t, "")
	entry := regexp.MustCompile(`<a href="/console(/[a-z/0-9]+)"(?: aria-current="page")?>`)
	for _, scope := range domain.Scopes() {
		added := s.admin.expect(http.StatusCreated, "POST /accounts/me/keys", object{"scopes": []domain.Scope{scope}})
		v := s.signIn(as[struct{ Key string }](added).Key)
		_, navigation, _ := strings.Cut(v.follow(v.get(http.StatusSeeOther, "/")).text, `aria-label="Sections"`)
		navigation, _, _ = strings.Cut(navigation, "</nav>")
		offered := entry.FindAllStringSubmatch(navigation, -1)
		if len(offered) == 0 {
			t.Errorf("%s is offered nothing", scope)
		}
		for _, link := range offered {
			v.get(http.StatusOK, link[1])
		}
	}
}
