package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/google/uuid"
)

// requestedEvents counts the events that requests have recorded. Those of jobs come at times of their own.
func (d *deployment) requestedEvents() int {
	d.t.Helper()
	type entry struct {
		Envelope struct{ Actor struct{ Kind, ID string } }
	}
	count := 0
	for cursor := ""; ; {
		found := as[page[entry]](d.admin.expect(http.StatusOK, "GET /audit/log?limit=1000&cursor="+cursor, nil))
		for _, item := range found.Items {
			if actor := item.Envelope.Actor; actor.Kind == "account" || actor.ID == "reports" {
				count++
			}
		}
		cursor = found.NextCursor
		if cursor == "" || len(found.Items) == 0 {
			return count
		}
	}
}

// A keyedPost is a request that succeeds, and what then undoes it or moves the state on.
type keyedPost struct {
	path   string
	body   object
	moveOn func(id string)
}

// keyedPosts prepares a request for each POST route.
func keyedPosts(d *deployment) map[string]func() keyedPost {
	admin, owner, stranger := d.admin, d.account("Shop", "owner"), client{d: d}
	because := object{"reason": "Because"}
	do := func(route string) func(string) {
		return func(id string) { admin.expect(http.StatusOK, strings.ReplaceAll(route, "{id}", id), because) }
	}
	// linkAfter gives the path of a new link, after some routes such as "POST {id}/block".
	linkAfter := func(routes ...string) string {
		path := "/links/" + owner.create(object{"url": lunch}).Code
		for _, route := range routes {
			do(route)(path)
		}
		return path
	}
	onLink := func(action, undo string, before ...string) func() keyedPost {
		return func() keyedPost {
			path := linkAfter(before...)
			return keyedPost{path + "/" + action, because, func(string) { do(undo)(path) }}
		}
	}
	onAccount := func(action, undo string, suspended bool) func() keyedPost {
		return func() keyedPost {
			path := "/accounts/" + d.account("Other", "owner").id
			if suspended {
				do("POST {id}/suspend")(path)
			}
			return keyedPost{path + "/" + action, because, func(string) { do("POST {id}/" + undo)(path) }}
		}
	}
	fixed := func(path string, body object, moveOn func(string)) func() keyedPost {
		return func() keyedPost { return keyedPost{path, body, moveOn} }
	}
	report := func(path string) object { return object{"link": strings.TrimPrefix(path, "/links/"), "reason": "Spam"} }
	sweep := object{"domain": "swept.example", "reason": "Spam"}
	rule := object{"domain": "bad.example", "reason": "Spam"}
	account := object{"name": "New", "roles": []string{"owner"}}
	keys := "/accounts/" + owner.id + "/keys"
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	d.t.Cleanup(receiver.Close)
	webhook := object{"url": receiver.URL, "topics": []string{"appeal"}}
	onWebhook := func(action string) func() keyedPost {
		return func() keyedPost {
			return keyedPost{"/webhooks/" + admin.make("/webhooks", webhook) + "/" + action, because, nil}
		}
	}
	return map[string]func() keyedPost{
		"/links":                   fixed("/links", object{"url": lunch}, nil),
		"/bulk/links":              fixed("/bulk/links", object{"links": []object{{"url": lunch}}}, nil),
		"/bulk/imports":            fixed("/bulk/imports", object{"links": []object{{"url": dinner}}}, nil),
		"/links/{code}/disable":    onLink("disable", "POST {id}/enable"),
		"/links/{code}/enable":     onLink("enable", "POST {id}/disable", "POST {id}/disable"),
		"/links/{code}/restore":    onLink("restore", "DELETE {id}", "DELETE {id}"),
		"/links/{code}/purge":      onLink("purge", "POST {id}/purge"),
		"/links/{code}/block":      onLink("block", "POST {id}/unblock"),
		"/links/{code}/unblock":    onLink("unblock", "POST {id}/block", "POST {id}/block"),
		"/accounts":                fixed("/accounts", account, do("POST /accounts/{id}/suspend")),
		"/accounts/{id}/keys":      fixed(keys, object{}, do("DELETE "+keys+"/{id}")),
		"/accounts/{id}/suspend":   onAccount("suspend", "reinstate", false),
		"/accounts/{id}/reinstate": onAccount("reinstate", "suspend", true),
		"/sweeps":                  fixed("/sweeps", sweep, do("POST /sweeps/{id}/undo")),
		"/rules":                   fixed("/rules", rule, do("DELETE /rules/{id}")),
		"/webhooks/resume":         fixed("/webhooks/resume", because, nil),
		"/webhooks":                fixed("/webhooks", webhook, do("DELETE /webhooks/{id}")),
		"/webhooks/{id}/test":      onWebhook("test"),
		"/webhooks/{id}/replay":    onWebhook("replay"),
		"/webhooks/{id}/rotate":    onWebhook("rotate"),
		"/sweeps/{id}/undo": func() keyedPost {
			return keyedPost{"/sweeps/" + admin.make("/sweeps", sweep) + "/undo", because, nil}
		},
		"/reports": func() keyedPost { return keyedPost{"/reports", report(linkAfter()), nil} },
		"/reports/{id}/decision": func() keyedPost {
			path := linkAfter()
			decision := object{"outcome": "blocked", "reason": "Spam", "all": true}
			id := stranger.make("/reports", report(path))
			return keyedPost{"/reports/" + id + "/decision", decision, func(string) {
				do("POST {id}/unblock")(path)
				stranger.make("/reports", report(path))
			}}
		},
		"/links/{code}/appeals": func() keyedPost {
			path, appeal := linkAfter("POST {id}/block"), object{"statement": "A mistake"}
			return keyedPost{path + "/appeals", appeal, func(string) {
				admin.ok("POST "+path+"/block", object{"reason": "Another"})
				owner.make(path+"/appeals", appeal)
			}}
		},
		"/appeals/{id}/decision": func() keyedPost {
			path := linkAfter("POST {id}/block")
			id := owner.make(path+"/appeals", object{"statement": "A mistake"})
			return keyedPost{"/appeals/" + id + "/decision", object{"outcome": "upheld"}, func(string) {
				do("POST {id}/block")(path)
			}}
		},
	}
}

var idsInAnswer = regexp.MustCompile(`^\{"(id|code)":"[^"]*"|"paused":false|"results":.*?"code":"[^"]*"`)

func TestEveryPostTakesEffectOnce(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		type sent struct {
			keyedPost
			key   string
			first answer
		}
		var all []sent
		for _, prepare := range keyedPosts(d) {
			post := sent{keyedPost: prepare(), key: uuid.NewString()}
			post.first = d.admin.call("POST "+post.path, post.body, "Idempotency-Key", post.key)
			if post.first.StatusCode >= http.StatusMultipleChoices {
				t.Fatalf("%s answered %s", post.path, post.first.text)
			}
			if post.moveOn != nil {
				post.moveOn(as[struct{ ID string }](post.first).ID)
			}
			all = append(all, post)
		}
		d.api.kill()
		d.startAPI()
		before := d.requestedEvents()
		for _, post := range all {
			again := d.admin.expect(post.first.StatusCode, "POST "+post.path, post.body, "Idempotency-Key", post.key)
			// An import says 200 for a row that is there already.
			first := strings.Replace(post.first.text, `"status":201`, `"status":200`, 1)
			second := strings.Replace(again.text, `"status":201`, `"status":200`, 1)
			if id := idsInAnswer.FindString(first); id == "" || id != idsInAnswer.FindString(second) {
				t.Errorf("%s answered %s and then %s", post.path, post.first.text, again.text)
			}
			type secrets struct{ Key, Secret, Notice string }
			given, repeated := as[secrets](post.first), as[secrets](again)
			if repeated.Key+repeated.Secret != "" || (given.Key+given.Secret != "") != (repeated.Notice != "") {
				t.Errorf("%s answered %s and then %s", post.path, post.first.text, again.text)
			}
			if now := d.requestedEvents(); now != before {
				t.Errorf("repeating %s recorded %d events", post.path, now-before)
				before = now
			}
		}
	})
}

func TestReuseNeverDuplicatesAcrossProcessesOrWithoutAWorker(t *testing.T) {
	onEachStack(t, func(t *testing.T, d *deployment) {
		second := *d
		second.startAPI()
		admins := []client{d.admin, second.admin}
		race := func(url string) {
			answers := together(8, func(i int) answer {
				return admins[i%2].call("POST /links", object{"url": url, "reuseExisting": true})
			})
			for _, got := range answers {
				if code := as[link](got).Code; code == "" || code != as[link](answers[0]).Code {
					t.Errorf("%s got %s and %s", url, answers[0].text, got.text)
				}
			}
		}
		for round := range 5 {
			race(fmt.Sprint(lunch, "/", round))
		}
		d.worker.stop()
		race(lunch)
		plain := d.admin.create(object{"url": dinner, "permanent": true})
		reuse := object{"url": dinner, "permanent": true, "reuseExisting": true}
		if reused := d.admin.ok("POST /links", reuse); reused.Code != plain.Code {
			t.Errorf("with no worker, %s was not reused", plain.Code)
		}
		d.startWorker()
		d.awaitProjections()
		if reused := d.admin.ok("POST /links", reuse); reused.Code != plain.Code {
			t.Errorf("with a worker, %s was not reused", plain.Code)
		}
	})
}
