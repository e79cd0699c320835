package domain

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

type (
	// A WebhookID names a webhook. That of an owner's begins with the owner and a dot, so that it can be found in the
	// log with no read model.
	WebhookID string
	// A WebhookURL is where events are posted. It may hold a token, so it is private.
	WebhookURL string
	// A WebhookSecret signs deliveries. It is whsec_ and then the key in base64, as Standard Webhooks has it.
	WebhookSecret string
	// A WebhookTopic is a kind of event that a webhook may ask for.
	WebhookTopic string
)

// WholeService stands in the owner's place for an admin's webhook, which hears of every link.
const WholeService OwnerID = ""

// NewWebhookID gives the ID of an owner's webhook, from some random text.
func NewWebhookID(owner OwnerID, random string) WebhookID {
	if owner == WholeService {
		return WebhookID(random)
	}
	return WebhookID(string(owner) + "." + random)
}

// Owner gives whose webhook this would be. An ID that names no valid owner can only be one of WholeService.
func (id WebhookID) Owner() OwnerID {
	prefix, _, hasPrefix := strings.Cut(string(id), ".")
	owner, valid := ParseOwnerID(prefix)
	if !hasPrefix || !valid {
		return WholeService
	}
	return owner
}

// The topics. An event's topic is the first word of its type.
const (
	TopicLink   WebhookTopic = "link"
	TopicReport WebhookTopic = "report"
	TopicAppeal WebhookTopic = "appeal"
)

// ParseWebhookTopics checks a list of topics. An empty one means all that the owner may have.
func ParseWebhookTopics(owner OwnerID, texts []string) ([]WebhookTopic, error) {
	all := []WebhookTopic{TopicAppeal, TopicLink, TopicReport}
	complaint := "may hold only link, report and appeal"
	if owner != WholeService {
		all = []WebhookTopic{TopicAppeal, TopicLink}
		complaint = "may hold only link and appeal, since owners are not shown reports"
	}
	for _, text := range texts {
		if !slices.Contains(all, WebhookTopic(text)) {
			return nil, InvalidValue("topics", complaint)
		}
	}
	isLeftOut := func(topic WebhookTopic) bool { return len(texts) > 0 && !slices.Contains(texts, string(topic)) }
	return slices.DeleteFunc(all, isLeftOut), nil
}

const (
	// MaxServiceWebhooks and maxOwnersWebhooks are how many may be in force: for the whole service, and for one owner.
	MaxServiceWebhooks = 50
	maxOwnersWebhooks  = 5
	// SecretOverlap is how long a secret goes on signing after it is replaced, so that the receiver can change over.
	SecretOverlap = 24 * time.Hour
	maxOldSecrets = 10
	// One owner's webhooks have testsPerWindow test sends in any testWindow.
	testsPerWindow = 10
	testWindow     = time.Minute
)

// A Webhook is one that is in force. Its Secret and ExpiresAt are the latest.
type Webhook struct {
	WebhookAdded
	// Revision is that of its WebhookAdded, in its owner's stream of webhooks.
	Revision  Revision
	CreatedAt time.Time
	Sponsorship
	SecretGivenAt time.Time
	OldSecrets    []OldSecret
	LastTest      WebhookEventID
}

// A Sponsorship says who answers for a webhook's URL, and through which key. The webhook has their access.
// It is zero for a webhook that was added before there were sponsors, until its secret is rotated.
type Sponsorship struct {
	Sponsor     AccountID
	SponsorKey  KeyID
	SponsoredAt time.Time
}

func sponsorshipOf(fact Fact) Sponsorship {
	return Sponsorship{Sponsor: AccountID(fact.Actor.ID), SponsorKey: fact.Actor.KeyID, SponsoredAt: fact.At}
}

// An OldSecret is one that was replaced, and signs beside the new one for a while.
type OldSecret struct {
	Secret WebhookSecret
	Until  time.Time
}

// Owner gives whose links the webhook hears of.
func (w Webhook) Owner() OwnerID { return w.WebhookID.Owner() }

// Secrets gives those that sign now, the newest first.
func (w Webhook) Secrets(now time.Time) []WebhookSecret {
	secrets := []WebhookSecret{w.Secret}
	for _, old := range slices.Backward(w.OldSecrets) {
		if now.Before(old.Until) {
			secrets = append(secrets, old.Secret)
		}
	}
	return secrets
}

// OverlapEnd gives when the secret before the present one stops signing. It is zero if there was none.
func (w Webhook) OverlapEnd() time.Time {
	if len(w.OldSecrets) == 0 {
		return time.Time{}
	}
	return w.OldSecrets[len(w.OldSecrets)-1].Until
}

// WithoutSecrets gives the webhook as it may be shown.
func (w Webhook) WithoutSecrets() Webhook {
	w.Secret = ""
	w.OldSecrets = slices.Clone(w.OldSecrets)
	for i := range w.OldSecrets {
		w.OldSecrets[i].Secret = ""
	}
	return w
}

func (w Webhook) rotated(e WebhookSecretRotated, fact Fact) Webhook {
	kept := w.OldSecrets[max(0, len(w.OldSecrets)+1-maxOldSecrets):]
	w.OldSecrets = append(slices.Clip(kept), OldSecret{Secret: w.Secret, Until: e.OldSecretUntil})
	w.Secret = e.Secret
	w.SecretGivenAt = fact.At
	if !e.KeepsSponsor {
		w.Sponsorship = sponsorshipOf(fact)
		w.ExpiresAt = e.ExpiresAt
	}
	return w
}

// Webhooks is the state of one owner's stream of webhooks, or of that of the whole service.
type Webhooks struct {
	StreamEnd
	List []Webhook
	// tests has the times of the latest test sends, the oldest first.
	tests []time.Time
}

// Refusals that follow from that state.
var (
	ErrWebhookNotFound = &Refusal{Kind: NotFound, Cause: "webhook-not-found", Message: "there is no such webhook"}
	ErrTooManyWebhooks = &Refusal{
		Kind:  Conflict,
		Cause: "too-many-webhooks",
		Message: fmt.Sprintf("an account or a team may have %d webhooks, and the whole service %d; remove one first",
			maxOwnersWebhooks, MaxServiceWebhooks),
	}
)

// Evolve applies a recorded event. It leaves the receiver's slices untouched.
func (w Webhooks) Evolve(fact Fact) Webhooks {
	w.List = slices.Clone(w.List)
	switch e := fact.Event.(type) {
	case WebhookAdded:
		hook := Webhook{WebhookAdded: e, Revision: fact.Revision, CreatedAt: fact.At, SecretGivenAt: fact.At}
		if e.Sponsored || hook.Owner() != WholeService {
			hook.Sponsorship = sponsorshipOf(fact)
		}
		w.List = append(w.List, hook)
	case WebhookRemoved:
		w.List = slices.DeleteFunc(w.List, func(h Webhook) bool { return h.WebhookID == e.WebhookID })
	case WebhookSecretRotated:
		if i := w.indexOf(e.WebhookID); i >= 0 {
			w.List[i] = w.List[i].rotated(e, fact)
		}
	case WebhookTested:
		if i := w.indexOf(e.WebhookID); i >= 0 {
			w.List[i].LastTest = e.EventID
		}
		kept := w.tests[max(0, len(w.tests)+1-testsPerWindow):]
		w.tests = append(slices.Clip(kept), fact.At)
	}
	w.StreamEnd = endAfter(fact)
	return w
}

func (w Webhooks) indexOf(id WebhookID) int {
	return slices.IndexFunc(w.List, func(h Webhook) bool { return h.WebhookID == id })
}

// Webhook gives a webhook that is in force.
func (w Webhooks) Webhook(id WebhookID) (Webhook, bool) {
	return find(w.List, func(h Webhook) bool { return h.WebhookID == id })
}

// Add starts a webhook, if there is room for it.
func (w Webhooks) Add(added WebhookAdded) ([]Event, error) {
	limit := maxOwnersWebhooks
	if added.WebhookID.Owner() == WholeService {
		limit = MaxServiceWebhooks
	}
	if len(w.List) >= limit {
		return nil, ErrTooManyWebhooks
	}
	return []Event{added}, nil
}

// Test records a test send, unless there have been too many.
func (w Webhooks) Test(tested WebhookTested, now time.Time) ([]Event, error) {
	if len(w.tests) == testsPerWindow && now.Sub(w.tests[0]) < testWindow {
		wait := testWindow - now.Sub(w.tests[0])
		return nil, Limit{Name: "tests", Quota: testsPerWindow, Window: testWindow, RetryAfter: wait}.Refusal()
	}
	return []Event{tested}, nil
}
