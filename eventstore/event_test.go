package eventstore

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"reflect"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
)

var (
	noon     = time.Date(2030, 3, 3, 12, 0, 0, 1000, time.UTC)
	envelope = Envelope{
		ID: uuid.MustParse("00000000-0000-7000-8000-000000000001"), Stream: "link-menu",
		Operation: uuid.MustParse("00000000-0000-7000-8000-000000000002"), Time: noon,
		Actor: domain.Actor{Kind: domain.ActorAccount, ID: "shop", KeyID: "k1"},
	}
)

func encode(t *testing.T, envelope Envelope, body domain.Event) Record {
	t.Helper()
	record, err := Encode(envelope, body)
	if err != nil {
		t.Fatal(err)
	}
	return record
}

// The data here is the stored format. A change to it needs a new schema version.
func TestEveryEventHasItsStoredForm(t *testing.T) {
	const at = `"2030-03-03T12:00:00.000001Z"`
	profile := domain.Profile{Name: "Shop", Roles: []domain.Role{domain.RoleOwner}, Tier: "standard"}
	forms := []struct {
		name    domain.EventType
		body    domain.Event
		data    string
		private PrivateName
	}{
		{"LogStarted", domain.LogStarted{Epoch: "e", PermutationKey: "secret"}, `{"epoch":"e"}`, "permutationKey"},
		{"IDBlockReserved", domain.IDBlockReserved{First: 1, Count: 2}, `{"first":1,"count":2}`, ""},
		{
			"LinkCreated",
			domain.LinkCreated{
				Code:      "menu",
				Owner:     "shop",
				URL:       "secret",
				Custom:    true,
				Permanent: true,
				Title:     "T",
				Tags:      []domain.Tag{"a"},
				CreatedAt: noon,
				ExpiresAt: noon,
				Reason:    "r",
			},
			`{"code":"menu","owner":"shop","custom":true,"permanent":true,"tags":["a"],` +
				`"createdAt":` + at + `,"expiresAt":` + at + `,"reason":"r"}`,
			"url",
		},
		{"LinkRetargeted", domain.LinkRetargeted{URL: "secret", Reason: "r"}, `{"reason":"r"}`, "url"},
		{"LinkExpiryChanged", domain.LinkExpiryChanged{}, `{"expiresAt":null}`, ""},
		{"LinkDescribed", domain.LinkDescribed{Title: "secret", Tags: []domain.Tag{}}, `{"tags":[]}`, "title"},
		{"LinkHeld", domain.LinkHeld{By: "a", Note: "secret"}, `{"by":"a"}`, "note"},
		{"AccountHeld", domain.AccountHeld{By: "a", Note: "secret"}, `{"by":"a"}`, "note"},
		{
			"LinkReleased", domain.LinkReleased{PlacedBy: []domain.AccountID{"a"}, Note: "secret"},
			`{"placedBy":["a"]}`, "note",
		},
		{
			"AccountReleased", domain.AccountReleased{PlacedBy: []domain.AccountID{"a"}, Note: "secret"},
			`{"placedBy":["a"]}`, "note",
		},
		{
			"ErasureBegun", domain.ErasureBegun{Code: "menu", ReportID: "1", After: 2},
			`{"code":"menu","reportId":"1","after":2}`, "",
		},
		{"ErasureStopped", domain.ErasureStopped{}, `{}`, ""},
		{"LinkErased", domain.LinkErased{KeepCurrent: true, Reason: "r"}, `{"keepCurrent":true,"reason":"r"}`, ""},
		{"ReportErased", domain.ReportErased{Reason: "r"}, `{"reason":"r"}`, ""},
		{
			"ValuesErased",
			domain.ValuesErased{Code: "menu", Values: []domain.ErasedValue{{Stream: "s", Revision: 1, Name: "url"}}},
			`{"code":"menu","values":[{"stream":"s","revision":1,"name":"url"}]}`, "",
		},
		{
			"EncryptionKeysSet", domain.EncryptionKeysSet{KeyIDs: []domain.EncryptionKeyID{"k"}},
			`{"encryptionKeyIds":["k"]}`, "",
		},
		{"LinkDisabled", domain.LinkDisabled{Reason: "r"}, `{"reason":"r"}`, ""},
		{"LinkEnabled", domain.LinkEnabled{Reason: "r"}, `{"reason":"r"}`, ""},
		{"LinkExpired", domain.LinkExpired{ExpiresAt: noon}, `{"expiresAt":` + at + `}`, ""},
		{
			"LinkBlocked",
			domain.LinkBlocked{
				BlockID:   "b",
				Source:    domain.SourceReviewer,
				By:        "desk",
				Ground:    domain.GroundLaw,
				Reason:    "r",
				Note:      "secret",
				Evidence:  "e",
				Automatic: true,
			},
			`{"blockId":"b","source":"reviewer","by":"desk","ground":"law","reason":"r",` +
				`"evidence":"e","automatic":true}`,
			"note",
		},
		{
			"LinkUnblocked",
			domain.LinkUnblocked{BlockIDs: []domain.BlockID{"b"}, Reason: "r"},
			`{"blockIds":["b"],"reason":"r"}`,
			"",
		},
		{"LinkDeleted", domain.LinkDeleted{Reason: "r"}, `{"reason":"r"}`, ""},
		{"LinkRestored", domain.LinkRestored{Reason: "r"}, `{"reason":"r"}`, ""},
		{"LinkPurged", domain.LinkPurged{Reason: "r"}, `{"reason":"r"}`, ""},
		{
			"CreateRequested",
			domain.CreateRequested{Code: "menu", EventID: envelope.ID, PayloadHash: "secret"},
			`{"code":"menu","eventId":"` + envelope.ID.String() + `"}`,
			"payloadHash",
		},
		{"CreateCodeReplaced", domain.CreateCodeReplaced{Code: "menu"}, `{"code":"menu"}`, ""},
		{"RequestAccepted", domain.RequestAccepted{PayloadHash: "secret"}, `{}`, "payloadHash"},
		{
			"RequestFinished",
			domain.RequestFinished{Unchanged: map[domain.StepID]domain.Revision{"s": 2}},
			`{"unchanged":{"s":2}}`,
			"",
		},
		{"RequestReleased", domain.RequestReleased{}, `{}`, ""},
		{"ReuseClaimed", domain.ReuseClaimed{Code: "menu"}, `{"code":"menu"}`, ""},
		{"AdminConfirmed", domain.AdminConfirmed{Leaving: "shop"}, `{"leaving":"shop"}`, ""},
		{
			"AccountCreated",
			domain.AccountCreated{AccountID: "shop", Profile: profile},
			`{"accountId":"shop","name":"Shop","roles":["owner"],"tier":"standard"}`,
			"",
		},
		{"AccountEmailChanged", domain.AccountEmailChanged{Removed: true}, `{"removed":true}`, ""},
		{
			"AccountChanged",
			domain.AccountChanged{Profile: profile},
			`{"name":"Shop","roles":["owner"],"tier":"standard"}`,
			"",
		},
		{
			"KeyAdded",
			domain.KeyAdded{KeyID: "k1", Label: "till", Hash: "secret"},
			`{"keyId":"k1","label":"till"}`,
			"keyHash",
		},
		{
			"WebhookAdded",
			domain.WebhookAdded{
				WebhookID: "w",
				Topics:    []domain.WebhookTopic{"link"},
				URL:       "https://example.org/",
				Secret:    "secret",
			},
			`{"webhookId":"w","topics":["link"]}`,
			"webhookSecret",
		},
		{
			"WebhookSecretRotated",
			domain.WebhookSecretRotated{WebhookID: "w", Secret: "secret"},
			`{"webhookId":"w","oldSecretUntil":"0001-01-01T00:00:00Z"}`,
			"webhookSecret",
		},
		{"WebhookTested", domain.WebhookTested{WebhookID: "w", EventID: "e"}, `{"webhookId":"w","eventId":"e"}`, ""},
		{
			"WebhookEventSkipped",
			domain.WebhookEventSkipped{WebhookID: "w", EventID: "e"},
			`{"webhookId":"w","eventId":"e"}`,
			"",
		},
		{"WebhookReplayed", domain.WebhookReplayed{WebhookID: "w"}, `{"webhookId":"w"}`, ""},
		{"DeliveriesPaused", domain.DeliveriesPaused{}, `{}`, ""},
		{"DeliveriesResumed", domain.DeliveriesResumed{Reason: "why"}, `{"reason":"why"}`, ""},
		{"WebhookRemoved", domain.WebhookRemoved{WebhookID: "w"}, `{"webhookId":"w"}`, ""},
		{
			"AppealFiled",
			domain.AppealFiled{AppealID: "menu.1", BlockIDs: []domain.BlockID{"b"}, Statement: "secret"},
			`{"appealId":"menu.1","blockIds":["b"]}`,
			"statement",
		},
		{
			"AppealDecided",
			domain.AppealDecided{AppealID: "menu.1", Outcome: domain.AppealUpheld, Reason: "r"},
			`{"appealId":"menu.1","outcome":"upheld","reason":"r"}`,
			"",
		},
		{
			"ReportFiled",
			domain.ReportFiled{
				ReportID:  "a",
				Code:      "menu",
				Source:    domain.SourceRule,
				Evidence:  "e",
				BlockID:   "b",
				Statement: "secret",
			},
			`{"reportId":"a","code":"menu","source":"rule","evidence":"e","blockId":"b"}`,
			"statement",
		},
		{
			"ReportDecided",
			domain.ReportDecided{
				Code:    "menu",
				Outcome: domain.ReportBlocked,
				By:      "desk",
				BlockID: "b",
				Ground:  domain.GroundLaw,
				Reason:  "r",
				Note:    "secret",
			},
			`{"code":"menu","outcome":"blocked","by":"desk","blockId":"b","ground":"law","reason":"r"}`,
			"note",
		},
		{
			"LinkTransferred",
			domain.LinkTransferred{From: "ada", To: "ben", ByAdmin: true, Reason: "left"},
			`{"from":"ada","to":"ben","byAdmin":true,"reason":"left"}`,
			"",
		},
		{
			"LinkOwnershipRecovered",
			domain.LinkOwnershipRecovered{Owner: "ben", FormerOwners: []domain.OwnerID{"ada"}, Reason: "lost"},
			`{"owner":"ben","formerOwners":["ada"],"reason":"lost"}`,
			"",
		},
		{"ManageKeyAdded", domain.ManageKeyAdded{Hash: "secret"}, `{}`, "keyHash"},
		{
			"LimitedKeyAdded",
			domain.LimitedKeyAdded{
				KeyAdded:  domain.KeyAdded{KeyID: "k", Hash: "secret"},
				KeyLimits: domain.KeyLimits{Scopes: []domain.Scope{domain.ScopeAudit}},
			},
			`{"keyId":"k","scopes":["audit"]}`,
			"keyHash",
		},
		{
			"SignedIn",
			domain.SignedIn{KeyID: "k", Hash: "secret", ExpiresAt: time.Unix(0, 0).UTC()},
			`{"keyId":"k","expiresAt":"1970-01-01T00:00:00Z"}`,
			"keyHash",
		},
		{"AccountDeactivated", domain.AccountDeactivated{Reason: "left"}, `{"reason":"left"}`, ""},
		{"AccountReactivated", domain.AccountReactivated{}, `{}`, ""},
		{
			"AccountTransferStarted",
			domain.AccountTransferStarted{To: "ben", Reason: "left"},
			`{"to":"ben","reason":"left"}`,
			"",
		},
		{"AccountTransferFinished", domain.AccountTransferFinished{}, `{}`, ""},
		{"TeamCreated", domain.TeamCreated{TeamID: "t", Name: "Sales"}, `{"teamId":"t","name":"Sales"}`, ""},
		{"TeamRenamed", domain.TeamRenamed{Name: "Growth"}, `{"name":"Growth"}`, ""},
		{
			"TeamRoleSet",
			domain.TeamRoleSet{TeamID: "t", Role: domain.TeamEditor},
			`{"teamId":"t","role":"editor"}`,
			"",
		},
		{"TeamLeft", domain.TeamLeft{TeamID: "t"}, `{"teamId":"t"}`, ""},
		{
			"CaseDecided",
			domain.CaseDecided{
				Code:         "menu",
				ReportIDs:    []domain.ReportID{"a"},
				Outcome:      domain.ReportDismissed,
				By:           "desk",
				LinkRevision: 2,
				Lifts:        []domain.BlockID{"b"},
				Note:         "secret",
			},
			`{"code":"menu","reportIds":["a"],"outcome":"dismissed","by":"desk","linkRevision":2,"lifts":["b"]}`,
			"note",
		},
		{"ReportContactErased", domain.ReportContactErased{Reason: "r"}, `{"reason":"r"}`, ""},
		{
			"SweepStarted",
			domain.SweepStarted{
				SweepID:     "s",
				SweepTarget: domain.SweepTarget{Domain: "d", Account: "a"},
				By:          "desk",
				Ground:      domain.GroundLaw,
				Reason:      "r",
				Note:        "secret",
			},
			`{"sweepId":"s","domain":"d","account":"a","by":"desk","ground":"law","reason":"r"}`,
			"note",
		},
		{"SweepClaimed", domain.SweepClaimed{Codes: []domain.Code{"menu"}}, `{"codes":["menu"]}`, ""},
		{
			"SweepAdvanced",
			domain.SweepAdvanced{Status: domain.SweepFinished, Settled: true},
			`{"status":"finished","settled":true}`,
			"",
		},
		{
			"SweepUndoStarted",
			domain.SweepUndoStarted{Spares: "desk", Reason: "r"},
			`{"spares":"desk","reason":"r"}`,
			"",
		},
		{
			"RuleAdded",
			domain.RuleAdded{RuleID: "a", Domain: "d", URLPrefix: "p", Reason: "r"},
			`{"ruleId":"a","domain":"d","urlPrefix":"p","reason":"r"}`,
			"",
		},
		{"RuleRemoved", domain.RuleRemoved{RuleID: "a", Reason: "r"}, `{"ruleId":"a","reason":"r"}`, ""},
		{"AccountSuspended", domain.AccountSuspended{Reason: "r"}, `{"reason":"r"}`, ""},
		{"AccountReinstated", domain.AccountReinstated{Reason: "r"}, `{"reason":"r"}`, ""},
		{"SigningKeySet", domain.SigningKeySet{PublicKey: "k", Reason: "r"}, `{"publicKey":"k","reason":"r"}`, ""},
		{
			"BreakAcknowledged",
			domain.BreakAcknowledged{Checkpoint: "c", Reason: "r"},
			`{"checkpoint":"c","reason":"r"}`,
			"",
		},
		{"LinkStartChanged", domain.LinkStartChanged{StartsAt: &noon}, `{"startsAt":` + at + `}`, ""},
		{"LinkVisitLimitChanged", domain.LinkVisitLimitChanged{Reason: "r"}, `{"maxVisits":null,"reason":"r"}`, ""},
		{"LinkExhausted", domain.LinkExhausted{MaxVisits: 3}, `{"maxVisits":3}`, ""},
		{
			"LinkPasswordChanged",
			domain.LinkPasswordChanged{HasPassword: true, Hash: "secret"},
			`{"hasPassword":true}`,
			"passwordHash",
		},
		{"LinkFallbackChanged", domain.LinkFallbackChanged{URL: "secret"}, `{}`, "fallbackUrl"},
		{
			"LinkTargetsChanged",
			domain.LinkTargetsChanged{
				Conditions: []domain.Condition{{OS: "ios", Device: "tv", Country: "DE", Language: "de"}},
				URLs:       "secret",
			},
			`{"conditions":[{"os":"ios","device":"tv","country":"DE","language":"de"}]}`,
			"targetUrls",
		},
		{"LinkExternalIdChanged", domain.LinkExternalIDChanged{ExternalID: "secret"}, `{}`, "externalId"},
		{"LinkForwardingChanged", domain.LinkForwardingChanged{}, `{"forwardQuery":false}`, ""},
		{"VisitsTaken", domain.VisitsTaken{Code: "c", Visits: 1, Total: 2}, `{"code":"c","visits":1,"total":2}`, ""},
		{
			"ShortDomainAdded",
			domain.ShortDomainAdded{ShortDomain: domain.ShortDomain{Name: "n", Hosts: []domain.ShortHost{"h"}}},
			`{"name":"n","hosts":["h"]}`,
			"",
		},
		{
			"ShortDomainChanged",
			domain.ShortDomainChanged{Reason: "r", ShortDomain: domain.ShortDomain{
				Name:         "n",
				Hosts:        []domain.ShortHost{"h"},
				IgnoreCase:   true,
				WideAliases:  true,
				RootRedirect: "u",
				Accounts:     []domain.OwnerID{"a"},
			}},
			`{"name":"n","hosts":["h"],"ignoreCase":true,"wideAliases":true,"rootRedirect":"u","accounts":["a"],` +
				`"reason":"r"}`,
			"",
		},
		{"SessionEnded", domain.SessionEnded{}, `{}`, ""},
		{"KeyRevoked", domain.KeyRevoked{KeyID: "k1"}, `{"keyId":"k1"}`, ""},
	}
	if len(forms) != len(formats.newest) {
		t.Errorf("%d forms are listed here and %d can be stored", len(forms), len(formats.newest))
	}
	for _, form := range forms {
		record := encode(t, envelope, form.body)
		values, _ := record.PrivateValues()
		if record.Type != form.name || string(record.Data) != form.data {
			t.Errorf("%s is stored as %s %s", form.name, record.Type, record.Data)
		}
		if form.private == "" && len(values) != 0 || form.private != "" && values[form.private].Value != "secret" {
			t.Errorf("%s has the private part %s", form.name, record.Private)
		}
		if event, err := Decode(record); err != nil || !reflect.DeepEqual(event.Body, form.body) {
			t.Errorf("%s decodes to %+v, %v", form.name, event.Body, err)
		}
	}
}

func TestTheEnvelopeAndHashHaveTheirStoredForm(t *testing.T) {
	record := encode(t, envelope, domain.LinkRetargeted{URL: "https://example.org/"})
	const want = `{"id":"00000000-0000-7000-8000-000000000001","stream":"link-menu","revision":0,` +
		`"type":"LinkRetargeted","version":1,` +
		`"operation":"00000000-0000-7000-8000-000000000002","time":"2030-03-03T12:00:00.000001Z",` +
		`"actor":{"kind":"account","id":"shop","keyId":"k1"}}`
	if string(record.Envelope) != want {
		t.Errorf("the envelope is %s", record.Envelope)
	}
	record.Private = []byte(`{"url":{"salt":"SALT","value":"https://example.org/"}}`)
	record.Position = Position{Commit: 7}
	if hash, err := record.Hash(); err != nil ||
		hex.EncodeToString(hash[:]) != "c980fc4c3ae2d959182c8645010eeacebe40174465ba02161d51ef1abbfa3475" {
		t.Errorf("the hash is %x, %v", hash, err)
	}
}

func TestEachPrivateValueHasItsOwnSalt(t *testing.T) {
	body := domain.LinkRetargeted{URL: "https://example.org/"}
	first, second := encode(t, envelope, body), encode(t, envelope, body)
	if bytes.Equal(first.Private, second.Private) {
		t.Errorf("both are %s", first.Private)
	}
}

func TestADamagedRecordIsNeverGuessedAt(t *testing.T) {
	for name, damage := range map[string]func(*Record){
		"a newer version": func(r *Record) {
			r.Envelope = bytes.Replace(r.Envelope, []byte(`"version":1`), []byte(`"version":2`), 1)
		},
		"another stream's": func(r *Record) { r.Stream = "link-other" },
		"a cut envelope":   func(r *Record) { r.Envelope = r.Envelope[:10] },
		"mistyped data":    func(r *Record) { r.Data = []byte(`{"reason":1}`) },
		"no destination":   func(r *Record) { r.Private = []byte(`{}`) },
	} {
		record := encode(t, envelope, domain.LinkRetargeted{URL: "https://example.org/"})
		damage(&record)
		if _, err := Decode(record); !errors.As(err, new(*RecordError)) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

type fixedStream []Record

func (s fixedStream) ReadRange(context.Context, Stream, domain.Revision, int) ([]Record, error) {
	return s, nil
}

func TestAStreamWithAGapIsNotLoaded(t *testing.T) {
	third := envelope
	third.Revision = 2
	stream := fixedStream{encode(t, envelope, domain.LinkCreated{Code: "menu"}), encode(t, third, domain.LinkEnabled{})}
	if _, err := LoadLink(t.Context(), stream, "menu"); !errors.Is(err, ErrGap) {
		t.Errorf("LoadLink = %v", err)
	}
}
