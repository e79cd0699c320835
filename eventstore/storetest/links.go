package storetest

import (
	"slices"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
)

func listedLinks(t *testing.T, l log) {
	want := []string{"A", "a", "b-", "z", "~x"}
	for i, name := range want {
		l.append(Records(l.stream(name), 0, i+1))
	}
	l.append(Records(eventstore.AccountStream(domain.AccountID(l.unique)), 0, 1))
	var got []string
	for page := (eventstore.LinkPage{}); !page.IsLast; {
		var err error
		page, err = l.ListLinks(t.Context(), page.Next, 2)
		l.check(err)
		for _, code := range page.Codes {
			if _, name, isOurs := strings.Cut(string(code), l.unique); isOurs {
				got = append(got, name)
			}
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("listed %q, want %q", got, want)
	}
}
