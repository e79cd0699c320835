package console_test

import (
	"net/http"
	"regexp"
	"testing"
)

func TestAnAdminAddsAndEditsAShortDomain(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	sam := s.account("Sam", "owner")
	s.admin.current("/accounts")
	add := func(typed string) openForm { return v.fill("/short-domains", "add", "name=bolt&"+typed) }
	contains(t, add("hosts=s.example").send(http.StatusConflict).text, "belongs to the short domain default")
	contains(t, add("hosts=bolt.example&accounts=Nobody").send(http.StatusUnprocessableEntity).text,
		"Accounts and teams holds “Nobody”, which is not")
	page := v.follow(add("hosts=bolt.example&accounts=Sam&ignoreCase=yes").send(http.StatusSeeOther))
	contains(t, page.text, "Sam ("+sam.id+")", "cannot be switched off", "the hosts of default", "proxy_set_header")

	edit := func(typed string) openForm {
		form := v.fill("/short-domains/bolt", "short-domain", typed)
		for _, textarea := range []string{"hosts", "accounts"} {
			if !form.values.Has(textarea) {
				form.values.Set(textarea, form.values.Get("shown-"+textarea))
			}
		}
		return form
	}
	widen, stale := edit("wideAliases=yes"), edit("accounts=")
	edit("accounts=admin&hosts=bolt.example%0D%0Ab.example").send(http.StatusSeeOther)
	widen.send(http.StatusSeeOther)
	contains(t, stale.send(http.StatusPreconditionFailed).text, "accounts and teams of short domain bolt changed")
	contains(t, edit("hosts=b.example").send(http.StatusUnprocessableEntity).text, "never removed")
	got := as[struct {
		Hosts, Accounts         []string
		IgnoreCase, WideAliases bool
	}](s.admin.expect(http.StatusOK, "GET /short-domains/bolt", nil))
	if len(got.Hosts) != 2 || len(got.Accounts) != 1 || got.Accounts[0] != s.admin.id ||
		!got.IgnoreCase || !got.WideAliases {
		t.Errorf("the short domain is %+v", got)
	}
	v.get(http.StatusNotFound, "/short-domains/unknown")
}

func TestPeopleSeeAndTypeShortURLsAndNotCodes(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	sam := s.account("Sam", "owner")
	v, admin := s.signIn(sam.key), s.signIn(s.admin.key)
	s.admin.make("/short-domains", object{"name": "bolt", "hosts": []string{"bolt.example"}, "wideAliases": true})
	contains(t, v.get(http.StatusOK, "/links").text, `<select id="create-shortDomain"`)
	s.admin.expect(http.StatusOK, "PATCH /short-domains/default", object{"accounts": []string{s.admin.id}})
	lacks(t, v.get(http.StatusOK, "/links").text, `<select id="create-shortDomain"`)
	v.fill("/links", "create", "alias=docs/setup&url="+lunch).send(http.StatusSeeOther)

	const code, label = "bolt~docs~2Fsetup", "bolt.example/docs/setup"
	s.report(label, "Spam", "")
	s.admin.current("/reports")
	tags := regexp.MustCompile(`<[^>]*>`)
	readsLabel := func(reader visitor, paths ...string) {
		for _, path := range paths {
			words := tags.ReplaceAllString(reader.get(http.StatusOK, path).text, "")
			contains(t, words, label)
			lacks(t, words, code)
		}
	}
	readsLabel(admin, "/reports", "/reports/"+code)
	s.admin.ok("POST /links/"+code+"/block", object{"reason": "Spam"})
	readsLabel(v, "/links", "/links/"+code, "/links/"+code+"/past", "/notices", "/stats?link="+label)
	contains(t, v.get(http.StatusOK, "/report?link="+code).text, `value="`+label+`"`)
	picture := v.get(http.StatusOK, "/links/"+code+"/qr.png")
	contains(t, picture.Header.Get("Content-Disposition"), "bolt.example-docs-setup.png")

	v.fill("/links", "create", "alias=old&url="+lunch).send(http.StatusSeeOther)
	v.fill("/links/bolt~old", "lifecycle", "action=delete").send(http.StatusSeeOther)
	purge := func(typed string) openForm { return v.fill("/links/bolt~old", "purge", "action=purge&confirm="+typed) }
	contains(t, purge("old").send(http.StatusUnprocessableEntity).text, "must be bolt.example/old")
	purge("bolt.example/old").send(http.StatusSeeOther)
}

func TestLinksAreFilteredByShortDomainAndByTheStatusScheduled(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	s.admin.make("/short-domains", object{"name": "bolt", "hosts": []string{"bolt.example"}})
	s.admin.create(object{"url": lunch, "shortDomain": "bolt"})
	s.admin.create(object{"url": dinner, "startsAt": "2099-01-01T00:00:00Z"})
	s.admin.current("/links")
	onBolt := v.get(http.StatusOK, "/links?shortDomain=bolt").text
	contains(t, onBolt, lunch)
	lacks(t, onBolt, dinner)
	scheduled := v.get(http.StatusOK, "/links?status=scheduled").text
	contains(t, scheduled, dinner, `<span class="badge warn">scheduled</span>`)
	lacks(t, scheduled, lunch)
}
