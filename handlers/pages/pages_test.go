package pages

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"linkledger/domain"
)

func TestWhatThePageOfABlockedLinkShows(t *testing.T) {
	const attribution = `/advisory" rel="nofollow">Advisory provided by Google</a>`
	for name, c := range map[string]struct {
		block      domain.Block
		has, lacks []string
	}{
		"imported by a moderator": {
			block: domain.Block{Source: domain.SourceImport, By: "desk"},
			has:   []string{"The reason", "the law"},
		},
		"imported by nobody known": {
			block: domain.Block{Source: domain.SourceImport},
			has:   []string{"moved here"},
			lacks: []string{"The reason", "the law", "operator"},
		},
		"resting on Safe Browsing": {
			block: domain.Block{Source: domain.SourceReport, Evidence: "safebrowsing:00"},
			has:   []string{"The reason", "may be wrong", attribution, `href="https://www.antiphishing.org/"`},
		},
		"resting on a feed": {
			block: domain.Block{Source: domain.SourceScanner, Evidence: "feed:00"},
			lacks: []string{"Google"},
		},
	} {
		c.block.Reason = "The reason"
		c.block.Ground = domain.GroundLaw
		page := httptest.NewRecorder()
		view := View{Code: "menu", Blocks: []domain.Block{c.block}}
		New(Site{}).Write(page, http.StatusUnavailableForLegalReasons, Blocked, view)
		for _, text := range append(c.has, "How to appeal") {
			if !strings.Contains(page.Body.String(), text) {
				t.Errorf("%s: %q is missing", name, text)
			}
		}
		for _, text := range c.lacks {
			if strings.Contains(page.Body.String(), text) {
				t.Errorf("%s: it shows %q", name, text)
			}
		}
	}
}
