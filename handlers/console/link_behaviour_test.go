package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"linkledger/domain"
)

const (
	appStore = "https://apps.example/menu"
	soldOut  = "https://shop.example/sold-out"
	password = "open-sesame-7"
)

// behaviourOf reads what a link does through the API.
func (c client) behaviourOf(code string) domain.Behaviour {
	c.site.t.Helper()
	return as[domain.Behaviour](c.expect(http.StatusOK, "GET /links/"+code, nil))
}

func targetIn(country, destination string) object {
	return object{"when": object{"country": country}, "url": destination}
}

func (c client) expectTargetsIn(code string, want ...domain.Country) {
	c.site.t.Helper()
	var got []domain.Country
	for _, target := range c.behaviourOf(code).Targets {
		got = append(got, target.When.Country)
	}
	if !slices.Equal(got, want) {
		c.site.t.Errorf("the targets are for %v, want %v", got, want)
	}
}

func TestALinkIsMadeWithAllThatItCanDo(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	lacks(t, v.get(http.StatusOK, "/links").text, "<details open>", `id="create-shortDomain"`)
	form := v.fill("/links", "create", "alias=menu&url="+lunch+"&startsAt=2099-01-01T09:00&maxVisits=5"+
		"&fallbackUrl=shop.example/sold-out&forwardQuery=yes&password="+password)
	for i := range domain.MaxTargets {
		form.values.Set(domain.TargetField(i, "url"), fmt.Sprint(appStore, i))
		form.values.Set(domain.TargetField(i, "when.country"), "de")
	}
	form.values.Set("targets[2].when.country", "UK")
	form.values.Set("targets[3].when.country", "")
	refused := form.send(http.StatusUnprocessableEntity)
	contains(t, refused.text, `id="create-targets[2].when.country-remark">Country must be`,
		`id="create-targets[3].when-remark">This target needs at least one`)
	lacks(t, refused.text+fmt.Sprint(refused.Header), password)

	again := v.formIn(refused, "/links", "create")
	again.values.Set("targets[2].when.country", "GB")
	again.values.Set("targets[3].when.os", "ios")
	contains(t, again.send(http.StatusUnprocessableEntity).text, "Password must be typed again")
	again.values.Set("password", password)
	page := v.follow(again.send(http.StatusSeeOther))
	contains(t, page.text, "Visits used: 0 of 5", "the fallback, <code>"+soldOut, "status is scheduled")
	lacks(t, page.text, password, "Add target")
	got := s.admin.behaviourOf("menu")
	if !got.HasPassword || !got.ForwardQuery || got.MaxVisits != 5 || got.FallbackURL != soldOut ||
		got.StartsAt.Year() != 2099 || len(got.Targets) != domain.MaxTargets {
		t.Errorf("the form made %+v", got)
	}
	contains(t, v.fill("/links/menu", "edit", "action=edit&maxVisits=0").send(http.StatusUnprocessableEntity).text,
		"Visit limit must be a whole number")
}

func TestAPasswordIsKeptReplacedAndRemoved(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	s.admin.create(object{"url": lunch, "alias": "menu", "password": "first"})
	edit := func(typed string) openForm { return v.fill("/links/menu", "edit", "action=edit&"+typed) }
	retitle, remove := edit("title=Menu"), edit("removePassword=yes")
	edit("removePassword=yes&password=" + password).send(http.StatusUnprocessableEntity)
	edit("password=" + password).send(http.StatusSeeOther)
	retitle.send(http.StatusSeeOther)
	contains(t, remove.send(http.StatusPreconditionFailed).text, "The password of link menu changed")
	if !s.admin.behaviourOf("menu").HasPassword {
		t.Error("the password is gone")
	}
	edit("removePassword=yes").send(http.StatusSeeOther)
	if s.admin.behaviourOf("menu").HasPassword {
		t.Error("the password was not removed")
	}

	signedOut := edit("password=" + password)
	signedOut.v = visitor{site: s}
	kept := signedOut.v.send(http.MethodPost, signedOut.path, signedOut.values.Encode())
	contains(t, kept.text, "Send it again", `name="setPassword"`)
	lacks(t, kept.text, password)
}

func TestAStalePageLeavesNoDestinationLessGuardedThanItShowed(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	s.admin.create(object{"url": lunch, "alias": "menu", "maxVisits": 1})
	edit := func(typed string) openForm { return v.fill("/links/menu", "edit", "action=edit&"+typed) }

	retarget := edit("url=" + appStore)
	edit("maxVisits=500").send(http.StatusSeeOther)
	contains(t, retarget.send(http.StatusPreconditionFailed).text, "visit limit")

	open := edit("maxVisits=")
	edit("url=" + appStore).send(http.StatusSeeOther)
	contains(t, open.send(http.StatusPreconditionFailed).text, "The destination of link menu changed")
}

func TestTargetsAreReorderedRemovedAndNeverOverwrittenUnseen(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	s.admin.create(object{"url": lunch, "alias": "menu", "targets": []object{
		targetIn("DE", appStore), targetIn("FR", appStore), targetIn("IT", appStore), targetIn("ES", appStore),
	}})
	edit := func(typed string) openForm { return v.fill("/links/menu", "edit", "action=edit&"+typed) }
	retitle, clash, stale := edit("title=Mine"), edit("title=Other"), edit("targets[0].remove=yes")
	edit("targets[3].place=1&targets[1].remove=yes").send(http.StatusSeeOther)
	s.admin.expectTargetsIn("menu", "ES", "DE", "IT")

	retitle.send(http.StatusSeeOther)
	again := v.formIn(clash.send(http.StatusPreconditionFailed), "/links/menu", "edit")
	again.values.Set("action", "edit")
	again.send(http.StatusSeeOther)
	contains(t, stale.send(http.StatusPreconditionFailed).text, "Targets were changed since you opened")
	s.admin.expectTargetsIn("menu", "ES", "DE", "IT")

	edit("targets[0].remove=yes&targets[1].remove=yes&targets[2].remove=yes").send(http.StatusSeeOther)
	s.admin.expectTargetsIn("menu")
}

func TestAnOwnerTriesAVisitorNowAndInThePast(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	iPhone := object{"when": object{"os": "ios", "country": "DE"}, "url": appStore}
	s.admin.create(object{"url": lunch, "alias": "menu", "targets": []object{iPhone}})
	then := url.QueryEscape(time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"))
	contains(t, v.get(http.StatusOK, "/links/menu?os=ios&country=DE").text,
		"on iOS, in Germany gets <strong>302 Found</strong>. That leads to target 1, <code>"+appStore)
	contains(t, v.get(http.StatusOK, "/links/menu?os=ios&country=FR").text, "That leads to <code>"+lunch)

	s.admin.ok("PATCH /links/menu", object{"targets": nil})
	contains(t, v.get(http.StatusOK, "/links/menu/past?os=ios&country=DE&at="+then).text, "target 1, <code>"+appStore)
	for _, path := range []string{"/links/menu", "/links/menu/past"} {
		contains(t, v.get(http.StatusUnprocessableEntity, path+"?language=-").text, "Language must be a language tag")
	}
}

func TestReviewersSeeEveryDestinationAndDecideOnlyOnThose(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	owner := s.account("Owner", "owner")
	owner.create(object{
		"url": lunch, "alias": "menu", "targets": []object{targetIn("DE", appStore)}, "fallbackUrl": soldOut,
		"password": password, "maxVisits": 3, "startsAt": "2099-01-01T00:00:00Z",
	})
	s.report("menu", "Phishing", "")
	s.admin.current("/reports")
	block := v.fill("/links/menu", "block", "action=block&reason=Phishing")
	decide := v.fill("/reports/menu", "decide", "action=dismissed")
	owner.ok("PATCH /links/menu", object{"targets": []object{targetIn("DE", dinner)}})
	block.send(http.StatusPreconditionFailed)
	decide.send(http.StatusPreconditionFailed)

	s.admin.current("/reports")
	marks := []string{dinner, soldOut, "in Germany", ">password<", "limit of 3", "has a start"}
	contains(t, v.get(http.StatusOK, "/reports").text, append(marks, "Reported as", appStore)...)
	contains(t, v.get(http.StatusOK, "/sweeps?target=example.org").text, marks...)
	contains(t, v.get(http.StatusOK, "/links").text, "2 more destinations")
	contains(t, v.get(http.StatusOK, "/reports/menu").text,
		"<code>shop.example</code>", "and to <code>"+appStore, "Visitors must type one", "Visit limit", "<dt>Start")

	s.admin.ok("POST /links/menu/block", object{"reason": "Phishing"})
	owner.make("/links/menu/appeals", object{"statement": "It is a menu"})
	s.admin.current("/appeals")
	contains(t, v.get(http.StatusOK, "/appeals").text, marks...)
}
