# The schemas of events and of webhooks' bodies. They are served among those of openapi.yaml.

EventData:
  type: object
  description: >-
    An event's fields. Go by its type, and not by which schema fits: a LinkCreated has a LinkCreatedData, and so on.
    Later releases add types and fields, so pass over those that you do not know.
  anyOf:
    - {$ref: "#/components/schemas/LinkCreatedData"}
    - {$ref: "#/components/schemas/LinkRetargetedData"}
    - {$ref: "#/components/schemas/LinkExpiryChangedData"}
    - {$ref: "#/components/schemas/LinkStartChangedData"}
    - {$ref: "#/components/schemas/LinkVisitLimitChangedData"}
    - {$ref: "#/components/schemas/LinkExhaustedData"}
    - {$ref: "#/components/schemas/LinkPasswordChangedData"}
    - {$ref: "#/components/schemas/LinkFallbackChangedData"}
    - {$ref: "#/components/schemas/LinkTargetsChangedData"}
    - {$ref: "#/components/schemas/LinkForwardingChangedData"}
    - {$ref: "#/components/schemas/LinkExternalIdChangedData"}
    - {$ref: "#/components/schemas/LinkDescribedData"}
    - {$ref: "#/components/schemas/LinkDisabledData"}
    - {$ref: "#/components/schemas/LinkEnabledData"}
    - {$ref: "#/components/schemas/LinkExpiredData"}
    - {$ref: "#/components/schemas/LinkBlockedData"}
    - {$ref: "#/components/schemas/LinkUnblockedData"}
    - {$ref: "#/components/schemas/LinkDeletedData"}
    - {$ref: "#/components/schemas/LinkRestoredData"}
    - {$ref: "#/components/schemas/LinkPurgedData"}
    - {$ref: "#/components/schemas/LinkHeldData"}
    - {$ref: "#/components/schemas/LinkReleasedData"}
    - {$ref: "#/components/schemas/LinkErasedData"}
    - {$ref: "#/components/schemas/LinkTransferredData"}
    - {$ref: "#/components/schemas/LinkOwnershipRecoveredData"}
    - {$ref: "#/components/schemas/ManageKeyAddedData"}
    - {$ref: "#/components/schemas/AppealFiledData"}
    - {$ref: "#/components/schemas/AppealDecidedData"}
    - {$ref: "#/components/schemas/AccountCreatedData"}
    - {$ref: "#/components/schemas/AccountChangedData"}
    - {$ref: "#/components/schemas/AccountEmailChangedData"}
    - {$ref: "#/components/schemas/KeyAddedData"}
    - {$ref: "#/components/schemas/LimitedKeyAddedData"}
    - {$ref: "#/components/schemas/SignedInData"}
    - {$ref: "#/components/schemas/KeyRevokedData"}
    - {$ref: "#/components/schemas/AccountSuspendedData"}
    - {$ref: "#/components/schemas/AccountReinstatedData"}
    - {$ref: "#/components/schemas/AccountHeldData"}
    - {$ref: "#/components/schemas/AccountReleasedData"}
    - {$ref: "#/components/schemas/AdminConfirmedData"}
    - {$ref: "#/components/schemas/AccountDeactivatedData"}
    - {$ref: "#/components/schemas/AccountReactivatedData"}
    - {$ref: "#/components/schemas/AccountTransferStartedData"}
    - {$ref: "#/components/schemas/AccountTransferFinishedData"}
    - {$ref: "#/components/schemas/TeamRoleSetData"}
    - {$ref: "#/components/schemas/TeamLeftData"}
    - {$ref: "#/components/schemas/TeamCreatedData"}
    - {$ref: "#/components/schemas/TeamRenamedData"}
    - {$ref: "#/components/schemas/ReportFiledData"}
    - {$ref: "#/components/schemas/ReportDecidedData"}
    - {$ref: "#/components/schemas/ReportContactErasedData"}
    - {$ref: "#/components/schemas/ReportErasedData"}
    - {$ref: "#/components/schemas/ErasureBegunData"}
    - {$ref: "#/components/schemas/ErasureStoppedData"}
    - {$ref: "#/components/schemas/ValuesErasedData"}
    - {$ref: "#/components/schemas/CaseDecidedData"}
    - {$ref: "#/components/schemas/SweepStartedData"}
    - {$ref: "#/components/schemas/SweepClaimedData"}
    - {$ref: "#/components/schemas/SweepAdvancedData"}
    - {$ref: "#/components/schemas/SweepUndoStartedData"}
    - {$ref: "#/components/schemas/CreateRequestedData"}
    - {$ref: "#/components/schemas/CreateCodeReplacedData"}
    - {$ref: "#/components/schemas/RequestAcceptedData"}
    - {$ref: "#/components/schemas/RequestFinishedData"}
    - {$ref: "#/components/schemas/RequestReleasedData"}
    - {$ref: "#/components/schemas/ReuseClaimedData"}
    - {$ref: "#/components/schemas/LogStartedData"}
    - {$ref: "#/components/schemas/IDBlockReservedData"}
    - {$ref: "#/components/schemas/ShortDomainAddedData"}
    - {$ref: "#/components/schemas/ShortDomainChangedData"}
    - {$ref: "#/components/schemas/VisitsTakenData"}
    - {$ref: "#/components/schemas/RuleAddedData"}
    - {$ref: "#/components/schemas/RuleRemovedData"}
    - {$ref: "#/components/schemas/WebhookAddedData"}
    - {$ref: "#/components/schemas/WebhookRemovedData"}
    - {$ref: "#/components/schemas/WebhookSecretRotatedData"}
    - {$ref: "#/components/schemas/WebhookTestedData"}
    - {$ref: "#/components/schemas/WebhookEventSkippedData"}
    - {$ref: "#/components/schemas/WebhookReplayedData"}
    - {$ref: "#/components/schemas/DeliveriesPausedData"}
    - {$ref: "#/components/schemas/DeliveriesResumedData"}
    - {$ref: "#/components/schemas/SessionEndedData"}
    - {$ref: "#/components/schemas/BreakAcknowledgedData"}
    - {$ref: "#/components/schemas/SigningKeySetData"}
    - {$ref: "#/components/schemas/EncryptionKeysSetData"}
    - {$ref: "#/components/schemas/UnknownData"}

UnknownData: {type: object, additionalProperties: true, description: The data of a type that a later release has added.}

LinkCreatedData:
  type: object
  description: "Issues the code. custom marks an alias, and author is the account that made it for a team. An imported link has its old createdAt."
  required: [code, owner, createdAt]
  properties:
    code: {type: string}
    owner: {type: string}
    custom: {type: boolean}
    permanent: {type: boolean}
    title: &title
      type: string
      description: >-
        A private value since version 2 of the event, though webhooks are sent it.
        It is left out once it is erased and, except for auditors, once the link is purged.
    tags: {type: array, items: {type: string}}
    createdAt: {type: string, format: date-time}
    expiresAt: {type: string, format: date-time}
    reason: {type: string}
    author: {type: string}
    imported: {type: boolean}
    importedClicks: {type: integer, format: int64}
    importedVisits: {type: integer}
    url: &private {type: string, x-private: true, description: "Left out if it is empty or erased, or you may not see it. No webhook is sent it."}

LinkRetargetedData:
  type: object
  description: Changes the destination.
  properties:
    reason: {type: string}
    url: *private

LinkExpiryChangedData:
  type: object
  description: "Sets the expiry, or clears it with null."
  required: [expiresAt]
  properties:
    expiresAt: {type: string, format: date-time, nullable: true}
    reason: {type: string}

LinkStartChangedData:
  type: object
  description: "Sets the start, or clears it with null."
  required: [startsAt]
  properties:
    startsAt: {type: string, format: date-time, nullable: true}
    reason: {type: string}

LinkVisitLimitChangedData:
  type: object
  description: "Sets the limit, or clears it with null. The link is no longer exhausted."
  required: [maxVisits]
  properties:
    maxVisits: {type: integer, nullable: true}
    reason: {type: string}

LinkExhaustedData:
  type: object
  description: "Notes that the limit's visits are used up."
  required: [maxVisits]
  properties:
    maxVisits: {type: integer}

LinkPasswordChangedData:
  type: object
  description: "Sets, replaces or removes the password. One with an empty hash, as a recovery sets, opens for nobody."
  required: [hasPassword]
  properties:
    hasPassword: {type: boolean}
    reason: {type: string}

LinkFallbackChangedData:
  type: object
  description: "Sets the fallback, or removes it."
  properties:
    removed: {type: boolean}
    reason: {type: string}
    fallbackUrl: *private

LinkTargetsChangedData:
  type: object
  description: Replaces the targets. Each condition goes with the URL at the same index.
  required: [conditions]
  properties:
    conditions: {type: array, items: {$ref: "#/components/schemas/Traits"}}
    reason: {type: string}
    targetUrls: {<<: *private, type: array, items: {type: string}}

LinkForwardingChangedData:
  type: object
  description: "Says whether visitors' parameters are forwarded."
  required: [forwardQuery]
  properties:
    forwardQuery: {type: boolean}
    reason: {type: string}

LinkExternalIdChangedData:
  type: object
  description: "Sets or clears the owner's own name for the link. A change of owner clears it too, and hides earlier ones from the new owner."
  properties:
    reason: {type: string}
    externalId: *private

LinkDescribedData:
  type: object
  description: Replaces the title and tags.
  required: [tags]
  properties:
    title: *title
    tags: {type: array, items: {type: string}, nullable: true, description: Null or empty if there are none.}
    reason: {type: string}

LinkDisabledData:
  type: object
  description: "Switches the link off. If unscreened, enabling it first screens its destinations."
  properties:
    reason: {type: string}
    unscreened: {type: boolean}

LinkEnabledData:
  type: object
  description: Switches the link on.
  properties:
    reason: {type: string}

LinkExpiredData:
  type: object
  description: "Notes a passed expiry, for the history only."
  required: [expiresAt]
  properties:
    expiresAt: {type: string, format: date-time}

LinkBlockedData:
  type: object
  description: Adds one block.
  required: [blockId, source, ground, reason]
  properties:
    blockId: {type: string}
    source: {type: string, description: As the source of a Block.}
    by: {type: string}
    ground: {type: string, description: policy or law.}
    reason: {type: string}
    evidence: {type: string}
    automatic: {type: boolean}
    note: *private

LinkUnblockedData:
  type: object
  description: "Lifts these blocks, which never apply again."
  required: [blockIds, reason]
  properties:
    blockIds: {type: array, items: {type: string}}
    reason: {type: string}

LinkDeletedData:
  type: object
  description: Takes the link out of service.
  properties:
    reason: {type: string}

LinkRestoredData:
  type: object
  description: Undoes a deletion.
  properties:
    reason: {type: string}

LinkPurgedData:
  type: object
  description: Ends the link for good; the code stays taken.
  properties:
    reason: {type: string}

LinkHeldData:
  type: object
  description: Keeps the link from being purged or erased. The note is the hold's reason.
  required: [by]
  properties:
    by: {type: string}
    note: *private

LinkReleasedData:
  type: object
  description: Ends the holds that these accounts placed.
  required: [placedBy]
  properties:
    placedBy: {type: array, items: {type: string}}
    note: *private

LinkErasedData:
  type: object
  description: "Erases all that was privately recorded about the link before it. With keepCurrent, what the link is now stays."
  required: [reason]
  properties:
    keepCurrent: {type: boolean}
    reason: {type: string}

LinkTransferredData:
  type: object
  description: Gives the link to another owner. byAdmin means that the actor did not act as its owner. It is empty for an old owner who can no longer read the link.
  properties:
    from: {type: string}
    to: {type: string}
    byAdmin: {type: boolean}
    reason: {type: string}

LinkOwnershipRecoveredData:
  type: object
  description: "Puts back who has, had and changed it, after the log lost that."
  required: [owner, reason]
  properties:
    owner: {type: string}
    formerOwners: {type: array, items: {type: string}}
    editors: {type: array, items: {type: string}}
    retargeters: {type: array, items: {type: string}}
    reason: {type: string}

ManageKeyAddedData: {type: object, description: "Gives an anonymous link its manage key, in the append that creates it."}

AppealFiledData:
  type: object
  description: Asks for blocks to be lifted.
  required: [appealId, blockIds]
  properties:
    appealId: {type: string}
    blockIds: {type: array, items: {type: string}}
    statement: *private

AppealDecidedData:
  type: object
  description: "Ends an appeal as upheld, rejected or closed."
  required: [appealId, outcome]
  properties:
    appealId: {type: string}
    outcome: {type: string, description: "upheld, rejected or closed."}
    reason: {type: string}

AccountCreatedData:
  type: object
  description: Opens the account.
  required: [accountId, name, roles, tier]
  properties:
    accountId: {type: string}
    name: {type: string}
    roles: {type: array, items: {type: string}}
    tier: {type: string}
    reason: {type: string}

AccountChangedData:
  type: object
  description: Replaces its profile.
  required: [name, roles, tier]
  properties:
    name: {type: string}
    roles: {type: array, items: {type: string}}
    tier: {type: string}
    reason: {type: string}

AccountEmailChangedData:
  type: object
  description: "Notes a change of its e-mail address, which is not in the log."
  properties:
    removed: {type: boolean}
    reason: {type: string}

KeyAddedData:
  type: object
  description: Lets a key act for the account.
  required: [keyId]
  properties:
    keyId: {type: string}
    label: {type: string}
    reason: {type: string}

LimitedKeyAddedData:
  type: object
  description: Lets a key with scopes or an expiry act for the account.
  required: [keyId]
  properties:
    keyId: {type: string}
    label: {type: string}
    reason: {type: string}
    scopes: {type: array, items: {type: string}}
    expiresAt: {type: string, format: date-time}

SignedInData:
  type: object
  description: "Records a single sign-on, and the key of its session."
  required: [keyId, expiresAt]
  properties:
    keyId: {type: string}
    expiresAt: {type: string, format: date-time}

KeyRevokedData:
  type: object
  description: Ends a key for good.
  required: [keyId]
  properties:
    keyId: {type: string}
    reason: {type: string}

AccountSuspendedData:
  type: object
  description: Stops all its changes but appeals.
  required: [reason]
  properties:
    reason: {type: string}

AccountReinstatedData:
  type: object
  description: Ends a suspension.
  properties:
    reason: {type: string}

AccountHeldData:
  type: object
  description: Holds every link that is or becomes the account's own. The note is the hold's reason.
  required: [by]
  properties:
    by: {type: string}
    note: *private

AccountReleasedData:
  type: object
  description: Ends the holds that these accounts placed.
  required: [placedBy]
  properties:
    placedBy: {type: array, items: {type: string}}
    note: *private

AdminConfirmedData:
  type: object
  description: Notes that it was a working admin when the account leaving was about to stop being one.
  required: [leaving]
  properties:
    leaving: {type: string}

AccountDeactivatedData:
  type: object
  description: "Ends its keys and sessions for good, and refuses its sign-ins."
  required: [reason]
  properties:
    reason: {type: string}

AccountReactivatedData:
  type: object
  description: Lets it sign in and have keys again.
  properties:
    reason: {type: string}

AccountTransferStartedData:
  type: object
  description: Begins to give all its links to another owner.
  required: [to, reason]
  properties:
    to: {type: string}
    reason: {type: string}

AccountTransferFinishedData: {type: object, description: Notes that none is left to give.}

TeamRoleSetData:
  type: object
  description: "Adds it to a team, or changes its role there."
  required: [teamId, role]
  properties:
    teamId: {type: string}
    role: {type: string, description: "viewer, editor or manager."}
    reason: {type: string}

TeamLeftData:
  type: object
  description: Ends a membership.
  required: [teamId]
  properties:
    teamId: {type: string}
    reason: {type: string}

TeamCreatedData:
  type: object
  description: Makes the team. Its members are in their own streams.
  required: [teamId, name]
  properties:
    teamId: {type: string}
    name: {type: string}
    reason: {type: string}

TeamRenamedData:
  type: object
  description: Replaces its name.
  required: [name]
  properties:
    name: {type: string}
    reason: {type: string}

ReportFiledData:
  type: object
  description: "Puts a link before the reviewers. destinationRevision is that of the link's event which last set a destination."
  required: [reportId, code, source]
  properties:
    reportId: {type: string}
    code: {type: string}
    source: {type: string, description: As the source of a Block.}
    category: {type: string, description: As the category of a Report.}
    evidence: {type: string}
    blockId: {type: string}
    destinationRevision: {type: integer}
    statement: *private

ReportDecidedData:
  type: object
  description: Ends it as blocked or dismissed. inCase means that it follows from a CaseDecided.
  required: [code, outcome, by]
  properties:
    code: {type: string}
    outcome: {type: string, description: blocked or dismissed.}
    by: {type: string}
    blockId: {type: string}
    ground: {type: string, description: policy or law.}
    reason: {type: string}
    inCase: {type: boolean}
    note: *private

ReportContactErasedData:
  type: object
  description: "Notes that the contact, which is kept outside the log, was erased."
  properties:
    reason: {type: string}

ReportErasedData:
  type: object
  description: Erases the reporter's statement and contact.
  required: [reason]
  properties:
    reason: {type: string}

ErasureBegunData:
  type: object
  description: "Comes just before the erasure of a link, or of one of its reports. after is the revision of that stream on which it was decided."
  required: [code, after]
  properties:
    code: {type: string}
    reportId: {type: string}
    after: {type: integer}

ErasureStoppedData: {type: object, description: "Takes the place of an erasure that was begun, which then erases nothing."}

ValuesErasedData:
  type: object
  description: "Lists private values. From then on, only their digests can be read."
  required: [code, values]
  properties:
    code: {type: string}
    values:
      type: array
      items:
        type: object
        required: [stream, revision, name]
        properties:
          stream: {type: string}
          revision: {type: integer}
          name: {type: string}

CaseDecidedData:
  type: object
  description: "Decides these reports on a link at once. The link's block, the lifting of the blocks in lifts, or the end of appeal follows, and then a ReportDecided for each report."
  required: [code, reportIds, outcome, by, linkRevision]
  properties:
    code: {type: string}
    reportIds: {type: array, items: {type: string}}
    outcome: {type: string, description: blocked or dismissed.}
    by: {type: string}
    linkRevision: {type: integer}
    blockId: {type: string}
    lifts: {type: array, items: {type: string}}
    evidence: {type: string}
    ground: {type: string, description: policy or law.}
    reason: {type: string}
    appeal: {$ref: "#/components/schemas/AppealDecidedData"}
    note: *private

SweepStartedData:
  type: object
  description: "Begins to block a domain's or an owner's links. from and to bound anonymous ones."
  required: [sweepId, by, ground, reason]
  properties:
    sweepId: {type: string}
    domain: {type: string}
    account: {type: string}
    from: {type: string, format: date-time}
    to: {type: string, format: date-time}
    by: {type: string}
    ground: {type: string, description: policy or law.}
    reason: {type: string}
    note: *private

SweepClaimedData:
  type: object
  description: Names links before they are blocked.
  required: [codes]
  properties:
    codes: {type: array, items: {type: string}}

SweepAdvancedData:
  type: object
  description: Reaches finished or undone; settled means no work is left.
  required: [status]
  properties:
    status: {type: string, description: As the status of a Sweep.}
    settled: {type: boolean}

SweepUndoStartedData:
  type: object
  description: "Begins to lift its blocks, except on the links of spares. A second one lifts those."
  required: [reason]
  properties:
    spares: {type: string}
    reason: {type: string}

CreateRequestedData:
  type: object
  description: "Fixes a create's outcome; no eventId means a link was reused."
  required: [code]
  properties:
    code: {type: string}
    eventId: {type: string}

CreateCodeReplacedData:
  type: object
  description: Moves on from a generated code that was taken.
  required: [code]
  properties:
    code: {type: string}

RequestAcceptedData: {type: object, description: Binds the key of any other request to its payload.}

RequestFinishedData:
  type: object
  description: "Notes its success, and the revision at which each step with nothing to change found its stream."
  properties:
    unchanged: {type: object, additionalProperties: {type: integer}}

RequestReleasedData: {type: object, description: "Frees the key, since the request was refused before it changed anything."}

ReuseClaimedData:
  type: object
  description: Fixes the code that requests with reuseExisting will share.
  required: [code]
  properties:
    code: {type: string}

LogStartedData:
  type: object
  description: "Sets the epoch that read models carry, and the key for codes. The first one's epoch is the log's identity. A restore adds another, with the time of its backup, and so does a recovery, with its reason."
  required: [epoch]
  properties:
    epoch: {type: string}
    restoredFrom: {type: string, format: date-time}
    recoveryReason: {type: string}

IDBlockReservedData:
  type: object
  description: Gives one process a run of IDs; a restore or a recovery skips a run.
  required: [first, count]
  properties:
    first: {type: integer, format: int64}
    count: {type: integer, format: int64}
    promotions: {type: integer, format: int64, description: How often a PostgreSQL standby had been promoted by then.}

ShortDomainAddedData:
  type: object
  description: Registers a short domain.
  required: [name, hosts]
  properties:
    name: {type: string}
    hosts: {type: array, items: {type: string}}
    ignoreCase: {type: boolean}
    wideAliases: {type: boolean}
    rootRedirect: {type: string}
    accounts: {type: array, items: {type: string}}
    reason: {type: string}

ShortDomainChangedData:
  type: object
  description: Replaces all its settings. The hosts of default leave out that of the base URL.
  required: [name, hosts]
  properties:
    name: {type: string}
    hosts: {type: array, items: {type: string}}
    ignoreCase: {type: boolean}
    wideAliases: {type: boolean}
    rootRedirect: {type: string}
    accounts: {type: array, items: {type: string}}
    reason: {type: string}

VisitsTakenData:
  type: object
  description: "Lets some visits through a link's limit. total counts the stream's so far; the link's importedVisits count too."
  required: [code, visits, total]
  properties:
    code: {type: string}
    visits: {type: integer}
    total: {type: integer}

RuleAddedData:
  type: object
  description: Lists a domain or a URL prefix.
  required: [ruleId, reason]
  properties:
    ruleId: {type: string}
    domain: {type: string}
    urlPrefix: {type: string}
    reason: {type: string}

RuleRemovedData:
  type: object
  description: Ends a rule; its blocks stay.
  required: [ruleId]
  properties:
    ruleId: {type: string}
    reason: {type: string}

WebhookAddedData:
  type: object
  description: "Adds a webhook, which is sent later events."
  required: [webhookId, topics]
  properties:
    webhookId: {type: string}
    topics: {type: array, items: {type: string}}
    sponsored: {type: boolean}
    expiresAt: {type: string, format: date-time}
    reason: {type: string}

WebhookRemovedData:
  type: object
  description: Removes a webhook.
  required: [webhookId]
  properties:
    webhookId: {type: string}
    reason: {type: string}

WebhookSecretRotatedData:
  type: object
  description: "Replaces the secret. Without keepsSponsor, the actor becomes the sponsor."
  required: [webhookId, oldSecretUntil]
  properties:
    webhookId: {type: string}
    oldSecretUntil: {type: string, format: date-time}
    keepsSponsor: {type: boolean}
    expiresAt: {type: string, format: date-time}
    reason: {type: string}

WebhookTestedData:
  type: object
  description: A test is about to be sent.
  required: [webhookId, eventId]
  properties:
    webhookId: {type: string}
    eventId: {type: string}
    reason: {type: string}

WebhookEventSkippedData:
  type: object
  description: An event is no longer tried.
  required: [webhookId, eventId]
  properties:
    webhookId: {type: string}
    eventId: {type: string}
    reason: {type: string}

WebhookReplayedData:
  type: object
  description: "One event is sent again, or all that are failing or set aside."
  required: [webhookId]
  properties:
    webhookId: {type: string}
    eventId: {type: string}
    reason: {type: string}

DeliveriesPausedData: {type: object, description: Holds back every webhook; a restore records it.}

DeliveriesResumedData:
  type: object
  description: "Lets webhooks go on, beginning with what waited."
  properties:
    reason: {type: string}

SessionEndedData: {type: object, description: "Signs a console session out, so that no copy of its cookie works."}

BreakAcknowledgedData:
  type: object
  description: "An admin's word on a break. checkpoint is the one that no longer holds, or empty if the server had none."
  required: [checkpoint, reason]
  properties:
    checkpoint: {type: string}
    reason: {type: string}

SigningKeySetData:
  type: object
  description: The one key that signs from now on. A change of key has a reason.
  required: [publicKey]
  properties:
    publicKey: {type: string}
    reason: {type: string}

EncryptionKeysSetData:
  type: object
  description: Names every key that private values may be sealed with. The last seals new ones.
  required: [encryptionKeyIds]
  properties:
    encryptionKeyIds: {type: array, items: {type: string}}
    retiredKeyIds: {type: array, items: {type: string}}

WebhookMessage:
  type: object
  description: The body of a post to a webhook.
  required: [type, timestamp, data]
  properties:
    type: {type: string, example: link.blocked}
    timestamp: {type: string, format: date-time, description: "When the event happened, and not when it was sent."}
    data: {$ref: "#/components/schemas/WebhookPayload"}

WebhookPayload:
  type: object
  description: >-
    A message's data. Go by its type, and not by which schema fits: link.expiry_changed has a LinkExpiryChangedPayload, and so on.
    Later releases add types and fields, so answer 2xx to those that you do not know.
  anyOf:
    - {$ref: "#/components/schemas/LinkCreatedPayload"}
    - {$ref: "#/components/schemas/LinkRetargetedPayload"}
    - {$ref: "#/components/schemas/LinkExpiryChangedPayload"}
    - {$ref: "#/components/schemas/LinkStartChangedPayload"}
    - {$ref: "#/components/schemas/LinkVisitLimitChangedPayload"}
    - {$ref: "#/components/schemas/LinkExhaustedPayload"}
    - {$ref: "#/components/schemas/LinkPasswordChangedPayload"}
    - {$ref: "#/components/schemas/LinkFallbackChangedPayload"}
    - {$ref: "#/components/schemas/LinkTargetsChangedPayload"}
    - {$ref: "#/components/schemas/LinkForwardingChangedPayload"}
    - {$ref: "#/components/schemas/LinkExternalIdChangedPayload"}
    - {$ref: "#/components/schemas/LinkDescribedPayload"}
    - {$ref: "#/components/schemas/LinkDisabledPayload"}
    - {$ref: "#/components/schemas/LinkEnabledPayload"}
    - {$ref: "#/components/schemas/LinkExpiredPayload"}
    - {$ref: "#/components/schemas/LinkBlockedPayload"}
    - {$ref: "#/components/schemas/LinkUnblockedPayload"}
    - {$ref: "#/components/schemas/LinkDeletedPayload"}
    - {$ref: "#/components/schemas/LinkRestoredPayload"}
    - {$ref: "#/components/schemas/LinkPurgedPayload"}
    - {$ref: "#/components/schemas/LinkHeldPayload"}
    - {$ref: "#/components/schemas/LinkReleasedPayload"}
    - {$ref: "#/components/schemas/LinkErasedPayload"}
    - {$ref: "#/components/schemas/LinkTransferredPayload"}
    - {$ref: "#/components/schemas/LinkOwnershipRecoveredPayload"}
    - {$ref: "#/components/schemas/AppealFiledPayload"}
    - {$ref: "#/components/schemas/AppealDecidedPayload"}
    - {$ref: "#/components/schemas/ReportFiledPayload"}
    - {$ref: "#/components/schemas/ReportDecidedPayload"}
    - {$ref: "#/components/schemas/ReportContactErasedPayload"}
    - {$ref: "#/components/schemas/ReportErasedPayload"}
    - {$ref: "#/components/schemas/LinkTransferredAwayPayload"}
    - {$ref: "#/components/schemas/WebhookTestPayload"}
    - {$ref: "#/components/schemas/UnknownData"}

EventSource:
  type: object
  description: Which event a webhook is told of.
  required: [id, stream, revision, actor]
  properties:
    id: {type: string, format: uuid, description: "The event's ID, which is also the header webhook-id."}
    stream: {type: string, example: link-menu}
    revision: {type: integer, minimum: 0, description: The event's place in its stream.}
    actor: {$ref: "#/components/schemas/Actor"}

LinkEventSource:
  description: Which event of which link a webhook is told of.
  allOf:
    - {$ref: "#/components/schemas/EventSource"}
    - {type: object, required: [code], properties: {code: {type: string}}}

LinkCreatedPayload:
  description: The data of link.created.
  allOf: [{$ref: "#/components/schemas/EventSource"}, {$ref: "#/components/schemas/LinkCreatedData"}]
LinkRetargetedPayload:
  description: The data of link.retargeted.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkRetargetedData"}]
LinkExpiryChangedPayload:
  description: The data of link.expiry_changed.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkExpiryChangedData"}]
LinkStartChangedPayload:
  description: The data of link.start_changed.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkStartChangedData"}]
LinkVisitLimitChangedPayload:
  description: The data of link.visit_limit_changed.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkVisitLimitChangedData"}]
LinkExhaustedPayload:
  description: The data of link.exhausted.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkExhaustedData"}]
LinkPasswordChangedPayload:
  description: The data of link.password_changed.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkPasswordChangedData"}]
LinkFallbackChangedPayload:
  description: The data of link.fallback_changed.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkFallbackChangedData"}]
LinkTargetsChangedPayload:
  description: The data of link.targets_changed.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkTargetsChangedData"}]
LinkForwardingChangedPayload:
  description: The data of link.forwarding_changed.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkForwardingChangedData"}]
LinkExternalIdChangedPayload:
  description: The data of link.external_id_changed.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkExternalIdChangedData"}]
LinkDescribedPayload:
  description: The data of link.described.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkDescribedData"}]
LinkDisabledPayload:
  description: The data of link.disabled.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkDisabledData"}]
LinkEnabledPayload:
  description: The data of link.enabled.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkEnabledData"}]
LinkExpiredPayload:
  description: The data of link.expired.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkExpiredData"}]
LinkBlockedPayload:
  description: The data of link.blocked.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkBlockedData"}]
LinkUnblockedPayload:
  description: The data of link.unblocked.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkUnblockedData"}]
LinkDeletedPayload:
  description: The data of link.deleted.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkDeletedData"}]
LinkRestoredPayload:
  description: The data of link.restored.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkRestoredData"}]
LinkPurgedPayload:
  description: The data of link.purged.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkPurgedData"}]
LinkHeldPayload:
  description: The data of link.held.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkHeldData"}]
LinkReleasedPayload:
  description: The data of link.released.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkReleasedData"}]
LinkErasedPayload:
  description: The data of link.erased.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkErasedData"}]
LinkTransferredPayload:
  description: The data of link.transferred. The old owner gets a LinkTransferredAwayPayload instead.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkTransferredData"}]
LinkOwnershipRecoveredPayload:
  description: The data of link.ownership_recovered.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/LinkOwnershipRecoveredData"}]
AppealFiledPayload:
  description: The data of appeal.filed.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/AppealFiledData"}]
AppealDecidedPayload:
  description: The data of appeal.decided.
  allOf: [{$ref: "#/components/schemas/LinkEventSource"}, {$ref: "#/components/schemas/AppealDecidedData"}]
ReportFiledPayload:
  description: The data of report.filed.
  allOf: [{$ref: "#/components/schemas/EventSource"}, {$ref: "#/components/schemas/ReportFiledData"}]
ReportDecidedPayload:
  description: The data of report.decided.
  allOf: [{$ref: "#/components/schemas/EventSource"}, {$ref: "#/components/schemas/ReportDecidedData"}]
ReportContactErasedPayload:
  description: The data of report.contact_erased.
  allOf: [{$ref: "#/components/schemas/EventSource"}, {$ref: "#/components/schemas/ReportContactErasedData"}]
ReportErasedPayload:
  description: The data of report.erased.
  allOf: [{$ref: "#/components/schemas/EventSource"}, {$ref: "#/components/schemas/ReportErasedData"}]

LinkTransferredAwayPayload:
  type: object
  description: "The data of link.transferred for the old owner, who hears nothing more of the link. It has no actor, from or to."
  required: [id, stream, revision, code]
  properties:
    id: {type: string, format: uuid}
    stream: {type: string}
    revision: {type: integer, minimum: 0}
    code: {type: string}

WebhookTestPayload:
  type: object
  description: The data of webhook.test.
  required: [id, webhookId]
  properties:
    id: {type: string, description: The same as the header webhook-id.}
    webhookId: {type: string}
