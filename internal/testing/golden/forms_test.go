package golden

import (
	"linkledger/domain"
	"linkledger/eventstore"
)

// A form is a state as expected.json has it. Fields are listed one by one, so that
// private ones are included and a field added to the domain later is not.
type form map[string]any

func formsOf[T any](items []T, formOf func(T) form) []form {
	forms := make([]form, len(items))
	for i, item := range items {
		forms[i] = formOf(item)
	}
	return forms
}

// listOf makes no list the same as an empty one.
func listOf[T any](items []T) []T { return append([]T{}, items...) }

func linkForm(l domain.Link) form {
	return form{
		"code":           l.Code,
		"owner":          l.Owner,
		"url":            l.URL,
		"custom":         l.Custom,
		"permanent":      l.Permanent,
		"title":          l.Title,
		"tags":           listOf(l.Tags),
		"createdAt":      l.CreatedAt,
		"expiresAt":      l.ExpiresAt,
		"expiryRecorded": l.ExpiryRecorded,
		"disabled":       l.Disabled,
		"deletedAt":      l.DeletedAt,
		"purged":         l.Purged,
		"liftedBlocks":   listOf(l.LiftedBlocks),
		"revision":       l.Revision,
		"updatedAt":      l.UpdatedAt,
		"blocks": formsOf(l.Blocks, func(b domain.Block) form {
			return form{
				"id": b.ID, "source": b.Source, "by": b.By, "ground": b.Ground, "reason": b.Reason, "note": b.Note,
				"evidence": b.Evidence, "automatic": b.Automatic, "at": b.At,
			}
		}),
		"appeals": formsOf(l.Appeals, func(a domain.Appeal) form {
			return form{
				"id": a.ID, "blockIds": listOf(a.BlockIDs), "statement": a.Statement, "status": a.Status,
				"filedAt": a.FiledAt, "decidedAt": a.DecidedAt, "reason": a.Reason,
			}
		}),
	}
}

func accountForm(a domain.Account) form {
	return form{
		"id": a.ID, "name": a.Name, "roles": listOf(a.Roles), "tier": a.Tier, "suspension": a.Suspension,
		"createdAt": a.CreatedAt, "revision": a.Revision, "updatedAt": a.UpdatedAt,
		"keys": formsOf(a.Keys, func(k domain.Key) form {
			return form{
				"id":        k.ID,
				"label":     k.Label,
				"hash":      k.Hash,
				"createdAt": k.CreatedAt,
				"revokedAt": k.RevokedAt,
			}
		}),
	}
}

func reportForm(r domain.Report) form {
	d := r.Decision
	return form{
		"id":        r.ID,
		"code":      r.Code,
		"source":    r.Source,
		"evidence":  r.Evidence,
		"autoBlock": r.AutoBlock,
		"statement": r.Statement,
		"filedAt":   r.FiledAt,
		"status":    r.Status,
		"erased":    r.ContactErased,
		"events":    r.Events,
		"updatedAt": r.UpdatedAt,
		"decision": form{
			"code":    d.Code,
			"outcome": d.Outcome,
			"by":      d.By,
			"blockId": d.BlockID,
			"ground":  d.Ground,
			"reason":  d.Reason,
			"note":    d.Note,
		},
	}
}

func sweepForm(s domain.Sweep) form {
	return form{
		"id":         s.SweepID,
		"domain":     s.Domain,
		"account":    s.Account,
		"by":         s.By,
		"ground":     s.Ground,
		"reason":     s.Reason,
		"note":       s.Note,
		"startedAt":  s.StartedAt,
		"status":     s.Status,
		"settled":    s.Settled,
		"links":      s.Links,
		"claims":     listOf(s.Claims),
		"undoSpares": s.Undo.Spares,
		"undoReason": s.Undo.Reason,
		"events":     s.Events,
		"updatedAt":  s.UpdatedAt,
	}
}

func rulesForm(rules domain.Rules) form {
	return form{"events": rules.Events, "list": formsOf(rules.List, func(r domain.Rule) form {
		return form{
			"id":        r.RuleID,
			"domain":    r.Domain,
			"urlPrefix": r.URLPrefix,
			"reason":    r.Reason,
			"createdAt": r.CreatedAt,
		}
	})}
}

func webhooksForm(hooks domain.Webhooks) form {
	return form{"events": hooks.Events, "list": formsOf(hooks.List, func(w domain.Webhook) form {
		return form{
			"id":        w.WebhookID,
			"topics":    listOf(w.Topics),
			"url":       w.URL,
			"secret":    w.Secret,
			"reason":    w.Reason,
			"revision":  w.Revision,
			"createdAt": w.CreatedAt,
		}
	})}
}

func requestForm(r domain.Request) form {
	return form{"code": r.Code, "eventId": r.EventID, "payloadHash": r.PayloadHash}
}

func signingKeysForm(keys domain.SigningKeys) form {
	return form{"list": formsOf(keys.List, func(k domain.SigningKey) form {
		return form{"publicKey": k.PublicKey, "reason": k.Reason, "recordedAt": k.RecordedAt}
	})}
}

// factForm gives what an event says that no state above shows, or nil.
func factForm(event eventstore.Event) form {
	switch e := event.Body.(type) {
	case domain.RequestFinished:
		return form{"unchanged": e.Unchanged}
	case domain.AccountEmailChanged:
		return form{"removed": e.Removed, "reason": e.Reason}
	case domain.LinkCreated:
		if e.Author != "" {
			return form{"author": e.Author}
		}
	case domain.LinkTransferred:
		return form{"from": e.From, "to": e.To, "byAdmin": e.ByAdmin, "reason": e.Reason}
	case domain.LinkOwnershipRecovered:
		return form{"owner": e.Owner, "formerOwners": e.FormerOwners, "editors": e.Editors}
	case domain.LinkExternalIDChanged:
		return form{"externalId": e.ExternalID, "reason": e.Reason}
	case domain.ManageKeyAdded:
		return form{"hash": e.Hash}
	case domain.LimitedKeyAdded:
		return form{"keyId": e.KeyID, "scopes": e.Scopes, "expiresAt": e.ExpiresAt}
	case domain.SignedIn:
		return form{"keyId": e.KeyID, "hash": e.Hash, "expiresAt": e.ExpiresAt}
	case domain.AccountDeactivated:
		return form{"reason": e.Reason}
	case domain.AccountTransferStarted:
		return form{"to": e.To, "reason": e.Reason}
	case domain.TeamCreated:
		return form{"teamId": e.TeamID, "name": e.Name}
	case domain.TeamRenamed:
		return form{"name": e.Name}
	case domain.TeamRoleSet:
		return form{"teamId": e.TeamID, "role": e.Role}
	case domain.TeamLeft:
		return form{"teamId": e.TeamID}
	case domain.SweepStarted:
		if !e.From.IsZero() {
			return form{"from": e.From, "to": e.To}
		}
	case domain.WebhookAdded:
		if !e.ExpiresAt.IsZero() {
			return form{"owner": e.WebhookID.Owner(), "expiresAt": e.ExpiresAt}
		}
	case domain.WebhookSecretRotated:
		return form{"id": e.WebhookID, "secret": e.Secret, "oldSecretUntil": e.OldSecretUntil, "expiresAt": e.ExpiresAt}
	case domain.WebhookTested:
		return form{"id": e.WebhookID, "eventId": e.EventID}
	case domain.WebhookEventSkipped:
		return form{"id": e.WebhookID, "eventId": e.EventID}
	case domain.WebhookReplayed:
		return form{"id": e.WebhookID, "eventId": e.EventID}
	case domain.LinkHeld:
		return form{"by": e.By, "note": e.Note}
	case domain.AccountHeld:
		return form{"by": e.By, "note": e.Note}
	case domain.LinkReleased:
		return form{"placedBy": e.PlacedBy, "note": e.Note}
	case domain.AccountReleased:
		return form{"placedBy": e.PlacedBy, "note": e.Note}
	case domain.ErasureBegun:
		return form{"code": e.Code, "reportId": e.ReportID, "after": e.After}
	case domain.LinkErased:
		return form{"keepCurrent": e.KeepCurrent, "reason": e.Reason}
	case domain.ValuesErased:
		return form{"code": e.Code, "values": e.Values}
	case domain.ReuseClaimed:
		return form{"code": e.Code}
	case domain.CaseDecided:
		return form{
			"code": e.Code, "reportIds": e.ReportIDs, "outcome": e.Outcome, "by": e.By, "linkRevision": e.LinkRevision,
			"blockId": e.BlockID, "lifts": e.Lifts, "evidence": e.Evidence, "ground": e.Ground, "reason": e.Reason,
			"note": e.Note, "appeal": e.Appeal,
		}
	case domain.ReportFiled:
		if e.DestinationRevision != nil {
			return form{"destinationRevision": e.DestinationRevision}
		}
	case domain.LogStarted:
		if e.RecoveryReason != "" {
			return form{"epoch": e.Epoch, "recoveryReason": e.RecoveryReason}
		}
	}
	if event.Step != "" {
		return form{"step": event.Step}
	}
	return nil
}
