package mail

import (
	"strings"
	"testing"

	"linkledger/domain"
)

func shortURLs(t *testing.T) domain.ShortURLs {
	t.Helper()
	ours, err := domain.NewShortURLs("https://s.example")
	if err != nil {
		t.Fatal(err)
	}
	bolt := domain.ShortDomain{Name: "bolt", Hosts: []domain.ShortHost{"bolt.example"}}
	return ours.With(domain.ShortDomains{List: []domain.ShortDomain{bolt}})
}

func TestANoticeNamesTheShortURLOnItsOwnDomain(t *testing.T) {
	config := Config{ShortURL: shortURLs(t).Of}
	for code, want := range map[domain.Code]string{
		"menu":              "https://s.example/menu",
		"bolt~docs~2Fsetup": "https://bolt.example/docs/setup",
		"unknown~sale":      "unknown~sale",
	} {
		if got := config.describe(domain.Notice{Code: code}); !strings.Contains(got, "Short link: "+want+"\n") {
			t.Errorf("%s is described as %q", code, got)
		}
	}
}
