package audit

import "linkledger/domain"

// headings says what happened, for every type of event. Those of a link's own events leave the link unnamed.
var headings = map[domain.EventType]string{ //nolint:gosec // One names a secret, and none holds one.
	"LinkCreated":       "Created",
	"LinkRetargeted":    "Destination changed",
	"LinkExpiryChanged": "Expiry changed",
	"LinkDescribed":     "Title or tags changed",
	"LinkDisabled":      "Switched off",
	"LinkEnabled":       "Switched on",
	"LinkExpired":       "Expired",
	"LinkBlocked":       "Blocked",
	"LinkUnblocked":     "Unblocked",
	"LinkDeleted":       "Deleted",
	"LinkRestored":      "Restored",
	"LinkPurged":        "Purged",
	"AppealFiled":       "Appeal filed",
	"AppealDecided":     "Appeal decided",

	"LinkStartChanged":      "Start changed",
	"LinkVisitLimitChanged": "Visit limit changed",
	"LinkExhausted":         "Visits used up",
	"LinkPasswordChanged":   "Password changed",
	"LinkFallbackChanged":   "Fallback changed",
	"LinkTargetsChanged":    "Targets changed",
	"LinkForwardingChanged": "Query forwarding changed",
	"LinkExternalIdChanged": "External ID changed",
	"VisitsTaken":           "Visits taken",

	"ShortDomainAdded":   "Short domain added",
	"ShortDomainChanged": "Short domain changed",

	"LinkTransferred":        "Transferred",
	"LinkOwnershipRecovered": "Owner restored",
	"ManageKeyAdded":         "Manage key made",

	"ReportFiled":         "Report filed",
	"CaseDecided":         "Case decided",
	"ReportDecided":       "Report decided",
	"ReportContactErased": "Reporter's contact erased",

	"SweepStarted":     "Sweep started",
	"SweepClaimed":     "Sweep took on links",
	"SweepAdvanced":    "Sweep's status changed",
	"SweepUndoStarted": "Undo of a sweep started",
	"RuleAdded":        "Blocklist rule added",
	"RuleRemoved":      "Blocklist rule removed",

	"AccountCreated":      "Account opened",
	"AccountChanged":      "Account's profile changed",
	"AccountEmailChanged": "Account's e-mail address changed",
	"AccountSuspended":    "Account suspended",
	"AccountReinstated":   "Account reinstated",
	"AdminConfirmed":      "Confirmed as a remaining admin",
	"KeyAdded":            "API key added",
	"KeyRevoked":          "API key revoked",
	"SessionEnded":        "Signed out",

	"SignedIn":                "Signed in through the identity provider",
	"LimitedKeyAdded":         "API key with limits added",
	"AccountDeactivated":      "Account deactivated",
	"AccountReactivated":      "Account reactivated",
	"AccountTransferStarted":  "Transfer of all its links started",
	"AccountTransferFinished": "Transfer of all its links finished",

	"TeamCreated": "Team created",
	"TeamRenamed": "Team renamed",
	"TeamRoleSet": "Role in a team set",
	"TeamLeft":    "Left a team",

	"CreateRequested":    "Idempotency key bound to a link",
	"CreateCodeReplaced": "Taken code replaced",
	"RequestAccepted":    "Idempotency key bound to a request",
	"RequestFinished":    "Request finished",
	"RequestReleased":    "Idempotency key freed",
	"ReuseClaimed":       "Link chosen for reuse",

	"WebhookAdded":         "Webhook added",
	"WebhookRemoved":       "Webhook removed",
	"WebhookSecretRotated": "Webhook's secret rotated",
	"WebhookTested":        "Webhook tested",
	"WebhookEventSkipped":  "Webhook's event skipped",
	"WebhookReplayed":      "Webhook's events replayed",
	"DeliveriesPaused":     "Deliveries paused",
	"DeliveriesResumed":    "Deliveries resumed",

	"LogStarted":        "Epoch of the log started",
	"IDBlockReserved":   "Codes reserved",
	"BreakAcknowledged": "Break in the log acknowledged",
	"SigningKeySet":     "Signing key set",
}
