package hosts

import (
	"errors"
	"strings"
	"testing"

	"linkledger/domain"
)

func TestShorteners(t *testing.T) {
	for _, c := range []struct {
		changes     string
		destination domain.Destination
		want        error
	}{
		{"", "https://bit.ly/x", domain.ErrShortener},
		{"", "http://WWW.Bit.LY.:80/x", domain.ErrShortener},
		{"", "https://rabbit.ly/x", nil},
		{"", "https://youtu.be/x", nil},
		{"s.example", "https://s.example/x", domain.ErrShortener},
		{" +S.Example ", "https://a.s.example/x", domain.ErrShortener},
		{"-BIT.ly", "https://bit.ly/x", nil},
		{"-bit.ly", "https://t.co/x", domain.ErrShortener},
		{"s.example,none", "https://s.example/x", nil},
		{"none,s.example", "https://s.example/x", domain.ErrShortener},
		{"None,s.example", "https://bit.ly/x", nil},
	} {
		list, err := Shorteners(strings.Split(c.changes, ","))
		if err != nil {
			t.Fatal(err)
		}
		if got := list.Check(c.destination); !errors.Is(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestShortenersRefusesWhatIsNoDomain(t *testing.T) {
	for _, change := range []string{"-", "+", "com", "https://s.example/", "a.example b.example"} {
		if _, err := Shorteners([]string{change}); err == nil {
			t.Errorf("accepted %q", change)
		}
	}
}
