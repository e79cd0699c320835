package api_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/wire"
)

// click stores clicks on a link as it is, each from another visitor.
func (s *service) click(link wire.Link, count int, audience clicks.Audience) {
	s.t.Helper()
	batch := make([]clicks.Click, count)
	for i := range batch {
		id := uuid.New()
		batch[i] = clicks.Click{
			ID: id, Code: link.Code, Owner: link.Owner, Revision: link.Revision, Audience: audience,
			Time: time.Date(2026, 3, 1, 23, 30, 0, 0, time.UTC), Visitor: clicks.VisitorID(id.ID()) + 1,
		}
	}
	if _, err := s.core.Clicks.Add(s.t.Context(), batch); err != nil {
		s.t.Fatal(err)
	}
}

func TestAClickKeepsTheTagsAndCampaignThatItsLinkHadThen(t *testing.T) {
	t.Parallel()
	s := newService(t)
	shop, rival := s.account("Shop", domain.RoleOwner), s.account("Rival", domain.RoleOwner)
	spring := object{"url": "https://example.org/?utm_campaign=spring", "alias": "menu",
		"tags": []string{"food", "new"}}
	s.click(shop.create(spring), 3, clicks.Audience{Country: "SE"})
	autumn := object{"url": "https://example.org/?utm_campaign=autumn", "tags": []string{"food"}}
	s.click(as[wire.Link](shop.expect(http.StatusOK, "PATCH /links/menu", autumn)), 2, clicks.Audience{})
	s.click(shop.create(object{"url": "https://example.org/"}), 1, clicks.Audience{})
	s.click(rival.create(object{"url": spring["url"], "tags": []string{"food", "secret"}}), 10, clicks.Audience{})

	for query, want := range map[string]string{
		"/stats":                         "6 [{food 5} {new 3}] [{spring 3} {autumn 2}]",
		"/stats?tag=new":                 "3 [{food 3} {new 3}] [{spring 3}]",
		"/stats?tag=secret":              "0 [] []",
		"/stats?tag=new&campaign=autumn": "0 [] []",
		"/stats?country=se":              "3 [{food 3} {new 3}] [{spring 3}]",
		"/stats?country=(none)":          "3 [{food 2}] [{autumn 2}]",
		"/links/menu/stats?campaign=autumn&shortDomain=default": "2 [{food 2}] [{autumn 2}]",
	} {
		stats := as[wire.Stats](shop.expect(http.StatusOK, "GET "+query, nil))
		if got := fmt.Sprint(stats.Clicks, stats.ByTag, stats.ByCampaign); got != want {
			t.Errorf("%s gave %s, want %s", query, got, want)
		}
	}
}

func TestAFilterOfStatisticsThatCannotMatchIsRefusedByName(t *testing.T) {
	t.Parallel()
	shop := newService(t).account("Shop", domain.RoleOwner)
	for field, value := range map[string]string{
		"interval": "week", "country": "Sweden", "device": "phone", "referrer": "https://news.example/", "target": "21",
		"shortDomain": "unknown", "city": "(other)", "tag": "a%00b",
	} {
		shop.expect(http.StatusUnprocessableEntity, "GET /stats?"+field+"="+value,
			nil).contains(`"field":"` + field + `"`)
	}
}

func TestSingleClicksAreCSVThatASpreadsheetDoesNotRun(t *testing.T) {
	t.Parallel()
	s := newService(t)
	shop := s.account("Shop", domain.RoleOwner)
	link := shop.create(object{"url": "https://example.org/", "alias": "-menu"})
	s.click(link, 1, clicks.Audience{ReferrerHost: "-2-3", City: "Lund, SE"})

	shop.expect(http.StatusOK, "GET /clicks?link="+link.ShortURL, nil).contains(
		"event_id,code,time,", ",'-menu,2026-03-01T23:30:00.000Z,"+shop.id+",0,'-2-3,,,,,false,default,0,\"Lund, SE\",")
	shop.expect(http.StatusOK, "GET /clicks?from=2026-03-02", nil).lacks("menu")
	s.account("Rival", domain.RoleOwner).expect(http.StatusNotFound, "GET /clicks?link=-menu", nil)

	if err := s.core.Clicks.RollUp(t.Context(), time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC)); err != nil {
		t.Fatal(err)
	}
	if since := shop.call("GET /clicks", nil).Header.Get("Linkledger-Clicks-Since"); since != "2026-03-05T00:00:00Z" {
		t.Errorf("the answer says that single clicks are kept since %q", since)
	}
}
