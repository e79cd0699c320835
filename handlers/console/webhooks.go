package console

import (
	"context"
	"fmt"
	"slices"

	"github.com/gorilla/mux"

	"linkledger/domain"
	"linkledger/queries"
	"linkledger/wire"
)

const (
	webhooksPath    = "/webhooks"
	secretShownOnce = "A secret is shown only once. If you did not get it, rotate it below."
)

func webhookPath(id domain.WebhookID) string { return webhooksPath + "/" + string(id) }

func withWebhook(serve idHandler[domain.WebhookID]) handler {
	return func(ctx context.Context, r *request) (reply, error) {
		return serve(ctx, r, domain.WebhookID(mux.Vars(r.Request)["id"]))
	}
}

type webhooksData struct {
	queries.Page[queries.Webhook]
	// Owners are those for whom the caller may add a webhook.
	Owners []option
}

// Paused reports whether deliveries wait after a restore.
func (d webhooksData) Paused() bool {
	isPaused := func(hook queries.Webhook) bool { return hook.Status != nil && hook.Status.Paused }
	return slices.ContainsFunc(d.Items, isPaused)
}

func (s *server) showWebhooks(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.MayUseWebhooks(); err != nil {
		return nil, err
	}
	found, err := s.Queries.Webhooks(ctx, r.caller, r.parameter("owner"), r.paging(pageSize))
	if r.form.name == "" {
		err = r.form.failFilter(err)
	}
	data := webhooksData{Page: found}
	if r.caller.Administers() {
		data.Owners = append(data.Owners, option{Value: string(domain.WholeService), Label: "Every link"})
	}
	data.Owners = append(data.Owners, option{Value: "me", Label: "My links"})
	data.Owners = append(data.Owners, s.teamChoices(ctx, r, domain.TeamManager)...)
	return page{
		view: "webhooks", Title: "Webhooks", Section: webhooksPath, Data: data,
		forms: formValues{"webhook": {"topics": {string(domain.TopicLink), string(domain.TopicAppeal)}}},
	}, err
}

// changeWebhooks serves the forms beside the list.
func (s *server) changeWebhooks(ctx context.Context, r *request) (reply, error) {
	if r.form.action() == "resume" {
		err := s.Commands.ResumeDeliveries(ctx, r.caller, "")
		return done(webhooksPath, "Webhooks and mail are being delivered, beginning with what waited."), err
	}
	input := wire.AddWebhook{URL: r.form.get("url"), Topics: r.form.list("topics")}.For(r.form.get("owner"))
	if len(input.Topics) == 0 {
		// To the command, none would mean all.
		return nil, domain.InvalidValue("topics", "must have at least one ticked")
	}
	hook, err := s.Commands.AddWebhook(ctx, r.caller, input)
	added := notice{Text: "The webhook is added.", Secret: hook.Secret}
	return redirect{path: webhookPath(hook.WebhookID), notice: added, onRepeat: secretShownOnce}, err
}

type webhookData struct {
	queries.Webhook
}

// CanReplay reports whether a recent delivery is the latest of an event that was delivered.
func (d webhookData) CanReplay(delivery domain.Delivery) bool {
	latest, _ := d.Status.LatestOf(delivery.Event.ID)
	return delivery.Delivered() && !delivery.IsTest() && latest.ID == delivery.ID
}

func (s *server) showWebhook(ctx context.Context, r *request, id domain.WebhookID) (reply, error) {
	hook, err := s.Queries.Webhook(ctx, r.caller, id)
	return page{
		view: "webhook", Title: "Webhook", Section: webhooksPath, Data: webhookData{hook},
		subjects: []subject{webhookSubject(hook.Webhook)},
	}, err
}

// webhookSubject keeps a stale page from replacing a secret that someone else has just made.
func webhookSubject(hook domain.Webhook) subject {
	return subject{name: "webhook " + string(hook.WebhookID), label: "this webhook", aspects: map[aspect]string{
		webhookSecret: fmt.Sprint(hook.SecretGivenAt.UnixMicro(), len(hook.OldSecrets)),
	}}
}

func (s shownTo) CheckWebhook(hook domain.Webhook) error {
	return s.r.form.stillHolds(webhookSubject(hook), nil)
}

// changeWebhook serves every form on a webhook's page but the test.
func (s *server) changeWebhook(ctx context.Context, r *request, id domain.WebhookID) (reply, error) {
	event := domain.WebhookEventID(r.form.get("event"))
	switch r.form.action() {
	case "skip":
		err := s.Commands.SkipWebhookEvent(ctx, r.caller, id, wire.SkipEvent{EventID: event})
		return done(webhookPath(id), "The event is skipped. You can still replay it."), err
	case "replay":
		input := wire.ReplayEvents{EventID: event, DeliveryID: domain.DeliveryID(r.form.get("delivery"))}
		err := s.Commands.ReplayWebhookEvents(ctx, r.caller, id, input)
		return done(webhookPath(id), "The replay is queued. Load this page again to see how it went."), err
	case "rotate":
		hook, err := s.Commands.RotateWebhookSecret(ctx, r.caller, id, "")
		rotated := notice{Text: "The secret is replaced. The old one signs too for 24 hours.", Secret: hook.Secret}
		return redirect{path: webhookPath(id), notice: rotated, onRepeat: secretShownOnce}, err
	case "remove":
		_, err := s.Commands.RemoveWebhook(ctx, r.caller, id, "")
		return done(webhooksPath, "The webhook is removed."), err
	}
	return nil, errUnknownAction
}

func (s *server) testWebhook(ctx context.Context, r *request, id domain.WebhookID) (reply, error) {
	delivery, err := s.Commands.TestWebhook(ctx, r.caller, id, "")
	outcome := notice{Text: "The test was delivered."}
	if !delivery.Delivered() {
		outcome = notice{Text: sentence("the test was not delivered: " + delivery.Error), IsWarning: true}
	}
	return redirect{path: webhookPath(id), notice: outcome}, err
}
