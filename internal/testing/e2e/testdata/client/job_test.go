// TestAGeneratedClientDoesTheMainJob runs this file beside a client that it has generated.

package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"testing"
	"time"
)

const (
	lunch  = "https://example.org/lunch"
	dinner = "https://example.org/dinner"
	prefix = "urn:linkledger:problem:"
)

var server = os.Getenv("LINKLEDGER_URL")

func TestTheMainJob(t *testing.T) {
	ctx := t.Context()
	admin := newClient(os.Getenv("LINKLEDGER_KEY"))
	profile := CreateAccountJSONRequestBody{Name: "Shop", Roles: []Role{RoleOwner}}
	account := must(admin.CreateAccountWithResponse(ctx, nil, profile)).JSON201
	shop := newClient(*account.Key)
	address, receive := newReceiver(t)
	hook := must(shop.AddWebhookWithResponse(ctx, nil, AddWebhookJSONRequestBody{Url: address})).JSON201

	t.Log("create, read and list")
	expiry := time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	menu := CreateLinkJSONRequestBody{Url: lunch, Alias: new("menu"), Tags: &[]string{"food"}, ExpiresAt: &expiry}
	created := must(shop.CreateLinkWithResponse(ctx, &CreateLinkParams{IdempotencyKey: new("first")}, menu)).JSON201
	equal(t, created.Status, StatusActive)
	read := must(shop.GetLinkWithResponse(ctx, created.Code, nil))
	equal(t, read.JSON200, created)
	bulk := CreateLinksJSONRequestBody{Links: []BulkLink{{Url: lunch, Alias: new("menu")}}}
	equal(t, must(shop.CreateLinksWithResponse(ctx, nil, bulk)).JSON200.Results[0].Problem.Type, prefix+"alias-taken")
	list := must(shop.ListLinksWithResponse(ctx, &ListLinksParams{Tag: new("food"), Status: new(StatusActive)})).JSON200
	equal(t, len(list.Items), 1)
	equal(t, list.NextCursor, nil)

	t.Log("an edit leaves the other fields alone")
	unchanged := &EditLinkParams{IfMatch: read.Headers200.ETag}
	edit := EditLinkJSONRequestBody{Url: new(dinner)}
	edited := must(shop.EditLinkWithResponse(ctx, "menu", unchanged, edit)).JSON200
	equal(t, *edited.Url, dinner)
	equal(t, edited.Tags, []string{"food"})
	equal(t, edited.ExpiresAt, &expiry)

	t.Log("statistics")
	equal(t, visit("menu"), http.StatusFound)
	var stats *Stats
	await(t, func() bool {
		stats = must(shop.GetLinkStatsWithResponse(ctx, "menu", nil)).JSON200
		return stats.Clicks > 0
	})
	equal(t, stats.ByTag, []Share{{Key: "food", Clicks: 1}})

	t.Log("a block, and refusals")
	block := BlockLinkJSONRequestBody{Reason: "Phishing"}
	equal(t, must(shop.BlockLinkWithResponse(ctx, "menu", nil, block)).ApplicationproblemJSON403.Type,
		prefix+"role-missing")
	blocked := must(admin.BlockLinkWithResponse(ctx, "menu", nil, block)).JSON200
	equal(t, blocked.Status, StatusBlocked)
	equal(t, visit("menu"), http.StatusUnavailableForLegalReasons)
	stale := must(shop.EditLinkWithResponse(ctx, "menu", unchanged, edit)).ApplicationproblemJSON412
	equal(t, stale.Type, prefix+"revision-mismatch")
	taken := must(shop.CreateLinkWithResponse(ctx, nil, menu)).ApplicationproblemJSON409
	equal(t, taken.Type, prefix+"alias-taken")
	equal(t, *taken.Field, "alias")

	t.Log("the history")
	history := must(shop.GetHistoryWithResponse(ctx, "menu", nil)).JSON200.Items
	equal(t, len(history), 3)
	equal(t, *must(history[0].Data.AsLinkCreatedData()).Url, lunch)
	equal(t, *must(history[1].Data.AsLinkRetargetedData()).Url, dinner)
	equal(t, history[2].Type, "LinkBlocked")
	equal(t, must(history[2].Data.AsLinkBlockedData()).BlockId, blocked.Blocks[0].Id)

	t.Log("changes")
	var changes *ChangeList
	await(t, func() bool {
		changes = must(shop.ListChangesWithResponse(ctx, nil)).JSON200
		return len(changes.Items) == len(history)
	})
	equal(t, must(changes.Items[2].Data.AsLinkBlockedData()).Reason, "Phishing")
	equal(t, changes.Items[2].Link, blocked)
	must(admin.TransferLinkWithResponse(ctx, "menu", nil, Transfer{To: history[2].Actor.Id}))
	after := &ListChangesParams{After: &changes.Cursor}
	await(t, func() bool {
		changes = must(shop.ListChangesWithResponse(ctx, after)).JSON200
		return len(changes.Items) > 0
	})
	equal(t, changes.Items[0].Type, "LinkTransferred")
	equal(t, changes.Items[0].Link, nil)

	t.Log("webhooks")
	equal(t, must(receive("link.created").AsLinkCreatedPayload()).Id, history[0].Id)
	equal(t, must(receive("link.retargeted").AsLinkRetargetedPayload()).Url, nil)
	equal(t, must(receive("link.blocked").AsLinkBlockedPayload()).Reason, "Phishing")
	equal(t, must(receive("link.transferred").AsLinkTransferredAwayPayload()).Code, "menu")
	equal(t, must(shop.TestWebhookWithResponse(ctx, hook.Id, nil, TestWebhookJSONRequestBody{})).JSON200.Delivered,
		true)
	equal(t, must(receive("webhook.test").AsWebhookTestPayload()).WebhookId, hook.Id)
}

func TestWhatALaterReleaseAddsIsPassedOver(t *testing.T) {
	const page = `{"items": [
		{"type": "LinkFiled", "data": {"folder": "Menus"}, "new": 1},
		{"type": "LinkDeleted", "data": {"reason": "Old", "new": 1}}]}`
	var events EventList
	equal(t, json.Unmarshal([]byte(page), &events), nil)
	equal(t, must(events.Items[0].Data.AsUnknownData()), UnknownData{"folder": "Menus"})
	equal(t, *must(events.Items[1].Data.AsLinkDeletedData()).Reason, "Old")
}

func newClient(key string) *ClientWithResponses {
	return must(NewClientWithResponses(server, WithRequestEditorFn(func(_ context.Context, r *http.Request) error {
		r.Header.Set("Authorization", "Bearer "+key)
		return nil
	})))
}

// newReceiver starts a webhook's endpoint. receive gives the data of its next message, which must be of that type.
func newReceiver(t *testing.T) (address string, receive func(messageType string) WebhookPayload) {
	messages := make(chan WebhookMessage, 100)
	endpoint := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var message WebhookMessage
		if err := json.NewDecoder(r.Body).Decode(&message); err != nil {
			t.Error(err)
		}
		messages <- message
	}))
	t.Cleanup(endpoint.Close)
	return endpoint.URL, func(messageType string) WebhookPayload {
		t.Helper()
		await(t, func() bool { return len(messages) > 0 })
		message := <-messages
		equal(t, message.Type, messageType)
		return message.Data
	}
}

// visit gives the status that a person gets. It does not follow the redirect.
func visit(code string) int {
	request := must(http.NewRequest(http.MethodGet, server+"/"+code, nil))
	request.Header.Set("User-Agent", "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0")
	response := must(http.DefaultTransport.RoundTrip(request))
	defer response.Body.Close()
	return response.StatusCode
}

func await(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it did not happen within a minute")
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
