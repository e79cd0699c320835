package api_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"testing"

	"linkledger/domain"
	"linkledger/wire"
)

// A follower keeps a copy of links, as docs/clients.md says to.
type follower struct {
	client
	owner, cursor string
	copied        map[domain.Code]wire.Link
	restarts      int
}

func (c client) follow(owner string) *follower {
	return &follower{client: c, owner: owner, copied: map[domain.Code]wire.Link{}}
}

func (f *follower) readPage(limit int) (hasMore bool) {
	f.t.Helper()
	got := f.call(fmt.Sprintf("GET /changes?owner=%s&after=%s&limit=%d", f.owner, f.cursor, limit), nil)
	if got.StatusCode == http.StatusConflict {
		got.contains("cursor-lost")
		clear(f.copied)
		f.cursor = ""
		f.restarts++
		return true
	}
	if got.StatusCode != http.StatusOK {
		f.t.Fatalf("/changes answered %s", got.text)
	}
	page := as[wire.Changes](got)
	for _, change := range page.Items {
		delete(f.copied, change.Code)
		if change.Link != nil {
			f.copied[change.Code] = *change.Link
		}
	}
	f.cursor = page.Cursor
	return page.HasMore
}

// expectLinksOf catches up, and compares the copy with the lists of some owners.
func (f *follower) expectLinksOf(owners ...string) {
	f.t.Helper()
	for more := true; more; {
		more = f.readPage(20)
	}
	want := map[domain.Code]wire.Link{}
	for _, owner := range owners {
		for _, link := range as[wire.LinkList](f.expect(http.StatusOK, "GET /links?owner="+owner, nil)).Items {
			link.Clicks = nil
			want[link.Code] = link
		}
	}
	if !reflect.DeepEqual(f.copied, want) {
		f.t.Fatalf("the copy has %v, which differs from the lists' %v",
			slices.Sorted(maps.Keys(f.copied)), slices.Sorted(maps.Keys(want)))
	}
}

func TestAFollowerKeepsAnExactCopyThroughTransfersTeamsAndPurges(t *testing.T) {
	t.Parallel()
	s := newService(t)
	olive, sam := s.account("Olive", domain.RoleOwner), s.account("Sam", domain.RoleOwner)
	team := sam.newTeam("Sales")
	owners := []string{olive.id, sam.id, team}
	all, own, ofTeam, staff := olive.follow(""), olive.follow("me"), sam.follow(team), s.admin.follow("")
	random := rand.New(rand.NewPCG(1, 2))
	isMember := false
	for step := range 240 {
		code := fmt.Sprint("link", step/20+random.IntN(4))
		owner := owners[random.IntN(len(owners))]
		switch roll := random.IntN(20); {
		case roll < 6:
			s.admin.call("POST /links", object{"url": lunch, "alias": code, "owner": owner, "externalId": code})
		case roll < 11:
			s.admin.call("POST /links/"+code+"/transfer", object{"to": owner})
		case roll < 16:
			s.admin.call("PATCH /links/"+code, object{"url": fmt.Sprint(dinner, step), "tags": []string{code}})
		case roll < 18:
			s.admin.call("POST /links/"+code+"/disable", nil)
		case roll < 19:
			s.admin.call("POST /links/"+code+"/purge", nil)
		case isMember:
			sam.expect(http.StatusOK, "DELETE /teams/"+team+"/members/"+olive.id, nil)
			isMember = false
		default:
			sam.setMember(team, olive, "viewer")
			isMember = true
		}
		[]*follower{all, own, ofTeam, staff}[random.IntN(4)].readPage(1 + random.IntN(3))
		if step%30 == 29 {
			all.expectLinksOf(olive.id, team) // The team's list is empty for an outsider.
			own.expectLinksOf(olive.id)
			ofTeam.expectLinksOf(team)
			staff.expectLinksOf("")
		}
	}
	if all.restarts == 0 || own.restarts+ofTeam.restarts+staff.restarts > 0 {
		t.Errorf("they started again %d, %d, %d and %d times",
			all.restarts, own.restarts, ofTeam.restarts, staff.restarts)
	}
}

func TestAFormerOwnerLearnsOnlyThatTheLinkHasGone(t *testing.T) {
	t.Parallel()
	s := newService(t)
	olive, sam := s.account("Olive", domain.RoleOwner), s.account("Sam", domain.RoleOwner)
	olive.create(object{"url": lunch, "alias": "menu"})
	s.admin.expect(http.StatusOK, "POST /links/menu/transfer", object{"to": sam.id, "reason": "She is leaving"})
	sam.expect(http.StatusOK, "PATCH /links/menu", object{"url": dinner})

	got := olive.expect(http.StatusOK, "GET /changes", nil)
	got.lacks(lunch, dinner, sam.id, "leaving")
	if items := as[wire.Changes](got).Items; len(items) != 1 || items[0].Code != "menu" || items[0].Link != nil {
		t.Errorf("she got %s", got.text)
	}
	olive.expect(http.StatusUnprocessableEntity, "GET /changes?owner="+sam.id, nil)
	analyst := s.account("Anna", domain.RoleOwner, domain.RoleAnalyst)
	analyst.expect(http.StatusUnprocessableEntity, "GET /changes?owner="+sam.id, nil)
}

func TestAClientCanStartFromNowAndKeepsItsCursorWhenItMakesATeam(t *testing.T) {
	t.Parallel()
	s := newService(t)
	olive := s.account("Olive", domain.RoleOwner)
	olive.create(object{"url": lunch, "alias": "before", "owner": olive.newTeam("Old")})
	now := as[wire.Changes](olive.expect(http.StatusOK, "GET /changes?after=now", nil))
	idle := as[wire.Changes](olive.expect(http.StatusOK, "GET /changes?after="+now.Cursor, nil))
	again := as[wire.Changes](olive.expect(http.StatusOK, "GET /changes?after="+idle.Cursor, nil))
	if len(now.Items)+len(idle.Items) > 0 || again.Cursor != idle.Cursor || idle.HasMore {
		t.Errorf("now is %+v, and then %+v and %+v", now, idle, again)
	}
	olive.create(object{"url": dinner, "alias": "later", "owner": olive.newTeam("New")})
	got := olive.expect(http.StatusOK, "GET /changes?after="+idle.Cursor, nil)
	got.contains(`"code":"later"`)
	got.lacks(`"code":"before"`)

	s.account("Sam", domain.RoleOwner).expect(http.StatusConflict, "GET /changes?after="+idle.Cursor, nil)
	s.admin.expect(http.StatusConflict, "GET /changes?after="+idle.Cursor, nil)
	for _, bad := range []string{"1", "%00", now.Cursor[:len(now.Cursor)-4], now.Cursor + "AAAA"} {
		olive.expect(http.StatusUnprocessableEntity, "GET /changes?after="+bad, nil).contains(`"field":"after"`)
	}
}

func TestAClientThatListedATeamAndLeftItMustStartAgain(t *testing.T) {
	t.Parallel()
	s := newService(t)
	olive, sam := s.account("Olive", domain.RoleOwner), s.account("Sam", domain.RoleOwner)
	team := sam.newTeam("Sales")
	sam.setMember(team, olive, "viewer")
	now := as[wire.Changes](olive.expect(http.StatusOK, "GET /changes?after=now", nil))
	sam.create(object{"url": lunch, "alias": "first", "owner": team})
	olive.expectCodes("owner="+team, "first")
	sam.expect(http.StatusOK, "DELETE /teams/"+team+"/members/"+olive.id, nil)
	olive.expect(http.StatusConflict, "GET /changes?after="+now.Cursor, nil).contains("cursor-lost")
}
