package redirect_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"linkledger/domain"
)

func TestAVisitToALinkThatIsNotActiveIsRefusedAndNoClick(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	s.writeHidden("off", domain.LinkDisabled{})
	s.writeHidden("soon", domain.LinkStartChanged{StartsAt: new(time.Now().Add(time.Hour))})
	s.log.Write("over", expiring("over", -time.Hour), domain.LinkFallbackChanged{URL: hidden})
	s.writeHidden("locked", protected("right"))

	s.get(http.StatusGone, "/off")
	s.get(http.StatusNotFound, "/soon")
	s.get(http.StatusFound, "/over")
	// None of these is a visit to a link that is not active.
	s.expect(http.StatusGone, http.MethodHead, "/off", nil)
	s.get(http.StatusGone, "/off+")
	s.get(http.StatusNotFound, "/none")
	s.post(http.StatusForbidden, "/locked", windows, "wrong")
	if got := fmt.Sprint(s.refused, len(s.clicks)); got != "[disabled scheduled expired] 0" {
		t.Errorf("the refused visits and the clicks are %s", got)
	}
}

func TestASpeculativeLoadIsRedirectedAndCountsAsABot(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	s.writeHidden("menu")
	for name, value := range map[string]string{
		"Sec-Purpose": "prefetch;prerender", "Purpose": "prefetch", "X-Purpose": "preview", "X-Moz": "prefetch",
		"Accept": "text/html",
	} {
		header := as(windows)
		header.Set(name, value)
		s.leadsTo(hidden, s.expect(http.StatusFound, http.MethodGet, "/menu", header))
		if isBot := enricher().Enrich(s.clicks[len(s.clicks)-1]).Bot; isBot != (name != "Accept") {
			t.Errorf("with %s, being a bot is %v", name, isBot)
		}
	}
}
