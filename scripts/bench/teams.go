//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	teamCount = 50
	// firstPage is how many links the member and each team have, and so how many a page shows.
	firstPage       = 100
	firstPageTarget = 50 * time.Millisecond
)

func teamsScenario(ctx context.Context, r *run) error {
	for _, on := range []backEnd{onSQLite, onPostgres} {
		if err := timeFirstPages(ctx, r, on); err != nil {
			return fmt.Errorf("%s: %w", on, err)
		}
	}
	return nil
}

func timeFirstPages(ctx context.Context, r *run, on backEnd) (err error) {
	// A run of its own frees each store before the next is filled.
	own := &run{bench: r.bench, name: r.name, dir: r.dir}
	defer func() { err = errors.Join(err, own.atEnd.run()) }()
	admin, err := own.serveProjected(ctx, on, r.many)
	if err != nil {
		return err
	}
	member, err := newMember(ctx, admin)
	if err != nil {
		return err
	}
	for _, page := range []struct {
		search
		by *product
	}{
		{search{"a member's own links", "/links", firstPage}, member},
		{search{"a team's links, by its name", "/links?owner=Team+7", firstPage}, member},
		{search{"a member's teams", "/teams", teamCount}, member},
		{search{"the owner of all the rest", "/links?owner=me", firstPage}, admin},
	} {
		took, err := timeSearch(ctx, page.by, page.search)
		if err != nil {
			return err
		}
		printCheck(took < firstPageTarget, firstPageTarget.String(), "%s, %d links, %s: %.2f ms",
			on, r.many, page.name, millis(took))
	}
	return nil
}

// newMember opens an account that is in many teams, and gives it and each team a page of links.
func newMember(ctx context.Context, admin *product) (*product, error) {
	var made struct{ ID, Key string }
	const account = `{"name": "Member", "roles": ["owner"]}`
	if err := admin.call(ctx, http.MethodPost, "/accounts", account, http.StatusCreated, &made); err != nil {
		return nil, err
	}
	member := *admin
	member.key = made.Key
	owners := []string{made.ID}
	for i := range teamCount {
		team := fmt.Sprintf(`{"name": "Team %d"}`, i)
		if err := member.call(ctx, http.MethodPost, "/teams", team, http.StatusCreated, &made); err != nil {
			return nil, err
		}
		owners = append(owners, made.ID)
	}
	for _, owner := range owners {
		link := fmt.Sprintf(`{"url": "https://example.org/", "owner": %q}`, owner)
		links := `{"links": [` + strings.Repeat(link+",", firstPage-1) + link + `]}`
		if err := member.call(ctx, http.MethodPost, "/bulk/links", links, http.StatusOK, &struct{}{}); err != nil {
			return nil, err
		}
	}
	return &member, admin.catchUp(ctx)
}
