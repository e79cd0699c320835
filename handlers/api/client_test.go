package api_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"linkledger/wire"
)

type (
	object map[string]any
	// raw is a body that is sent as it is.
	raw string
)

// A client calls the API with one key, or with none, and checks every answer against the OpenAPI document.
type client struct {
	*service
	id, key string
}

// call takes a method and a path under /api/v1, as in "POST /links", and then pairs of header names and values.
func (c client) call(route string, body any, headers ...string) answer {
	c.t.Helper()
	header := http.Header{}
	if c.key != "" {
		header.Set("Authorization", "Bearer "+c.key)
	}
	for pair := range slices.Chunk(headers, 2) {
		header.Set(pair[0], pair[1])
	}
	got := c.send(strings.Replace(route, " ", " /api/v1", 1), encode(body), header)
	c.spec.Check(c.t, got.Response, got.text)
	return got
}

func encode(body any) string {
	if text, isRaw := body.(raw); isRaw || body == nil {
		return string(text)
	}
	encoded, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

func (c client) expect(status int, route string, body any, headers ...string) answer {
	c.t.Helper()
	got := c.call(route, body, headers...)
	if got.StatusCode != status {
		c.t.Errorf("%s %.100v answered %d, want %d: %.400s", route, body, got.StatusCode, status, got.text)
	}
	return got
}

func (c client) create(body object) wire.Link {
	c.t.Helper()
	return as[wire.Link](c.expect(http.StatusCreated, "POST /links", body))
}

// links reads every page of the caller's links.
func (c client) links() []wire.Link {
	c.t.Helper()
	var all []wire.Link
	cursor := ""
	for {
		page := as[wire.LinkList](c.expect(http.StatusOK, "GET /links?cursor="+cursor, nil))
		all = append(all, page.Items...)
		if page.NextCursor == nil {
			return all
		}
		cursor = *page.NextCursor
	}
}

// idOf makes something, and gives its ID.
func (c client) idOf(route string, body object) string {
	c.t.Helper()
	return as[struct{ ID string }](c.expect(http.StatusCreated, route, body)).ID
}

func (c client) newTeam(name string) string {
	c.t.Helper()
	return c.idOf("POST /teams", object{"name": name})
}

func (c client) setMember(team string, member client, role string) {
	c.t.Helper()
	c.expect(http.StatusOK, "PUT /teams/"+team+"/members/"+member.id, object{"role": role})
}

// newKey gives the same account with another key.
func (c client) newKey(body object) client {
	c.t.Helper()
	c.key = string(as[wire.AddedKey](c.expect(http.StatusCreated, "POST /accounts/me/keys", body)).Key)
	return c
}
