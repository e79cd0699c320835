package e2e

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"linkledger/internal/testing/publicdata"
)

// authority reads a Location naively, with none of the product's code: every client must find the same host in it.
var authority = regexp.MustCompile(`(?i)^(https?)://([^/?#]*)`)

func TestEveryWebPlatformURLIsRefusedWithAReasonOrLeadsToItsHost(t *testing.T) {
	t.Parallel()
	entries := decode[[]json.RawMessage](t, string(publicdata.Read(t, "wpt-url/urltestdata.json")))
	d := embedded(t)
	tally := map[string]int{}
	for _, entry := range entries {
		var c struct {
			// Input stays JSON, so that lone surrogates reach the server as the data has them.
			Input          json.RawMessage
			Base           *string
			Failure        bool
			Protocol, Host string
		}
		if json.Unmarshal(entry, &c) != nil || c.Base != nil {
			continue // a comment, or a relative URL
		}
		kind := "valid http(s)"
		if c.Failure {
			kind = "failure"
		} else if c.Protocol != "http:" && c.Protocol != "https:" {
			kind = "other scheme"
		}
		got := d.admin.call("POST /links", raw(`{"url":`+string(c.Input)+`}`))
		if got.StatusCode != http.StatusCreated {
			refusal := as[problem](got)
			if got.StatusCode != http.StatusUnprocessableEntity || refusal.Field != "url" || refusal.Detail == "" {
				t.Errorf("%s: %d %s", c.Input, got.StatusCode, got.text)
			}
			if tally[kind+", refused"]++; kind == "valid http(s)" {
				tally[kind+", refused as "+refusal.Type]++
			}
			continue
		}
		tally[kind+", accepted"]++
		location := get(t, d.api.url+"/"+as[link](got).Code).Header.Get("Location")
		parts := authority.FindStringSubmatch(strings.ToLower(location))
		if kind != "valid http(s)" || parts == nil ||
			strings.TrimSuffix(parts[2], map[string]string{"http": ":80", "https": ":443"}[parts[1]]) != c.Host {
			t.Errorf("%s (%s, host %q) redirects to %q", c.Input, kind, c.Host, location)
		}
	}
	counts, _ := json.MarshalIndent(tally, "", "  ")
	t.Logf("%s", counts)
	if tally["valid http(s), accepted"] < 60 || tally["failure, refused"] < 200 {
		t.Error("too few URLs were tried, or too many valid ones refused")
	}
}
