# openapi_events.yaml continues the schemas with which this file ends. /api/openapi.json serves the whole.
openapi: 3.0.3
info:
  title: Linkledger
  version: "1"
  description: >-
    A link shortener whose every change is an event. Unknown fields and query parameters are refused.
    In a request that creates something, a field that is an empty string is unset, whatever its type,
    unless the request would do more without it, as with dryRun.
    A command that would change nothing succeeds and records nothing. But an unblock, a suspension, a reinstatement, a hold, an undo or a rule
    whose reason would be lost in that way is 409 (nothing-to-do), which says who was first.
    A body may have 128 KiB, and a bulk body 16 MiB, with up to 400,000 JSON names, values and brackets of up to 2 MiB each (413).
    One account may have under way, in each process, 32 requests, 16 takedowns, 4 lists, and one bulk request, erasure of a link, evidence file or page of over 100 items;
    with no key, one address may have 16. More wait briefly for a turn, and then get 503 overloaded.
    Unless the operator sets otherwise, an account may create 3,000 links and make 3,000 changes a minute, and change one link 600 times an hour (429),
    and may have 100,000 links and 10,000 aliases (403). An address may send 30 bad keys a minute and 30 reports an hour, and a link may get 60 reports an hour (429).
    A key with scopes can do only what both they and its account's roles allow (403, scope-missing).
    Each error's x-problems lists the types of problem that it can have, without their prefix urn:linkledger:problem:.
    Later releases add fields, types of event and types of problem.
  license: {name: MIT}
security: [{key: []}]
tags: [{name: Links}, {name: Domains}, {name: Statistics}, {name: Takedowns}, {name: Erasure}, {name: Audit}, {name: Accounts}, {name: Teams}, {name: Webhooks}]

# Parts that YAML's << merges into the responses below. A route's own entry for a status replaces the merged one.
x-shared:
  statuses:
    - &unreadable
      description: The request cannot be read.
      content: &problem {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    - &forbidden {description: The caller may not do this., content: *problem}
    - &missing {description: "There is no such thing, as far as the caller may know.", content: *problem}
    - &conflict {description: The present state does not allow it., content: *problem}
    - &invalid {description: A value breaks a rule., content: *problem}
    - &unavailable
      description: The request got no turn, and changed nothing (overloaded). Or a store did not answer, and a change may or may not have been recorded.
      headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
      content: *problem
  errors:
    - &anyRouteErrors
      "400": {$ref: "#/components/responses/BadQuery"}
      "500": {$ref: "#/components/responses/Failed"}
      "503": {$ref: "#/components/responses/Unavailable"}
    - &readErrors
      <<: *anyRouteErrors
      "401": {$ref: "#/components/responses/Unauthenticated"}
      "403": {$ref: "#/components/responses/Forbidden"}
      "429": {$ref: "#/components/responses/Limited"}
    - &queryErrors
      <<: *readErrors
      "422": {$ref: "#/components/responses/InvalidValue"}
    - &changeErrors
      <<: *queryErrors
      "400": {$ref: "#/components/responses/BadRequest"}
      "413": {$ref: "#/components/responses/TooLarge"}
    - &postErrors
      <<: *changeErrors
      "422": {$ref: "#/components/responses/InvalidPost"}
    - &changeOfOwnLinkErrors
      <<: *changeErrors
      "403": {$ref: "#/components/responses/ForbiddenOnLink"}
      "404": {$ref: "#/components/responses/NoLink"}
      "409": {$ref: "#/components/responses/LinkPurged"}
      "412": {$ref: "#/components/responses/Outdated"}
    - &postToOwnLinkErrors
      <<: *changeOfOwnLinkErrors
      "422": {$ref: "#/components/responses/InvalidPost"}
    - &postToWebhookErrors
      <<: *postErrors
      "403": {$ref: "#/components/responses/ForbiddenInTeam"}
      "404": {$ref: "#/components/responses/NoWebhook"}

paths:
  /api/v1/links:
    post:
      operationId: createLink
      tags: [Links]
      summary: Shorten a URL
      description: >-
        Role: owner. Where the operator allows anonymous links, a request with no key needs a solved challenge,
        can have only url, expiresAt, title, tags and reason, and is answered with a manageKey.
      security: [{key: []}, {}]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - {$ref: "#/components/schemas/NewLink"}
                - {type: object, properties: {challenge: {type: string, description: "Only with no key: the solution of GET /challenge, good once."}}}
      responses:
        <<: *changeErrors
        "201": {$ref: "#/components/responses/LinkAnswer"}
        "200": {$ref: "#/components/responses/LinkAnswer"}
        "403":
          <<: *forbidden
          x-problems:
            [role-missing, scope-missing, account-suspended, manage-key, team-role-missing, quota-reached, short-domain-closed]
        "404": {$ref: "#/components/responses/NoLink"}
        "409": {<<: *conflict, x-problems: [alias-taken, codes-exhausted]}
        "422":
          <<: *invalid
          x-problems:
            [invalid-value, required, too-long, idempotency-key-reused, alias-invalid, alias-reserved, expiry-past,
             short-domain-unknown, challenge-invalid, challenge-used, url-scheme-missing, url-scheme-doubled,
             url-scheme-unsupported, url-host-missing, url-host-invalid, url-credentials, url-control-character, url-damaged,
             url-too-long, url-own-address, url-private-address, url-shortener, url-listed]
        "503": {$ref: "#/components/responses/UnavailableOrNoFeed"}
    get:
      operationId: listLinks
      tags: [Links]
      summary: List links
      description: Owners see their own, or with owner a team's; reviewers and auditors see all.
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
        - {name: tag, in: query, description: An exact tag., schema: {type: string, maxLength: 256}}
        - {name: q, in: query, description: "A short URL, or words that must all be in the path, destinations, title or tags, whatever their case and accents. A server that encrypts searches no titles, and only the hosts of destinations.", schema: {type: string, maxLength: 256}}
        - {$ref: "#/components/parameters/Owner"}
        - {$ref: "#/components/parameters/Domain"}
        - {name: shortDomain, in: query, description: The name or a host of a short domain., schema: {type: string}}
        - {name: externalId, in: query, description: "An exact external ID, among the links of owner or else your own, whatever your roles. It must not be empty.", schema: {type: string, minLength: 1, maxLength: 255}}
        - {name: sort, in: query, description: "clicks puts the most clicked first. It needs the right to the statistics of every link that could match (403), and the click store (503), and takes up to 100,000 matches (422, too-many-to-sort).", schema: {type: string, enum: [newest, clicks], default: newest}}
        - {name: everLedTo, in: query, description: "Role: auditor. A URL, or a domain with its subdomains, that the links have or once had. Purged links are found too.", schema: {type: string, maxLength: 8192}}
        - {name: everOwnedBy, in: query, description: "An account or a team that has, once had or made the links, as a sweep of it finds them.", schema: {type: string}}
        - {name: at, in: query, description: "Role: auditor. An RFC 3339 time. Gives the links of owner as they were then, with no clicks, and takes no other filter. A page may be short and still have a nextCursor.", schema: {type: string}}
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        <<: *readErrors
        "200":
          description: A page of links.
          headers: {Linkledger-Stale: {$ref: "#/components/headers/Stale"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/LinkList"}}}
        "404": {$ref: "#/components/responses/NoClicks"}
        "422": {<<: *invalid, x-problems: [invalid-value, required, too-long, too-many-to-sort, short-domain-unknown, link-not-ours]}
        "503": {$ref: "#/components/responses/UnavailableOrNoClicks"}

  /api/v1/tags:
    get:
      operationId: listTags
      tags: [Links]
      summary: List tags, with how many links have each
      description: "Owners see those of their own links, or with owner a team's; reviewers and auditors see all. They are in the order of their bytes."
      parameters: [{$ref: "#/components/parameters/Owner"}, {$ref: "#/components/parameters/Limit"}, {$ref: "#/components/parameters/Cursor"}]
      responses:
        <<: *queryErrors
        "200":
          description: A page of tags.
          headers: {Linkledger-Stale: {$ref: "#/components/headers/Stale"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/TagList"}}}

  /api/v1/changes:
    get:
      operationId: listChanges
      tags: [Links]
      summary: Follow the events of your links
      description: >-
        Owners get those of their own links and their teams', and reviewers and auditors those of all, in the order of the log.
        For an exact copy, keep each item's link under its code, and drop the code when link is null.
        A cursor never expires, and outlasts a restore into any store. If the copy cannot be brought up to date from it, the answer is
        409 (cursor-lost): drop the copy, and start again.
      parameters:
        - {name: after, in: query, description: "The cursor of the answer before. Leave it out to begin with the first event, or send now for a cursor and no events.", schema: {type: string}}
        - {$ref: "#/components/parameters/Owner"}
        - {name: limit, in: query, description: "A page may be shorter, even empty, and still have more behind it.", schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        <<: *queryErrors
        "200":
          description: A page of changes.
          headers: {Linkledger-Stale: {$ref: "#/components/headers/Stale"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/ChangeList"}}}
        "409": {<<: *conflict, x-problems: [cursor-lost]}

  /api/v1/challenge:
    get:
      operationId: getChallenge
      tags: [Links]
      summary: Get a proof of work to do for an anonymous link
      description: >-
        No key. It is 404 unless the operator allows anonymous links. Find the number, up to maxNumber, for which the hash of salt followed by that number is challenge.
        The solution is the Base64 of a JSON object with algorithm, challenge, number, salt and signature, as ALTCHA's clients make it. It lasts 30 minutes.
      security: []
      responses:
        <<: *anyRouteErrors
        "200":
          description: A new challenge.
          content:
            application/json:
              schema:
                type: object
                required: [algorithm, challenge, maxNumber, salt, signature]
                properties:
                  algorithm: {type: string, enum: [SHA-256]}
                  challenge: {type: string, description: "A hash, in hexadecimal."}
                  maxNumber: {type: integer}
                  salt: {type: string}
                  signature: {type: string}
        "404": {<<: *missing, x-problems: [anonymous-off]}

  /api/v1/bulk/links:
    post:
      operationId: createLinks
      tags: [Links]
      summary: Shorten up to 1,000 URLs
      description: "Role: owner. Each item succeeds or fails on its own. An item with no idempotencyKey uses the header, a colon and its index."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [links]
              properties:
                links: {type: array, minItems: 1, maxItems: 1000, items: {$ref: "#/components/schemas/BulkLink"}}
      responses:
        <<: *postErrors
        "200":
          description: One result for each item, in order. An item can have any of the request's problems, or one of these.
          content: {application/json: {schema: {$ref: "#/components/schemas/BulkResults"}}}
          x-problems:
            [link-not-found, team-role-missing, quota-reached, short-domain-closed, alias-taken, codes-exhausted, alias-invalid,
             alias-reserved, expiry-past, short-domain-unknown, feed-not-loaded, url-scheme-missing, url-scheme-doubled,
             url-scheme-unsupported, url-host-missing, url-host-invalid, url-credentials, url-control-character, url-damaged,
             url-too-long, url-own-address, url-private-address, url-shortener, url-listed]
    patch:
      operationId: editLinks
      tags: [Links]
      summary: Change the tags or the expiry of up to 1,000 links, or switch them off or on
      description: "Role: owner. Each link is changed whole or not at all, and succeeds or fails on its own. An absent field is left alone."
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [codes]
              properties:
                codes: {type: array, minItems: 1, maxItems: 1000, items: {type: string}}
                addTags: {type: array, maxItems: 32, items: {type: string, maxLength: 64}}
                removeTags: {type: array, maxItems: 32, items: {type: string, maxLength: 64}}
                expiresAt: {type: string, format: date-time, nullable: true, x-omitempty: true, description: Null clears it.}
                disabled: {type: boolean}
                reason: {$ref: "#/components/schemas/Reason"}
            example: {codes: [menu], addTags: [summer]}
      responses:
        <<: *changeErrors
        "200":
          description: One result for each code, in order. An item can have any of the request's problems, or one of these.
          content: {application/json: {schema: {$ref: "#/components/schemas/BulkResults"}}}
          x-problems:
            [link-not-found, team-role-missing, not-owner, link-purged, link-blocked, link-deleted, feed-not-loaded,
             url-private-address, url-shortener, url-listed]
        "422": {<<: *invalid, x-problems: [invalid-value, required, too-long, expiry-past]}

  /api/v1/bulk/imports:
    post:
      operationId: importLinks
      tags: [Links]
      summary: Import up to 1,000 links from elsewhere
      description: >-
        Role: owner. Each link keeps its code, times and state, and succeeds or fails on its own. No existing link is changed,
        and repeating a request creates nothing more.
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [links]
              properties:
                links: {type: array, minItems: 1, maxItems: 1000, items: {$ref: "#/components/schemas/ImportedLink"}}
                owner: {type: string, description: "The ID of a team of yours that gets the links. An admin can name anyone."}
                dryRun: {type: boolean, description: "Judges each link as if it were the only one, and changes nothing. `GET /quota` says how many would fit."}
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        <<: *postErrors
        "200":
          description: One result for each link, in order. An item can have any of the request's problems, or one of these.
          content:
            application/json:
              schema:
                type: object
                required: [results]
                properties:
                  results: {type: array, items: {$ref: "#/components/schemas/ImportResult"}}
          x-problems:
            [quota-reached, short-domain-closed, code-taken, code-invalid, code-reserved, code-needs-admin, alias-invalid,
             alias-reserved, short-domain-unknown, link-not-ours, feed-not-loaded, url-scheme-missing, url-scheme-doubled,
             url-scheme-unsupported, url-host-missing, url-host-invalid, url-credentials, url-control-character, url-damaged,
             url-too-long, url-own-address, url-private-address, url-shortener, url-listed]
        "403": {$ref: "#/components/responses/ForbiddenInTeam"}

  /api/v1/quota:
    get:
      operationId: getQuota
      tags: [Links]
      summary: See how many more links the account may have
      description: "Role: owner. What is not limited is left out."
      responses:
        <<: *readErrors
        "200":
          description: The totals of the key's account.
          content:
            application/json:
              schema:
                type: object
                required: [tier]
                properties:
                  tier: {type: string}
                  links: {$ref: "#/components/schemas/Portion"}
                  aliases: {$ref: "#/components/schemas/Portion"}

  /api/v1/resolve:
    get:
      operationId: resolveShortUrl
      tags: [Links]
      summary: Turn a short URL into a code
      description: >-
        Any key. Reads the URL as a visit would, and does not say whether the link exists.
        Another site's URL is 422 (link-not-ours).
      parameters:
        - {name: link, in: query, required: true, description: "A short URL, or a code.", schema: {type: string, maxLength: 8192}}
      responses:
        <<: *readErrors
        "200":
          description: The code that a visit would reach.
          content:
            application/json:
              schema:
                type: object
                required: [code]
                properties:
                  code: {type: string}
        "422": {<<: *invalid, x-problems: [invalid-value, required, too-long, link-not-ours]}

  /api/v1/links/{code}:
    parameters: [{$ref: "#/components/parameters/Code"}]
    get:
      operationId: getLink
      tags: [Links]
      summary: Read a link, now or as it was
      description: "Roles: its owner, reviewer, auditor. With any parameter, the answer's visit says what that visitor gets, or would have got."
      parameters:
        - {name: at, in: query, description: Replays the link up to this time., schema: {type: string, format: date-time}}
        - {name: os, in: query, schema: {$ref: "#/components/schemas/OS"}}
        - {name: device, in: query, schema: {$ref: "#/components/schemas/Device"}}
        - {name: country, in: query, schema: {$ref: "#/components/schemas/Country"}}
        - {name: language, in: query, schema: {$ref: "#/components/schemas/Language"}}
      responses:
        <<: *queryErrors
        "200": {$ref: "#/components/responses/LinkAnswer"}
        "404": {<<: *missing, x-problems: [link-not-found, link-not-yet-created]}
    patch:
      operationId: editLink
      tags: [Links]
      summary: Change where a link leads, what it does, or its title or tags
      description: "Role: its owner. An absent field is left alone, and null clears it. A blocked or deleted link answers 409."
      parameters: &ifMatch [{$ref: "#/components/parameters/IfMatch"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                url: {$ref: "#/components/schemas/Destination"}
                expiresAt: {type: string, format: date-time, nullable: true, x-omitempty: true}
                title: {type: string, maxLength: 512, nullable: true, x-omitempty: true}
                tags: {type: array, maxItems: 32, items: {type: string, maxLength: 64}, nullable: true, x-omitempty: true}
                startsAt: {type: string, format: date-time, nullable: true, x-omitempty: true}
                maxVisits: {type: integer, minimum: 1, maximum: 1000000, nullable: true, x-omitempty: true, description: Visits that were taken under an earlier limit count against it.}
                password: {type: string, minLength: 1, maxLength: 72, nullable: true, x-omitempty: true, writeOnly: true}
                fallbackUrl: {type: string, maxLength: 8192, nullable: true, x-omitempty: true}
                targets: {type: array, maxItems: 20, items: {$ref: "#/components/schemas/Target"}, nullable: true, x-omitempty: true, description: Replaces them all.}
                forwardQuery: {type: boolean, nullable: true, x-omitempty: true}
                externalId: {type: string, maxLength: 255, nullable: true, x-omitempty: true}
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        <<: *changeOfOwnLinkErrors
        "200": {$ref: "#/components/responses/LinkAnswer"}
        "409": {<<: *conflict, x-problems: [link-purged, link-blocked, link-deleted, link-permanent]}
        "422":
          <<: *invalid
          x-problems:
            [invalid-value, required, too-long, expiry-past, url-scheme-missing, url-scheme-doubled, url-scheme-unsupported,
             url-host-missing, url-host-invalid, url-credentials, url-control-character, url-damaged, url-too-long,
             url-own-address, url-private-address, url-shortener, url-listed]
        "503": {$ref: "#/components/responses/UnavailableOrNoFeed"}
    delete:
      operationId: deleteLink
      tags: [Links]
      summary: Delete a link
      description: "Role: its owner. It can be restored until it is purged. The reason may also be sent as a JSON body."
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/ReasonInQuery"}]
      responses:
        <<: *changeOfOwnLinkErrors
        "200": {$ref: "#/components/responses/LinkAnswer"}

  /api/v1/links/{code}/qr:
    parameters: [{$ref: "#/components/parameters/Code"}]
    get:
      operationId: getQrCode
      tags: [Links]
      summary: Draw a link's short URL as a QR code
      description: "Roles: its owner, reviewer, auditor."
      parameters:
        - {name: format, in: query, schema: {type: string, enum: [png, svg], default: png}}
        - {name: size, in: query, description: "Its width and height in pixels, with the white border. Without it, a PNG is large enough for print, and an SVG fills whatever holds it.", schema: {type: integer, minimum: 64, maximum: 2048}}
      responses:
        <<: *queryErrors
        "200":
          description: The image.
          content:
            image/png: {schema: {type: string, format: binary}}
            image/svg+xml: {schema: {type: string, format: binary}}
        "404": {$ref: "#/components/responses/NoLink"}

  /api/v1/links/{code}/history:
    parameters: [{$ref: "#/components/parameters/Code"}]
    get:
      operationId: getHistory
      tags: [Links]
      summary: List a link's events, oldest first
      description: "Roles: its owner, reviewer, auditor. Owners never see notes. After a purge only auditors see destinations and titles, and after an erasure nobody does."
      parameters: &paging [{$ref: "#/components/parameters/Limit"}, {$ref: "#/components/parameters/Cursor"}]
      responses:
        <<: *queryErrors
        "200":
          description: A page of events.
          content: {application/json: {schema: {$ref: "#/components/schemas/EventList"}}}
        "404": {$ref: "#/components/responses/NoLink"}

  /api/v1/short-domains:
    post:
      operationId: addShortDomain
      tags: [Domains]
      summary: Register a short domain
      description: >-
        Role: admin. From then on its hosts reach only its own links, and a host is never removed or moved.
        So a host that already serves the default domain's links belongs among the hosts of default.
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - {type: object, required: [name], properties: {name: {type: string, pattern: "^[a-z0-9-]{1,32}$", description: It is permanent, example: bolt}}}
                - {$ref: "#/components/schemas/ShortDomainSettings"}
            example: {name: bolt, hosts: [bolt.example]}
      responses:
        <<: *changeErrors
        "201":
          description: The short domain.
          content: {application/json: {schema: {$ref: "#/components/schemas/ShortDomain"}}}
        "409": {<<: *conflict, x-problems: [short-domain-taken, host-taken]}
        "422": {$ref: "#/components/responses/InvalidPostWithURL"}
    get:
      operationId: listShortDomains
      tags: [Domains]
      summary: List short domains, default first
      description: Any account may.
      parameters: [{$ref: "#/components/parameters/Limit"}, {$ref: "#/components/parameters/Cursor"}]
      responses:
        <<: *queryErrors
        "200":
          description: A page of short domains.
          content: {application/json: {schema: {$ref: "#/components/schemas/ShortDomainList"}}}

  /api/v1/short-domains/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getShortDomain
      tags: [Domains]
      summary: Read a short domain
      description: Any account may.
      responses:
        <<: *readErrors
        "200": &shortDomainAnswer
          description: The short domain.
          content: {application/json: {schema: {$ref: "#/components/schemas/ShortDomain"}}}
        "404": {$ref: "#/components/responses/NoShortDomain"}
    patch:
      operationId: editShortDomain
      tags: [Domains]
      summary: Change a short domain
      description: "Role: admin. An absent field is left alone, and null clears it."
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ShortDomainSettings"}}}
      responses:
        <<: *changeErrors
        "200": *shortDomainAnswer
        "404": {$ref: "#/components/responses/NoShortDomain"}
        "409": {<<: *conflict, x-problems: [host-taken]}
        "422":
          <<: *invalid
          x-problems:
            [invalid-value, required, too-long, url-scheme-missing, url-scheme-doubled, url-scheme-unsupported, url-host-missing,
             url-host-invalid, url-credentials, url-control-character, url-damaged, url-too-long, url-own-address,
             url-private-address]

  /api/v1/links/{code}/stats:
    parameters: [{$ref: "#/components/parameters/Code"}]
    get:
      operationId: getLinkStats
      tags: [Statistics]
      summary: Count a link's clicks
      description: "Roles: its owner, analyst, auditor."
      parameters:
        - {$ref: "#/components/parameters/From"}
        - {$ref: "#/components/parameters/To"}
        - {$ref: "#/components/parameters/Zone"}
        - {$ref: "#/components/parameters/Interval"}
        - {$ref: "#/components/parameters/ClickTag"}
        - {$ref: "#/components/parameters/ClickCampaign"}
        - {$ref: "#/components/parameters/ClickShortDomain"}
        - {$ref: "#/components/parameters/ClickReferrer"}
        - {$ref: "#/components/parameters/ClickCountry"}
        - {$ref: "#/components/parameters/ClickCity"}
        - {$ref: "#/components/parameters/ClickDevice"}
        - {$ref: "#/components/parameters/ClickBrowser"}
        - {$ref: "#/components/parameters/ClickOS"}
        - {$ref: "#/components/parameters/ClickTarget"}
      responses:
        <<: *readErrors
        "200": &statsAnswer
          description: The counts. They are stale while clicks are waiting to be stored, or are in a store that is no longer used.
          headers: {Linkledger-Stale: {$ref: "#/components/headers/Stale"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Stats"}}}
        "404": {$ref: "#/components/responses/NoLinkOrClicks"}
        "422": {$ref: "#/components/responses/InvalidFilter"}
        "503": {$ref: "#/components/responses/UnavailableOrNoClicks"}

  /api/v1/stats:
    get:
      operationId: getAccountStats
      tags: [Statistics]
      summary: Count an account's clicks, with its top links
      description: Owners get their own; analysts and auditors get everyone's, or one account's.
      parameters:
        - {$ref: "#/components/parameters/Owner"}
        - {$ref: "#/components/parameters/From"}
        - {$ref: "#/components/parameters/To"}
        - {$ref: "#/components/parameters/Zone"}
        - {$ref: "#/components/parameters/Interval"}
        - {$ref: "#/components/parameters/ClickTag"}
        - {$ref: "#/components/parameters/ClickCampaign"}
        - {$ref: "#/components/parameters/ClickShortDomain"}
        - {$ref: "#/components/parameters/ClickReferrer"}
        - {$ref: "#/components/parameters/ClickCountry"}
        - {$ref: "#/components/parameters/ClickCity"}
        - {$ref: "#/components/parameters/ClickDevice"}
        - {$ref: "#/components/parameters/ClickBrowser"}
        - {$ref: "#/components/parameters/ClickOS"}
        - {$ref: "#/components/parameters/ClickTarget"}
      responses:
        <<: *readErrors
        "200": *statsAnswer
        "404": {$ref: "#/components/responses/NoClicks"}
        "422": {$ref: "#/components/responses/InvalidFilter"}
        "503": {$ref: "#/components/responses/UnavailableOrNoClicks"}

  /api/v1/clicks:
    get:
      operationId: getClicks
      tags: [Statistics]
      summary: Download single clicks
      description: >-
        Roles: as for the statistics of the same link or owner. Bots' clicks are included, and refused visits are not.
        If the download fails or takes over 45 seconds, the connection is broken off, so a part never passes for the whole.
      parameters:
        - {name: link, in: query, description: "A code or a short URL. Without it, every link that the statistics of the owner cover.", schema: {type: string}}
        - {$ref: "#/components/parameters/Owner"}
        - {$ref: "#/components/parameters/From"}
        - {$ref: "#/components/parameters/To"}
        - {$ref: "#/components/parameters/Zone"}
        - {$ref: "#/components/parameters/ClickTag"}
        - {$ref: "#/components/parameters/ClickCampaign"}
        - {$ref: "#/components/parameters/ClickShortDomain"}
        - {$ref: "#/components/parameters/ClickReferrer"}
        - {$ref: "#/components/parameters/ClickCountry"}
        - {$ref: "#/components/parameters/ClickCity"}
        - {$ref: "#/components/parameters/ClickDevice"}
        - {$ref: "#/components/parameters/ClickBrowser"}
        - {$ref: "#/components/parameters/ClickOS"}
        - {$ref: "#/components/parameters/ClickTarget"}
      responses:
        <<: *readErrors
        "200":
          description: A header, and a row for each click.
          headers:
            Linkledger-Stale: {$ref: "#/components/headers/Stale"}
            Linkledger-Clicks-Since: {description: "If there is one, only daily totals remain of the clicks before this time.", schema: {type: string, format: date-time}}
          content:
            text/csv: {schema: {type: string, description: "event_id, code, time, owner, revision, referrer_host, country, device, browser, os, bot, short_domain, target, city, visitor."}}
        "404": {$ref: "#/components/responses/NoLinkOrClicks"}
        "422": {<<: *invalid, x-problems: [invalid-value, required, too-long, short-domain-unknown, link-not-ours]}
        "503": {$ref: "#/components/responses/UnavailableOrNoClicks"}

  /api/v1/links/{code}/disable:
    parameters: [{$ref: "#/components/parameters/Code"}]
    post:
      <<: &simpleChange
        tags: [Links]
        description: "Role: its owner."
        parameters: &keyedChange [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/IdempotencyKey"}]
        requestBody:
          content: {application/json: {schema: {type: object, properties: {reason: {$ref: "#/components/schemas/Reason"}}}}}
      operationId: disableLink
      summary: Switch a link off
      responses:
        <<: *postToOwnLinkErrors
        "200": {$ref: "#/components/responses/LinkAnswer"}
  /api/v1/links/{code}/enable:
    parameters: [{$ref: "#/components/parameters/Code"}]
    post:
      <<: *simpleChange
      operationId: enableLink
      summary: Switch a link on again
      responses:
        <<: *changeOfOwnLinkErrors
        "200": {$ref: "#/components/responses/LinkAnswer"}
        "422":
          <<: *invalid
          x-problems:
            [invalid-value, required, too-long, idempotency-key-reused, url-private-address, url-shortener, url-listed]
        "503": {$ref: "#/components/responses/UnavailableOrNoFeed"}
  /api/v1/links/{code}/restore:
    parameters: [{$ref: "#/components/parameters/Code"}]
    post:
      <<: *simpleChange
      operationId: restoreLink
      summary: Bring back a deleted link
      responses:
        <<: *postToOwnLinkErrors
        "200": {$ref: "#/components/responses/LinkAnswer"}
  /api/v1/links/{code}/purge:
    parameters: [{$ref: "#/components/parameters/Code"}]
    post:
      <<: *simpleChange
      operationId: purgeLink
      summary: "End a link for good; a blocked one needs an admin, and one under review is only deleted"
      responses:
        <<: *postToOwnLinkErrors
        "200": {$ref: "#/components/responses/LinkAnswer"}
        "409": {<<: *conflict, x-problems: [link-purged, link-blocked, link-held, appeal-open]}

  /api/v1/links/{code}/transfer:
    parameters: [{$ref: "#/components/parameters/Code"}]
    post:
      operationId: transferLink
      tags: [Links]
      summary: Give a link to another owner
      description: "Role: its owner, or a manager of its team, to a team in which they are at least an editor. An admin can give any link, even a blocked one, to anyone."
      parameters: *keyedChange
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Transfer"}}}
      responses:
        <<: *postToOwnLinkErrors
        "200": {$ref: "#/components/responses/LinkAnswer"}
        "409": {<<: *conflict, x-problems: [link-purged, link-blocked, too-many-owners]}

  /api/v1/links/{code}/block:
    parameters: [{$ref: "#/components/parameters/Code"}]
    post:
      operationId: blockLink
      tags: [Takedowns]
      summary: Block a link
      description: "Role: reviewer. Blocks stack, but repeating one of your own word for word adds nothing. The link's open reports end as blocked."
      parameters: *keyedChange
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                reason: {type: string, maxLength: 1000, description: Shown to every visitor.}
                note: {type: string, maxLength: 4000, description: Never shown to the owner or to visitors.}
                ground: {$ref: "#/components/schemas/Ground"}
                revision: {$ref: "#/components/schemas/SeenRevision"}
      responses:
        <<: *postErrors
        "200": {$ref: "#/components/responses/LinkAnswer"}
        "404": {$ref: "#/components/responses/NoLink"}
        "409": {<<: *conflict, x-problems: [link-purged, destination-changed]}
        "412": {$ref: "#/components/responses/Outdated"}

  /api/v1/links/{code}/unblock:
    parameters: [{$ref: "#/components/parameters/Code"}]
    post:
      operationId: unblockLink
      tags: [Takedowns]
      summary: Lift one block, or all
      description: >-
        Role: reviewer. Only an admin may unblock their own link.
        A link with several blocks needs blockId or all, or else the answer is 409 (block-ambiguous).
      parameters: *keyedChange
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                reason: {$ref: "#/components/schemas/Reason"}
                blockId: {type: string, description: "The block to lift."}
                all: {type: boolean, description: "Lift every block. It cannot be given with blockId."}
      responses:
        <<: *changeErrors
        "200": {$ref: "#/components/responses/LinkAnswer"}
        "403": {$ref: "#/components/responses/ForbiddenOnOwnLink"}
        "404": {$ref: "#/components/responses/NoLink"}
        "409": {<<: *conflict, x-problems: [link-purged, block-ambiguous, nothing-to-do]}
        "412": {$ref: "#/components/responses/Outdated"}
        "422": {<<: *invalid, x-problems: [invalid-value, required, too-long, idempotency-key-reused, block-not-found]}

  /api/v1/accounts:
    post:
      operationId: createAccount
      tags: [Accounts]
      summary: Open an account
      description: "Role: admin. The answer holds its first key, which is never shown again."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content: {application/json: {schema: {allOf: [{$ref: "#/components/schemas/Profile"}, {required: [name, roles]}]}}}
      responses:
        <<: *postErrors
        "201": {$ref: "#/components/responses/AccountAnswer"}
    get:
      operationId: listAccounts
      tags: [Accounts]
      summary: List accounts, oldest first
      description: "Role: auditor."
      parameters:
        - {name: q, in: query, description: "Part of a name, in any case.", schema: {type: string, maxLength: 256}}
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        <<: *queryErrors
        "200":
          description: A page of accounts.
          headers: {Linkledger-Stale: {$ref: "#/components/headers/Stale"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/AccountList"}}}

  /api/v1/accounts/{id}:
    parameters: [{$ref: "#/components/parameters/AccountID"}]
    get:
      operationId: getAccount
      tags: [Accounts]
      summary: Read an account
      description: Anyone may read their own; an auditor may read any.
      responses:
        <<: *readErrors
        "200": {$ref: "#/components/responses/AccountAnswer"}
        "404": {$ref: "#/components/responses/NoAccount"}
    patch:
      operationId: editAccount
      tags: [Accounts]
      summary: Change an account's name, roles, tier or e-mail address
      description: "Role: admin."
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Profile"}}}
      responses:
        <<: *changeErrors
        "200": {$ref: "#/components/responses/AccountAnswer"}
        "404": {$ref: "#/components/responses/NoAccount"}
        "409": {<<: *conflict, x-problems: [admin-role-required, last-admin]}

  /api/v1/accounts/{id}/keys:
    parameters: [{$ref: "#/components/parameters/AccountID"}]
    post:
      operationId: addKey
      tags: [Accounts]
      summary: Add a key
      description: "Anyone may add their own, and an admin anyone's. It cannot be wider or longer-lived than the key that asks. It is never shown again."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                label: {type: string, maxLength: 100}
                scopes: {$ref: "#/components/schemas/Scopes"}
                expiresAt: {$ref: "#/components/schemas/Time"}
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        <<: *changeErrors
        "201":
          description: The new key.
          content:
            application/json:
              schema:
                type: object
                required: [id]
                properties:
                  id: {type: string}
                  key: {type: string}
                  notice: {type: string, description: "In the answer to a repeat, which lacks the key: how to replace it."}
        "403": {$ref: "#/components/responses/ForbiddenToKey"}
        "404": {$ref: "#/components/responses/NoAccount"}
        "409": {<<: *conflict, x-problems: [account-deactivated, too-many-keys]}
        "422": {<<: *invalid, x-problems: [invalid-value, required, too-long, idempotency-key-reused, expiry-past]}

  /api/v1/accounts/{id}/keys/{keyId}:
    parameters:
      - {$ref: "#/components/parameters/AccountID"}
      - {name: keyId, in: path, required: true, schema: {type: string}}
    delete:
      operationId: revokeKey
      tags: [Accounts]
      summary: Revoke a key
      description: "Anyone may revoke their own, unless it is wider or longer-lived than the asking key. An admin may revoke anyone's."
      parameters: [{$ref: "#/components/parameters/ReasonInQuery"}]
      responses:
        <<: *changeErrors
        "200": {$ref: "#/components/responses/AccountAnswer"}
        "403": {$ref: "#/components/responses/ForbiddenToKey"}
        "404": {<<: *missing, x-problems: [account-not-found, key-not-found]}
        "409": {<<: *conflict, x-problems: [last-admin]}

  /api/v1/accounts/{id}/suspend:
    parameters: [{$ref: "#/components/parameters/AccountID"}]
    post:
      operationId: suspendAccount
      tags: [Takedowns]
      summary: "Suspend an account"
      description: "Role: reviewer; admin, if the account has any role but owner. It can then only read and appeal."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        <<: *postErrors
        "200": {description: The account., content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
        "404": {$ref: "#/components/responses/NoAccount"}
        "409": {<<: *conflict, x-problems: [admin-role-required, last-admin, nothing-to-do]}

  /api/v1/accounts/{id}/reinstate:
    parameters: [{$ref: "#/components/parameters/AccountID"}]
    post:
      operationId: reinstateAccount
      tags: [Takedowns]
      summary: "End a suspension"
      description: "Role: as for suspending."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        <<: *postErrors
        "200": {description: The account., content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
        "404": {$ref: "#/components/responses/NoAccount"}
        "409": {$ref: "#/components/responses/NothingToDo"}

  /api/v1/accounts/{id}/deactivate:
    parameters: [{$ref: "#/components/parameters/AccountID"}]
    post:
      operationId: deactivateAccount
      tags: [Accounts]
      summary: End all of an account's access
      description: "Role: admin. Its keys and sessions end for good, and it cannot sign in. Its links go on redirecting."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                reason: {$ref: "#/components/schemas/Reason"}
                to: {type: string, description: "The ID of the account or team that gets its links, as in a transfer."}
      responses:
        <<: *postErrors
        "200": {$ref: "#/components/responses/AccountAnswer"}
        "404": {$ref: "#/components/responses/NoAccount"}
        "409": {<<: *conflict, x-problems: [admin-role-required, last-admin, nothing-to-do, transfer-running]}

  /api/v1/accounts/{id}/reactivate:
    parameters: [{$ref: "#/components/parameters/AccountID"}]
    post:
      operationId: reactivateAccount
      tags: [Accounts]
      summary: Let a deactivated account sign in and be given keys again
      description: "Role: admin."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {reason: {$ref: "#/components/schemas/Reason"}}}
      responses:
        <<: *postErrors
        "200": {$ref: "#/components/responses/AccountAnswer"}
        "404": {$ref: "#/components/responses/NoAccount"}
        "409": {$ref: "#/components/responses/NothingToDo"}

  /api/v1/accounts/{id}/transfer:
    parameters: [{$ref: "#/components/parameters/AccountID"}]
    post:
      operationId: transferAccount
      tags: [Accounts]
      summary: Give all of an account's links to another owner
      description: "Role: admin. It needs a reason. What takes over three seconds is left to a worker; the account's transfer says when it has finished."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Transfer"}
      responses:
        <<: *postErrors
        "200": {$ref: "#/components/responses/AccountAnswer"}
        "404": {$ref: "#/components/responses/NoAccount"}
        "409": {<<: *conflict, x-problems: [transfer-running]}

  /api/v1/owners:
    get:
      operationId: findOwner
      tags: [Accounts]
      summary: Turn the name of an account or a team into its ID
      description: >-
        Staff find any. An owner finds their own teams and, with kind=account, any account. A name that is unknown, or that several share, is 422.
      parameters:
        - {name: name, in: query, required: true, description: "A whole name in any case, an ID, or me.", schema: {type: string}}
        - {name: kind, in: query, description: "heir is for whoever is to get links. It refuses an admin the bare name of a team that another made, and says who manages it.", schema: {type: string, enum: [account, team, heir]}}
      responses:
        <<: *queryErrors
        "200":
          description: The one that it means.
          content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}

  /api/v1/teams:
    post:
      operationId: createTeam
      tags: [Teams]
      summary: Make a team
      description: "Role: owner, who becomes its manager."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/TeamName"}}}
      responses:
        <<: *postErrors
        "201":
          description: The team.
          content: {application/json: {schema: {$ref: "#/components/schemas/Team"}}}
        "409": {<<: *conflict, x-problems: [too-many-teams]}
    get:
      operationId: listTeams
      tags: [Teams]
      summary: List teams
      description: Anyone sees their own; admins and auditors see all.
      parameters: *paging
      responses:
        <<: *queryErrors
        "200":
          description: A page of teams.
          headers: {Linkledger-Stale: {$ref: "#/components/headers/Stale"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/TeamList"}}}

  /api/v1/teams/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getTeam
      tags: [Teams]
      summary: Read a team
      description: For its members, admins and auditors.
      responses:
        <<: *readErrors
        "200": &teamAnswer
          description: The team.
          content: {application/json: {schema: {$ref: "#/components/schemas/Team"}}}
        "404": {$ref: "#/components/responses/NoTeam"}
    patch:
      operationId: renameTeam
      tags: [Teams]
      summary: Rename a team
      description: For its managers and admins.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/TeamName"}}}
      responses:
        <<: *changeErrors
        "200": *teamAnswer
        "403": {$ref: "#/components/responses/ForbiddenInTeam"}
        "404": {$ref: "#/components/responses/NoTeam"}

  /api/v1/teams/{id}/members:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: listMembers
      tags: [Teams]
      summary: List a team's members
      description: For its members, admins and auditors.
      parameters: *paging
      responses:
        <<: *queryErrors
        "200":
          description: A page of members.
          headers: {Linkledger-Stale: {$ref: "#/components/headers/Stale"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/MemberList"}}}
        "404": {$ref: "#/components/responses/NoTeam"}

  /api/v1/teams/{id}/members/{accountId}:
    parameters:
      - {$ref: "#/components/parameters/ID"}
      - {name: accountId, in: path, required: true, description: "An account ID, or me.", schema: {type: string}}
    put:
      operationId: setMember
      tags: [Teams]
      summary: Add a member, or change their role
      description: For the team's managers and admins. Its last manager cannot step down while it has other members (409).
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [role]
              properties:
                role: {type: string, enum: [viewer, editor, manager]}
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        <<: *changeErrors
        "200": &memberAnswer
          description: The member.
          content: {application/json: {schema: {$ref: "#/components/schemas/Member"}}}
        "403": {$ref: "#/components/responses/ForbiddenInTeam"}
        "404": {$ref: "#/components/responses/NoMember"}
        "409": {<<: *conflict, x-problems: [account-deactivated, last-manager, too-many-teams]}
    delete:
      operationId: removeMember
      tags: [Teams]
      summary: Remove a member
      description: For the team's managers and admins. Any member can leave.
      parameters: [{$ref: "#/components/parameters/ReasonInQuery"}]
      responses:
        <<: *changeErrors
        "200": *memberAnswer
        "403": {$ref: "#/components/responses/ForbiddenInTeam"}
        "404": {$ref: "#/components/responses/NoMember"}
        "409": {<<: *conflict, x-problems: [last-manager]}

  /api/v1/reports:
    post:
      operationId: fileReport
      tags: [Takedowns]
      summary: "Report a link"
      description: "Needs no key, and is limited by address and for each link. A report alone never blocks."
      security: []
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [link, reason]
              properties:
                link: {type: string, description: "A short URL, or a code. Another site's URL is 422 (link-not-ours)."}
                reason: {type: string, maxLength: 4000}
                category: {$ref: "#/components/schemas/ReportCategory"}
                contact: {type: string, maxLength: 512, description: Seen only by reviewers. It is kept out of the log and can be erased.}
      responses:
        <<: *anyRouteErrors
        "201": {description: Its receipt., content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthenticated"}
        "404": {$ref: "#/components/responses/NoLink"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {<<: *invalid, x-problems: [invalid-value, required, too-long, idempotency-key-reused, link-not-ours]}
        "429": {$ref: "#/components/responses/Limited"}
    get:
      operationId: listReports
      tags: [Takedowns]
      summary: "List reported links, the longest waiting first"
      description: "Roles: reviewer, auditor."
      parameters:
        - {name: status, in: query, schema: {type: string, enum: [open, blocked, dismissed], default: open}}
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        <<: *queryErrors
        "200": {description: A page of links with their reports., content: {application/json: {schema: {$ref: "#/components/schemas/ReportCaseList"}}}}

  /api/v1/links/{code}/reports:
    parameters: [{$ref: "#/components/parameters/Code"}]
    get:
      operationId: listLinkReports
      tags: [Takedowns]
      summary: "List one link's reports, oldest first"
      description: "Roles: reviewer, auditor."
      parameters:
        - {name: status, in: query, schema: {type: string, enum: [open, blocked, dismissed], default: open}}
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        <<: *queryErrors
        "200": {description: A page of reports., content: {application/json: {schema: {$ref: "#/components/schemas/ReportList"}}}}
        "404": {$ref: "#/components/responses/NoLink"}

  /api/v1/reports/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getReport
      tags: [Takedowns]
      summary: "Read a report"
      description: "Roles: reviewer, auditor."
      responses:
        <<: *queryErrors
        "200": {description: The report., content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}}
        "404": {$ref: "#/components/responses/NoReport"}

  /api/v1/reports/{id}/decision:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: decideReport
      tags: [Takedowns]
      summary: "Block a reported link, or dismiss the report"
      description: "Role: reviewer. Blocking needs a reason. Dismissing a scanner's report lifts its block. A report that has been decided is 409 (report-decided), which says by whom."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [outcome]
              properties:
                outcome: {type: string, enum: [blocked, dismissed, block, dismiss]}
                reason: {$ref: "#/components/schemas/Reason"}
                note: {type: string, maxLength: 4000, description: Never shown to the owner.}
                ground: {$ref: "#/components/schemas/Ground"}
                all: {type: boolean, description: "Decides the link's other open reports too, up to 10,000 in all."}
                through: {type: string, description: "With all: the newest report that you saw, such as a case's lastReportId. Later ones stay open."}
                revision: {$ref: "#/components/schemas/SeenRevision"}
      responses:
        <<: *postErrors
        "200": {description: "The report, and how many were decided and left.", content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}}
        "404": {$ref: "#/components/responses/NoReport"}
        "409": {<<: *conflict, x-problems: [report-decided, destination-changed, block-unseen, kept-on-appeal, link-purged]}

  /api/v1/reports/{id}/contact:
    parameters: [{$ref: "#/components/parameters/ID"}]
    delete:
      operationId: eraseContact
      tags: [Takedowns]
      summary: "Erase a reporter's contact"
      description: "Role: reviewer."
      parameters:
        - {$ref: "#/components/parameters/ReasonInQuery"}
      responses:
        <<: *changeErrors
        "200": {description: The report., content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}}
        "404": {<<: *missing, x-problems: [report-not-found]}
        "409": {<<: *conflict, x-problems: [link-held]}

  /api/v1/links/{code}/hold:
    parameters: [{$ref: "#/components/parameters/Code"}]
    post:
      operationId: holdLink
      tags: [Erasure]
      summary: Keep a link from being purged or erased
      description: "Role: reviewer. Each reviewer has a hold of their own. The link goes on redirecting, and its owner sees that it is held, but never why."
      parameters: *keyedChange
      requestBody: &placeHold
        required: true
        content:
          application/json:
            schema: {type: object, required: [reason], properties: {reason: {$ref: "#/components/schemas/HoldReason"}}}
      responses:
        <<: *postErrors
        "200": {$ref: "#/components/responses/LinkAnswer"}
        "404": {$ref: "#/components/responses/NoLink"}
        "409": {<<: *conflict, x-problems: [link-erased, nothing-to-do]}
        "412": {$ref: "#/components/responses/Outdated"}

  /api/v1/links/{code}/release:
    parameters: [{$ref: "#/components/parameters/Code"}]
    post:
      operationId: releaseLink
      tags: [Erasure]
      summary: End a hold on a link
      description: "Role: the reviewer who placed it, or an admin."
      parameters: *keyedChange
      requestBody: &releaseHold
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ReleaseHold"}}}
      responses:
        <<: *postErrors
        "200": {$ref: "#/components/responses/LinkAnswer"}
        "403": {$ref: "#/components/responses/ForbiddenOnHold"}
        "404": {$ref: "#/components/responses/NoLink"}
        "409": {<<: *conflict, x-problems: [hold-ambiguous]}
        "412": {$ref: "#/components/responses/Outdated"}

  /api/v1/accounts/{id}/hold:
    parameters: [{$ref: "#/components/parameters/AccountID"}]
    post:
      operationId: holdAccount
      tags: [Erasure]
      summary: Keep an account's links from being purged or erased
      description: "Role: reviewer. It covers every link that the account has, once had, made or changed, now or later."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody: *placeHold
      responses:
        <<: *postErrors
        "200": {$ref: "#/components/responses/AccountAnswer"}
        "404": {$ref: "#/components/responses/NoAccount"}
        "409": {$ref: "#/components/responses/NothingToDo"}

  /api/v1/accounts/{id}/release:
    parameters: [{$ref: "#/components/parameters/AccountID"}]
    post:
      operationId: releaseAccount
      tags: [Erasure]
      summary: End a hold on an account
      description: "Role: the reviewer who placed it, or an admin."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody: *releaseHold
      responses:
        <<: *postErrors
        "200": {$ref: "#/components/responses/AccountAnswer"}
        "403": {$ref: "#/components/responses/ForbiddenOnHold"}
        "404": {$ref: "#/components/responses/NoAccount"}
        "409": {<<: *conflict, x-problems: [hold-ambiguous]}

  /api/v1/holds:
    get:
      operationId: listHolds
      tags: [Erasure]
      summary: List the holds that stand, oldest first
      description: "Roles: reviewer, auditor."
      parameters: *paging
      responses:
        <<: *queryErrors
        "200":
          description: A page of holds.
          headers: {Linkledger-Stale: {$ref: "#/components/headers/Stale"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/HoldList"}}}

  /api/v1/links/{code}/erasure:
    parameters: [{$ref: "#/components/parameters/Code"}]
    get:
      operationId: previewLinkErasure
      tags: [Erasure]
      summary: See what erasing a link would take, and what would remain
      description: "Role: admin, with the scopes admin and audit. Nothing is changed."
      parameters:
        - {name: keepCurrent, in: query, description: As in the erasure., schema: {type: boolean, default: false}}
      responses:
        <<: *queryErrors
        "200": &erasurePreview
          description: What the erasure would do now.
          content: {application/json: {schema: {$ref: "#/components/schemas/ErasurePreview"}}}
        "404": {$ref: "#/components/responses/NoLink"}

  /api/v1/links/{code}/erase:
    parameters: [{$ref: "#/components/parameters/Code"}]
    post:
      operationId: eraseLink
      tags: [Erasure]
      summary: Erase a link's destinations and titles, and the notes and statements about it
      description: "Role: admin, with the scopes admin and audit. It cannot be undone. No hash and no checkpoint changes."
      parameters: *keyedChange
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                reason: {$ref: "#/components/schemas/ErasureReason"}
                keepCurrent: {type: boolean, description: "Leaves the link as it is now, and erases its past. Without it, the link is purged too."}
                preview: {type: string, description: "The preview field of GET /links/{code}/erasure. If what would go has changed since, nothing is erased (409, erasure-changed). It must not be empty."}
      responses:
        <<: *postErrors
        "200": {$ref: "#/components/responses/LinkAnswer"}
        "404": {$ref: "#/components/responses/NoLink"}
        "409": {<<: *conflict, x-problems: [link-held, appeal-open, erasure-changed]}
        "412": {$ref: "#/components/responses/Outdated"}

  /api/v1/reports/{id}/erasure:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: previewReportErasure
      tags: [Erasure]
      summary: See what erasing a report would take, and what would remain
      description: "Role: admin, with the scopes admin and audit. Nothing is changed."
      responses:
        <<: *readErrors
        "200": *erasurePreview
        "404": {$ref: "#/components/responses/NoReport"}

  /api/v1/reports/{id}/erase:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: eraseReport
      tags: [Erasure]
      summary: Erase a reporter's statement and contact
      description: "Role: admin, with the scopes admin and audit. It cannot be undone. The report keeps its status."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [reason], properties: {reason: {$ref: "#/components/schemas/ErasureReason"}}}
      responses:
        <<: *postErrors
        "200": {description: The report., content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}}
        "404": {$ref: "#/components/responses/NoReport"}
        "409": {<<: *conflict, x-problems: [link-held, appeal-open]}

  /api/v1/links/{code}/appeals:
    parameters: [{$ref: "#/components/parameters/Code"}]
    post:
      operationId: fileAppeal
      tags: [Takedowns]
      summary: "Appeal against a link's blocks"
      description: "Role: its owner, even if suspended. Each block can be appealed against once."
      parameters: *keyedChange
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [statement]
              properties:
                statement: {type: string, maxLength: 4000}
                blockId: {type: string, description: "Without it, every block not yet appealed against."}
      responses:
        <<: *postToOwnLinkErrors
        "201": {description: The appeal., content: {application/json: {schema: {$ref: "#/components/schemas/Appeal"}}}}
        "409": {<<: *conflict, x-problems: [link-purged, link-not-blocked, already-appealed, nothing-to-do]}

  /api/v1/notices:
    get:
      operationId: listNotices
      tags: [Takedowns]
      summary: "List the blocks on your links and the outcomes of your appeals, newest first"
      description: "Role: owner, even while suspended."
      parameters:
        - {$ref: "#/components/parameters/Owner"}
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        <<: *queryErrors
        "200":
          description: A page of notices.
          headers: {Linkledger-Stale: {$ref: "#/components/headers/Stale"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/NoticeList"}}}

  /api/v1/appeals:
    get:
      operationId: listAppeals
      tags: [Takedowns]
      summary: "List appeals, oldest first"
      description: "Owners see their own, with no reports; reviewers and auditors see all."
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/AppealStatus"}}
        - {$ref: "#/components/parameters/Owner"}
        - {$ref: "#/components/parameters/Domain"}
        - {name: sweep, in: query, schema: {type: string}}
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        <<: *queryErrors
        "200": {description: A page of appeals., content: {application/json: {schema: {$ref: "#/components/schemas/AppealList"}}}}

  /api/v1/appeals/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getAppeal
      tags: [Takedowns]
      summary: "Read an appeal, with its link's history and reports"
      description: "Roles: its owner, reviewer, auditor."
      responses:
        <<: *queryErrors
        "200": {description: The appeal., content: {application/json: {schema: {$ref: "#/components/schemas/Appeal"}}}}
        "404": {$ref: "#/components/responses/NoAppeal"}

  /api/v1/appeals/{id}/decision:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: decideAppeal
      tags: [Takedowns]
      summary: "Uphold or reject an appeal"
      description: "Role: reviewer, and never on their own link. Upheld lifts the blocks appealed against. Rejected needs a reason."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [outcome]
              properties:
                outcome: {type: string, enum: [upheld, rejected]}
                all: {type: boolean, description: "Needed to uphold an appeal against several blocks, of which one rests on the law. Without it, that is 409."}
                revision: {$ref: "#/components/schemas/SeenRevision"}
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        <<: *postErrors
        "200": {description: The appeal., content: {application/json: {schema: {$ref: "#/components/schemas/Appeal"}}}}
        "403": {<<: *forbidden, x-problems: [role-missing, scope-missing, account-suspended, manage-key, own-link, own-block]}
        "404": {$ref: "#/components/responses/NoAppeal"}
        "409": {<<: *conflict, x-problems: [appeal-decided, block-ambiguous, destination-changed, link-purged]}

  /api/v1/sweeps:
    post:
      operationId: startSweep
      tags: [Takedowns]
      summary: "Block every link to a domain, or of an account"
      description: "Role: reviewer. A worker does the blocking."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                domain: {type: string, description: Its subdomains are included.}
                account: {type: string, description: "The ID of an account or a team: every link that it has, once had or made. Or anonymous, which needs from."}
                from: {type: string, format: date-time, description: "Only for anonymous: links made from this time."}
                to: {type: string, format: date-time, description: "Only for anonymous: links made before this time."}
                reason: {$ref: "#/components/schemas/Reason"}
                note: {type: string, maxLength: 4000, description: Never shown to the owner.}
                ground: {$ref: "#/components/schemas/Ground"}
                dryRun: {type: boolean, description: Lists the links and changes nothing.}
                maxLinks: {type: integer, minimum: 0, description: "The count of a dry run. If more links match now, the answer is 409 (sweep-grown). Without it, any number are blocked."}
      responses:
        <<: *postErrors
        "201": {description: The sweep., content: {application/json: {schema: {$ref: "#/components/schemas/Sweep"}}}}
        "200": {description: What a dry run found., content: {application/json: {schema: {$ref: "#/components/schemas/DryRun"}}}}
        "404": {$ref: "#/components/responses/NoAccount"}
        "409": {<<: *conflict, x-problems: [sweep-grown]}
    get:
      operationId: listSweeps
      tags: [Takedowns]
      summary: "List sweeps, oldest first"
      description: "Roles: reviewer, auditor."
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        <<: *queryErrors
        "200": {description: A page of sweeps., content: {application/json: {schema: {$ref: "#/components/schemas/SweepList"}}}}

  /api/v1/sweeps/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getSweep
      tags: [Takedowns]
      summary: "Read a sweep"
      description: "Roles: reviewer, auditor."
      responses:
        <<: *readErrors
        "200": {description: The sweep., content: {application/json: {schema: {$ref: "#/components/schemas/Sweep"}}}}
        "404": {$ref: "#/components/responses/NoSweep"}

  /api/v1/sweeps/{id}/undo:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: undoSweep
      tags: [Takedowns]
      summary: "Lift a sweep's blocks, and no others"
      description: "Role: reviewer. It also stops a sweep that is running. A reviewer's own links stay blocked, until another reviewer or an admin undoes it again."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        <<: *postErrors
        "200": {description: The sweep., content: {application/json: {schema: {$ref: "#/components/schemas/Sweep"}}}}
        "403": {$ref: "#/components/responses/ForbiddenOnOwnLink"}
        "404": {$ref: "#/components/responses/NoSweep"}
        "409": {$ref: "#/components/responses/NothingToDo"}

  /api/v1/transparency:
    get:
      operationId: getTransparency
      tags: [Takedowns]
      summary: "Count a period's reports, blocks and appeals"
      description: >-
        Roles: reviewer, auditor, analyst. Each filing, decision, block and lifting counts in the period in which it was recorded,
        so the figures of a past period never change.
      parameters:
        - {name: from, in: query, description: "The first day, or an RFC 3339 time. Without it, from the start.", schema: {type: string}}
        - {name: to, in: query, description: "The last day, or an RFC 3339 time that is not included. Without it, until now.", schema: {type: string}}
        - {name: tz, in: query, description: "The IANA zone in which days are cut.", schema: {type: string, default: UTC}}
        - {name: format, in: query, schema: {type: string, enum: [json, csv], default: json}}
      responses:
        <<: *queryErrors
        "200":
          description: The figures.
          headers: {Linkledger-Stale: {$ref: "#/components/headers/Stale"}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/Transparency"}}
            text/csv: {schema: {type: string, description: "A row for each figure: from, to, figure, value."}}

  /api/v1/rules:
    post:
      operationId: addRule
      tags: [Takedowns]
      summary: "Add a blocklist rule"
      description: "Role: reviewer. New links that match are refused, and those that exist are blocked."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                domain: {type: string, description: Its subdomains are included.}
                urlPrefix: {type: string, maxLength: 8192}
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        <<: *changeErrors
        "201": {description: The rule., content: {application/json: {schema: {$ref: "#/components/schemas/Rule"}}}}
        "409": {$ref: "#/components/responses/NothingToDo"}
        "422": {$ref: "#/components/responses/InvalidPostWithURL"}
    get:
      operationId: listRules
      tags: [Takedowns]
      summary: "List blocklist rules"
      description: "Roles: reviewer, auditor."
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        <<: *queryErrors
        "200": {description: A page of rules., content: {application/json: {schema: {$ref: "#/components/schemas/RuleList"}}}}

  /api/v1/rules/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    delete:
      operationId: removeRule
      tags: [Takedowns]
      summary: "Remove a blocklist rule"
      description: "Role: reviewer. The blocks that it caused stay."
      parameters:
        - {$ref: "#/components/parameters/ReasonInQuery"}
      responses:
        <<: *changeErrors
        "200": {description: The rule., content: {application/json: {schema: {$ref: "#/components/schemas/Rule"}}}}
        "404": {<<: *missing, x-problems: [rule-not-found]}

  /api/v1/webhooks:
    post:
      operationId: addWebhook
      tags: [Webhooks]
      summary: "Add a webhook"
      description: "Role: owner, with the scopes admin and links:read, or admin. The answer holds its secret, which is never shown again. An owner's may not lead to a private address."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [url]
              properties:
                url: {type: string, maxLength: 8192}
                topics: {type: array, items: {type: string, enum: [link, report, appeal]}, description: "Without it, all. An owner's cannot have report."}
                owner: {type: string, description: "Whose links it hears of: a team that you manage, or me. Without it, your own or, for an admin, everyone's."}
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        <<: *changeErrors
        "201": {description: The webhook., content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
        "403": {$ref: "#/components/responses/ForbiddenInTeam"}
        "409": {<<: *conflict, x-problems: [too-many-webhooks]}
        "422":
          <<: *invalid
          x-problems:
            [invalid-value, required, too-long, idempotency-key-reused, url-host-invalid, url-private-address]
      callbacks:
        event:
          "{$request.body#/url}":
            post:
              operationId: receiveWebhook
              summary: What a webhook is sent
              description: "Each event of its topics, at least once, signed as Standard Webhooks says."
              security: []
              parameters:
                - {name: webhook-id, in: header, required: true, description: "The event's ID, which is the same each time that it is sent.", schema: {type: string}}
                - {name: webhook-timestamp, in: header, required: true, description: "When this attempt was made, in Unix seconds.", schema: {type: integer, format: int64}}
                - {name: webhook-signature, in: header, required: true, description: "A signature for each secret that is in use, with spaces between.", schema: {type: string}}
              requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/WebhookMessage"}}}
              responses:
                2XX: {description: It was taken. After any other answer it is sent again.}
    get:
      operationId: listWebhooks
      tags: [Webhooks]
      summary: "List webhooks, with how far behind each is"
      description: "Role: owner or admin. Lists your own, those of the teams that you manage and, for an admin, those of the whole service."
      parameters:
        - {name: owner, in: query, schema: {type: string}, description: "Only those of one account or team."}
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        <<: *queryErrors
        "200": {description: A page of webhooks., content: {application/json: {schema: {$ref: "#/components/schemas/WebhookList"}}}}
        "403": {$ref: "#/components/responses/ForbiddenInTeam"}

  /api/v1/webhooks/resume:
    post:
      operationId: resumeWebhooks
      tags: [Webhooks]
      summary: "Let deliveries go on after a restore"
      description: "Role: admin. A restore pauses every webhook, so that a drill reaches nobody. What waited is sent first."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        content: {application/json: {schema: {type: object, properties: {reason: {$ref: "#/components/schemas/Reason"}}}}}
      responses:
        <<: *postErrors
        "200":
          description: Deliveries are not paused.
          content: {application/json: {schema: {type: object, required: [paused], properties: {paused: {type: boolean}}}}}

  /api/v1/webhooks/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getWebhook
      tags: [Webhooks]
      summary: "Get a webhook, with the events that it has not taken"
      description: "Role: the owner, a manager of the team, or admin."
      responses:
        <<: *readErrors
        "200": {description: The webhook., content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
        "403": {$ref: "#/components/responses/ForbiddenInTeam"}
        "404": {$ref: "#/components/responses/NoWebhook"}
    delete:
      operationId: removeWebhook
      tags: [Webhooks]
      summary: "Remove a webhook"
      description: "Role: the owner, a manager of the team, or admin. What still waits is never sent."
      parameters:
        - {$ref: "#/components/parameters/ReasonInQuery"}
      responses:
        <<: *changeErrors
        "200": {description: The webhook., content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
        "403": {$ref: "#/components/responses/ForbiddenInTeam"}
        "404": {$ref: "#/components/responses/NoWebhook"}

  /api/v1/webhooks/{id}/deliveries:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: listWebhookDeliveries
      tags: [Webhooks]
      summary: "List a webhook's latest 50 attempts, the newest first"
      description: "Role: the owner, a manager of the team, or admin."
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        <<: *queryErrors
        "200": {description: A page of attempts., content: {application/json: {schema: {$ref: "#/components/schemas/DeliveryList"}}}}
        "403": {$ref: "#/components/responses/ForbiddenInTeam"}
        "404": {$ref: "#/components/responses/NoWebhook"}

  /api/v1/webhooks/{id}/test:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: testWebhook
      tags: [Webhooks]
      summary: "Post a test event"
      description: "Role: the owner, a manager of the team, or admin. It waits up to 7 seconds for the endpoint, and is not tried again. 409 while deliveries are paused or the webhook is held."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        content: {application/json: {schema: {type: object, properties: {reason: {$ref: "#/components/schemas/Reason"}}}}}
      responses:
        <<: *postToWebhookErrors
        "200": {description: "The attempt, whether or not it was delivered.", content: {application/json: {schema: {$ref: "#/components/schemas/Delivery"}}}}
        "409": {<<: *conflict, x-problems: [deliveries-paused, webhook-held]}

  /api/v1/webhooks/{id}/skip:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: skipWebhookEvent
      tags: [Webhooks]
      summary: "Stop trying one event"
      description: "Role: the owner, a manager of the team, or admin. The event must be failing or set aside, or the answer is 409. It can still be replayed."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [eventId]
              properties:
                eventId: {type: string}
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        <<: *postToWebhookErrors
        "200": {description: The webhook., content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
        "409": {<<: *conflict, x-problems: [webhook-event-not-failing]}

  /api/v1/webhooks/{id}/replay:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: replayWebhookEvents
      tags: [Webhooks]
      summary: "Send events again now"
      description: "Role: the owner, a manager of the team, or admin. They keep their webhook-id."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                eventId: {type: string, description: "An undelivered event, or that of a recent delivery. Without it, all that are failing or set aside."}
                deliveryId: {type: string, description: "The event's latest attempt, as you saw it. If there has been another, the answer is 409."}
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        <<: *postToWebhookErrors
        "200": {description: The webhook., content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
        "409": {<<: *conflict, x-problems: [webhook-event-unknown, webhook-event-sent-since, too-many-set-aside]}

  /api/v1/webhooks/{id}/rotate:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: rotateWebhookSecret
      tags: [Webhooks]
      summary: "Replace a webhook's secret"
      description: "Role: the owner, a manager of the team, or admin. The answer holds the new secret, which is never shown again. The old one signs too for 24 hours. You become the sponsor if it is held or has none."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        content: {application/json: {schema: {type: object, properties: {reason: {$ref: "#/components/schemas/Reason"}}}}}
      responses:
        <<: *postToWebhookErrors
        "200": {description: The webhook., content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}

  /api/v1/links/{code}/evidence:
    get:
      operationId: getEvidence
      tags: [Audit]
      summary: "Get a link's history with its proofs"
      description: "Roles: its owner, reviewer, auditor. linkledger audit verify checks it offline."
      parameters:
        - {$ref: "#/components/parameters/Code"}
      responses:
        <<: *readErrors
        "200": {description: The evidence file., content: {application/json: {schema: {$ref: "#/components/schemas/Evidence"}}}}
        "404": {$ref: "#/components/responses/NoLink"}
        "409": {$ref: "#/components/responses/CannotSign"}
        "503": {$ref: "#/components/responses/UnavailableOrNoTree"}

  /api/v1/audit/events:
    get:
      operationId: searchLog
      tags: [Audit]
      summary: "Search the log, in commit order"
      description: "Role: auditor. A page may be short or empty and still have a nextCursor."
      parameters:
        - {name: actor, in: query, description: "An account's ID or present name, or a job's name. One that is unknown or ambiguous is refused.", schema: {type: string}}
        - {name: type, in: query, description: "An event's name.", schema: {type: string}}
        - {name: link, in: query, description: "A short URL, or a code. Picks the link's events, and those of its reports, its case and its sweeps.", schema: {type: string, maxLength: 8192}}
        - {name: account, in: query, description: "The ID or present name of an account or a team. Picks what was done to it: its own events, its memberships, and the sweeps of it.", schema: {type: string}}
        - {name: from, in: query, description: "An RFC 3339 time, included.", schema: {type: string}}
        - {name: to, in: query, description: "An RFC 3339 time, left out.", schema: {type: string}}
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        <<: *readErrors
        "200": {description: A page of events., content: {application/json: {schema: {$ref: "#/components/schemas/EventList"}}}}
        "422": {<<: *invalid, x-problems: [invalid-value, required, too-long, link-not-ours]}
        "503": {$ref: "#/components/responses/UnavailableOrNoTree"}

  /api/v1/audit/log:
    get:
      operationId: exportLog
      tags: [Audit]
      summary: "Read the log in the form that can be verified"
      description: "Role: auditor. A private value that the reader may not see is given as its digest."
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        <<: *queryErrors
        "200": {description: A page of events., content: {application/json: {schema: {$ref: "#/components/schemas/DisclosureList"}}}}

  /api/v1/audit/checkpoint:
    get:
      operationId: getCheckpoint
      tags: [Audit]
      summary: "Sign a checkpoint of everything written so far"
      description: "Role: auditor; with --public-audit, no key is needed. It is 409 if the log's past has changed, or if the server lacks the log's signing key."
      security: [{key: []}, {}]
      responses:
        <<: *readErrors
        "200": {description: The checkpoint., content: {application/json: {schema: {$ref: "#/components/schemas/Checkpoint"}}}}
        "409": {$ref: "#/components/responses/CannotSign"}
        "503": {$ref: "#/components/responses/UnavailableOrNoTree"}

  /api/v1/audit/consistency:
    get:
      operationId: getConsistencyProof
      tags: [Audit]
      summary: "Prove that one checkpoint extends another"
      description: "Any role; with --public-audit, no key is needed. It is 409 if the tree has fewer events than to."
      security: [{key: []}, {}]
      parameters:
        - {name: from, in: query, required: true, description: "The smaller checkpoint's number of events.", schema: {type: integer, format: int64, minimum: 1}, example: 5}
        - {name: to, in: query, required: true, description: "The larger checkpoint's number of events.", schema: {type: integer, format: int64, minimum: 1}, example: 9}
      responses:
        <<: *queryErrors
        "200": {description: The proof., content: {application/json: {schema: {$ref: "#/components/schemas/ConsistencyProof"}}}}
        "409": {$ref: "#/components/responses/TreeTooSmall"}
        "503": {$ref: "#/components/responses/UnavailableOrNoTree"}

  /api/v1/audit/restarts:
    get:
      operationId: listRestarts
      tags: [Audit]
      summary: "List the restores and recoveries that the log records"
      description: "Any role; with --public-audit, no key is needed. Only auditors are given a recovery's reason, event and proof."
      security: [{key: []}, {}]
      parameters:
        - {name: size, in: query, description: "A checkpoint's number of events. The records among those are proved against it.", schema: {type: integer, format: int64, minimum: 0}}
      responses:
        <<: *queryErrors
        "200": {description: "The records, oldest first.", content: {application/json: {schema: {$ref: "#/components/schemas/RestartList"}}}}
        "409": {$ref: "#/components/responses/TreeTooSmall"}
        "503": {$ref: "#/components/responses/UnavailableOrNoTree"}

  /api/v1/audit/key:
    get:
      operationId: getPublicKey
      tags: [Audit]
      summary: "Get the public key"
      description: "Any role; with --public-audit, no key is needed. It is the key that the log records, whether or not this server can sign with it."
      security: [{key: []}, {}]
      responses:
        <<: *readErrors
        "200": {description: The key., content: {application/json: {schema: {$ref: "#/components/schemas/PublicKey"}}}}
        "409": {$ref: "#/components/responses/NoSigningKey"}

  /api/v1/audit/keys:
    get:
      operationId: listSigningKeys
      tags: [Audit]
      summary: "List every signing key that the log has had"
      description: "Any role. Only auditors are given the reasons."
      parameters: [{$ref: "#/components/parameters/Limit"}, {$ref: "#/components/parameters/Cursor"}]
      responses:
        <<: *queryErrors
        "200": {description: "The keys, oldest first.", content: {application/json: {schema: {$ref: "#/components/schemas/SigningKeyList"}}}}
        "409": {$ref: "#/components/responses/NoSigningKey"}

  /api/v1/audit/change-key:
    post:
      operationId: changeSigningKey
      tags: [Audit]
      summary: "Sign with another key from now on"
      description: "Role: admin. The change is recorded in the log. Earlier keys still verify what they signed."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                reason: {$ref: "#/components/schemas/Reason"}
                publicKey: {type: string, description: "The key that is now in the server's audit folder. Without it, a new key is made."}
      responses:
        <<: *postErrors
        "200": {description: The key that signs now., content: {application/json: {schema: {$ref: "#/components/schemas/PublicKey"}}}}
        "409": {<<: *conflict, x-problems: [signing-key-missing, signing-key-unknown, audit-folder-unwritable]}

  /api/v1/audit/acknowledge:
    post:
      operationId: acknowledgeBreak
      tags: [Audit]
      summary: "Let signing go on after a break"
      description: "Role: admin. The break is recorded in the log. A restore or a recovery is one, even if signing went on."
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [reason], properties: {reason: {$ref: "#/components/schemas/Reason"}}}}}
      responses:
        <<: *postErrors
        "200": {description: A new checkpoint., content: {application/json: {schema: {$ref: "#/components/schemas/Checkpoint"}}}}
        "409": {<<: *conflict, x-problems: [no-break, signing-key-missing, past-changed]}
        "503": {$ref: "#/components/responses/UnavailableOrNoTree"}

components:
  securitySchemes:
    key: {type: http, scheme: bearer}

  parameters:
    Code: {name: code, in: path, required: true, description: "A link's code, such as menu, bolt~sale or ~docs~2Fsetup. GET /resolve gives that of a short URL.", schema: {type: string}}
    AccountID: {name: id, in: path, required: true, description: "An account ID, or me.", schema: {type: string}}
    Owner: {name: owner, in: query, description: "The ID or present name of an account or a team, or me.", schema: {type: string}}
    ID: {name: id, in: path, required: true, schema: {type: string}}
    Domain: {name: domain, in: query, description: "The domain of any of a link's destinations, with its subdomains.", schema: {type: string}}
    Limit: {name: limit, in: query, description: A page may be shorter. Only a null nextCursor is the end., schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    Cursor: {name: cursor, in: query, description: The nextCursor of the page before., schema: {type: string}}
    ReasonInQuery: {name: reason, in: query, schema: {$ref: "#/components/schemas/Reason"}}
    From: {name: from, in: query, description: "The first date, or an RFC 3339 time.", schema: {type: string}}
    To: {name: to, in: query, description: "The last date, or an RFC 3339 time, which is left out.", schema: {type: string}}
    Zone: {name: tz, in: query, description: The IANA time zone in which days are cut., schema: {type: string, default: UTC}}
    Interval: {name: interval, in: query, description: "With hour, the answer has byHour too.", schema: {type: string, enum: [day, hour], default: day}}
    ClickTag: {name: tag, in: query, description: Only clicks made while their link had this tag., schema: {type: string}}
    ClickCampaign: {name: campaign, in: query, description: "Only clicks made while their link's url had this utm_campaign.", schema: {type: string}}
    ClickShortDomain: {name: shortDomain, in: query, description: "The name or a host of a short domain.", schema: {type: string}}
    ClickReferrer: {name: referrer, in: query, description: "A host, or (none).", schema: {type: string}}
    ClickCountry: {name: country, in: query, description: "A code such as DE, or (none).", schema: {type: string}}
    ClickCity: {name: city, in: query, description: "A key of byCity, or (none).", schema: {type: string}}
    ClickDevice: {name: device, in: query, description: "desktop, mobile, tablet, tv or (none).", schema: {type: string}}
    ClickBrowser: {name: browser, in: query, description: "A key of byBrowser, or (none).", schema: {type: string}}
    ClickOS: {name: os, in: query, description: "A key of byOs, or (none).", schema: {type: string}}
    ClickTarget: {name: target, in: query, description: "A target's number, or 0 for the link's own url.", schema: {type: integer, minimum: 0, maximum: 20}}
    IfMatch: {name: If-Match, in: header, description: "An ETag. If the link has changed since, the answer is 412.", schema: {type: string}}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        Makes the request safe to repeat: a repeat gives the same IDs, records nothing, and never gives a secret again.
        It is scoped to the account and never expires; with another payload it answers 422. With no API key it must be a random UUID.
      schema: {type: string, maxLength: 255}

  headers:
    Stale: {description: Present when recent changes may be missing., schema: {type: string, enum: ["true"]}}
    RetryAfter: {description: Seconds to wait., required: true, schema: {type: integer}}

  responses:
    LinkAnswer:
      description: The link. A create answers 201, or 200 if it reused an existing link.
      headers: {ETag: {description: "The link's revision, quoted. Absent for a past state.", schema: {type: string}}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Link"}}}
    AccountAnswer:
      description: The account.
      content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}
    BadQuery: {<<: *unreadable, x-problems: [malformed, parameter-unknown]}
    BadRequest: {<<: *unreadable, x-problems: [malformed, parameter-unknown, field-unknown, field-mistyped]}
    Unauthenticated: {description: There is no valid key., content: *problem, x-problems: [key-missing, key-invalid]}
    Forbidden: {<<: *forbidden, x-problems: [role-missing, scope-missing, account-suspended, manage-key]}
    ForbiddenInTeam: {<<: *forbidden, x-problems: [role-missing, scope-missing, account-suspended, manage-key, team-role-missing]}
    ForbiddenOnLink: {<<: *forbidden, x-problems: [role-missing, scope-missing, account-suspended, manage-key, team-role-missing, not-owner]}
    ForbiddenOnOwnLink: {<<: *forbidden, x-problems: [role-missing, scope-missing, account-suspended, manage-key, own-link]}
    ForbiddenOnHold: {<<: *forbidden, x-problems: [role-missing, scope-missing, account-suspended, manage-key, others-hold]}
    ForbiddenToKey: {<<: *forbidden, x-problems: [role-missing, scope-missing, account-suspended, manage-key, key-too-wide]}
    NoLink: {<<: *missing, x-problems: [link-not-found]}
    NoAccount: {<<: *missing, x-problems: [account-not-found]}
    NoTeam: {<<: *missing, x-problems: [team-not-found]}
    NoShortDomain: {<<: *missing, x-problems: [short-domain-not-found]}
    NoSweep: {<<: *missing, x-problems: [sweep-not-found]}
    NoWebhook: {<<: *missing, x-problems: [webhook-not-found]}
    NoReport: {<<: *missing, x-problems: [report-not-found, link-not-found]}
    NoAppeal: {<<: *missing, x-problems: [appeal-not-found, link-not-found]}
    NoMember: {<<: *missing, x-problems: [team-not-found, account-not-found]}
    NoClicks: {<<: *missing, x-problems: [clicks-off]}
    NoLinkOrClicks: {<<: *missing, x-problems: [link-not-found, clicks-off]}
    LinkPurged: {<<: *conflict, x-problems: [link-purged]}
    NothingToDo: {<<: *conflict, x-problems: [nothing-to-do]}
    CannotSign: {<<: *conflict, x-problems: [signing-key-missing, past-changed]}
    NoSigningKey: {<<: *conflict, x-problems: [signing-key-missing]}
    TreeTooSmall: {<<: *conflict, x-problems: [tree-too-small]}
    Outdated: {description: The link has changed since the revision in If-Match., content: *problem, x-problems: [revision-mismatch]}
    TooLarge: {description: The body is too large., content: *problem, x-problems: [body-too-large]}
    InvalidValue: {<<: *invalid, x-problems: [invalid-value, required, too-long]}
    InvalidPost: {<<: *invalid, x-problems: [invalid-value, required, too-long, idempotency-key-reused]}
    InvalidFilter: {<<: *invalid, x-problems: [invalid-value, required, too-long, short-domain-unknown]}
    InvalidPostWithURL:
      <<: *invalid
      x-problems:
        [invalid-value, required, too-long, idempotency-key-reused, url-scheme-missing, url-scheme-doubled,
         url-scheme-unsupported, url-host-missing, url-host-invalid, url-credentials, url-control-character, url-damaged,
         url-too-long, url-own-address, url-private-address]
    Limited:
      description: A rate limit is reached.
      headers:
        Retry-After: {$ref: "#/components/headers/RetryAfter"}
        RateLimit: {description: "Which limit, and for how many seconds.", schema: {type: string}}
        RateLimit-Policy: {description: That limit's quota and window., schema: {type: string}}
      content: *problem
      x-problems: [rate-limited]
    Failed: {description: "A fault of the server's, whose log has the cause.", content: *problem, x-problems: [internal, event-unreadable]}
    Unavailable:
      <<: *unavailable
      x-problems:
        [overloaded, timed-out, busy, store-unavailable, disk-full, log-not-served, dashboard-unavailable, dashboard-behind]
    UnavailableOrNoFeed:
      <<: *unavailable
      x-problems:
        [overloaded, timed-out, busy, store-unavailable, disk-full, log-not-served, dashboard-unavailable, dashboard-behind,
         feed-not-loaded]
    UnavailableOrNoClicks:
      <<: *unavailable
      x-problems:
        [overloaded, timed-out, busy, store-unavailable, disk-full, log-not-served, dashboard-unavailable, dashboard-behind,
         clicks-unavailable]
    UnavailableOrNoTree:
      <<: *unavailable
      x-problems:
        [overloaded, timed-out, busy, store-unavailable, disk-full, log-not-served, dashboard-unavailable, dashboard-behind,
         audit-unavailable]

  schemas:
    Status: {type: string, enum: [active, scheduled, exhausted, disabled, expired, deleted, blocked, purged]}
    Ground: {type: string, enum: [policy, law], default: policy}
    Role: {type: string, enum: [owner, reviewer, auditor, analyst, admin]}
    Reason: {type: string, maxLength: 1000, description: "Why, for the history."}
    Destination: {type: string, maxLength: 8192, description: "An absolute http or https URL whose host has at most 253 bytes, or one with another scheme that the operator admits.", example: "https://example.org/menu"}
    Time: {type: string, format: date-time}
    NextCursor: {type: string, nullable: true, description: Null on the last page.}

    OS: {type: string, enum: [ios, android, windows, macos, linux]}
    Device: {type: string, enum: [mobile, tablet, desktop, tv]}
    Country: {type: string, description: An ISO 3166-1 code of two letters., example: DE}
    Language: {type: string, description: "A BCP 47 tag. In a target, de also covers de-AT.", example: de}

    Traits:
      type: object
      properties:
        os: {$ref: "#/components/schemas/OS"}
        device: {$ref: "#/components/schemas/Device"}
        country: {$ref: "#/components/schemas/Country"}
        language: {$ref: "#/components/schemas/Language"}

    Target:
      type: object
      description: "Where visitors go who have every trait in when, which needs at least one. The language is the visitor's first choice."
      required: [when, url]
      properties:
        when: {$ref: "#/components/schemas/Traits"}
        url: {$ref: "#/components/schemas/Destination"}

    Visit:
      type: object
      description: What one visitor gets. The link's status says why one is refused.
      required: [visitor, url, target, fallback, needsPassword, takesVisit]
      properties:
        visitor: {$ref: "#/components/schemas/Traits"}
        url: {type: string, nullable: true, description: "Null if the visitor is refused, or if the destination was erased, or you may not see where a purged link led."}
        target: {type: integer, minimum: 1, nullable: true, description: "Which target gave the url, counted from 1."}
        fallback: {type: boolean}
        needsPassword: {type: boolean}
        takesVisit: {type: boolean}

    ShortDomainSettings:
      type: object
      properties:
        hosts: {type: array, maxItems: 20, items: {type: string, example: bolt.example}, description: "Required at first, and none can be removed. Short URLs have the first, except that those of default have the base URL."}
        ignoreCase: {type: boolean, description: "A visit that finds no link tries its path with A-Z in lower case, and new aliases are stored so. It cannot be switched off again."}
        wideAliases: {type: boolean, description: "Aliases may be any Unicode text of up to 200 bytes, with inner slashes and full stops."}
        rootRedirect: {type: string, nullable: true, x-omitempty: true, description: Where a visit with no path is sent.}
        accounts: {type: array, maxItems: 1000, items: {type: string}, nullable: true, x-omitempty: true, description: "IDs of the accounts and teams that may make links on it. With none, everyone may."}
        reason: {$ref: "#/components/schemas/Reason"}

    ShortDomain:
      type: object
      required: [name, hosts, prefix, ignoreCase, wideAliases, rootRedirect, mayCreate]
      properties:
        name: {type: string}
        hosts: {type: array, items: {type: string}}
        prefix: {type: string, description: What its short URLs begin with.}
        ignoreCase: {type: boolean}
        wideAliases: {type: boolean}
        rootRedirect: {type: string, nullable: true}
        accounts: {type: array, items: {type: string}, description: Only for admins and auditors.}
        mayCreate: {type: boolean, description: "Whether you can make links on it, for yourself or for a team of yours."}

    ShortDomainList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ShortDomain"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    NewLink:
      type: object
      required: [url]
      properties:
        url: {$ref: "#/components/schemas/Destination"}
        alias: {type: string, maxLength: 200, description: "1 to 64 of A-Z, a-z, 0-9, - and _, or a wide path where the short domain has wideAliases."}
        expiresAt: {$ref: "#/components/schemas/Time"}
        permanent: {type: boolean, description: "Answers 301, can never be retargeted, and cannot have a start, a limit, a password, a fallback, targets or forwarding."}
        title: {type: string, maxLength: 512}
        tags: {type: array, maxItems: 32, items: {type: string, maxLength: 64}}
        externalId: {type: string, maxLength: 255, description: "Your own name for the link. It need not be unique, and a transfer clears it."}
        reuseExisting: {type: boolean, description: "Answers with an active link of yours that has the same url, expiresAt, permanent and short domain, and any externalId that is given, if there is one and neither does more than redirect."}
        reason: {$ref: "#/components/schemas/Reason"}
        owner: {type: string, description: "The ID of a team in which you are at least an editor. An admin can name anyone."}
        shortDomain: {type: string, default: default, description: The name or a host of a short domain.}
        password: {type: string, maxLength: 72, writeOnly: true, description: Up to 72 bytes. A bulk request may have 25.}
        startsAt: {type: string, format: date-time, description: "Until then it is scheduled, and a visit gets 404."}
        maxVisits: {type: integer, minimum: 1, maximum: 1000000, description: "That many get through. Then it is exhausted, and a visit gets 410."}
        fallbackUrl: {type: string, maxLength: 8192, description: "The destination while it is scheduled, expired or exhausted."}
        targets: {type: array, maxItems: 20, items: {$ref: "#/components/schemas/Target"}, description: The first that fits a visitor wins over url. Their URLs may have 16 KiB together.}
        forwardQuery: {type: boolean, description: "Adds the visitor's parameters, but for those that the destination has."}

    BulkLink:
      allOf:
        - {$ref: "#/components/schemas/NewLink"}
        - {type: object, properties: {idempotencyKey: {type: string, maxLength: 255}}}

    Transfer:
      type: object
      required: [to]
      properties:
        to: {type: string, description: The ID of a team or an account.}
        reason: {$ref: "#/components/schemas/Reason"}

    Link:
      type: object
      required: [code, shortUrl, shortDomain, path, url, status, owner, title, tags, permanent, createdAt, expiresAt, revision, blocks, disabled, deletedAt, importedClicks, held, erasedAt, startsAt, maxVisits, hasPassword, fallbackUrl, targets, forwardQuery, externalId]
      properties:
        code: {type: string}
        shortUrl: {type: string}
        shortDomain: {type: string, description: The name of its short domain.}
        path: {type: string, description: "What follows the host in its short URL, decoded."}
        url: {type: string, nullable: true, description: "Null once the link is purged, and in a past state if it was erased."}
        status: {$ref: "#/components/schemas/Status"}
        owner: {type: string, description: "The ID of an account or a team, or anonymous."}
        title: {type: string}
        tags: {type: array, items: {type: string}}
        permanent: {type: boolean}
        createdAt: {$ref: "#/components/schemas/Time"}
        expiresAt: {type: string, format: date-time, nullable: true}
        revision: {type: integer, minimum: 0}
        blocks: {type: array, items: {$ref: "#/components/schemas/Block"}}
        disabled: {type: boolean, description: "Whether it is switched off, even if its status is another."}
        deletedAt: {type: string, format: date-time, nullable: true}
        importedClicks: {type: integer, description: "The total that it was imported with, which is never part of clicks."}
        held: {type: boolean, description: "Whether the link itself is on hold. A hold on one of its accounts does not show here."}
        erasedAt: {type: string, format: date-time, nullable: true, description: "The time of its latest erasure. A state from before that erasure has it too."}
        erased: {type: boolean, description: "Only if an erasure took from this state: the link was erased with nothing kept, or the state is from before its latest erasure."}
        startsAt: {type: string, format: date-time, nullable: true}
        maxVisits: {type: integer, nullable: true}
        hasPassword: {type: boolean}
        fallbackUrl: {type: string, nullable: true}
        targets: {type: array, items: {$ref: "#/components/schemas/Target"}}
        forwardQuery: {type: boolean}
        externalId: {type: string, nullable: true, description: Its present owner's own name for it.}
        visitsTaken: {type: integer, description: Only when a link that has a limit is read or listed as it is now.}
        visit: {$ref: "#/components/schemas/Visit"}
        clicks: {type: integer, description: "Clicks of all time, without bots. Only in lists, and absent if they cannot be read."}
        manageKey: {type: string, description: "Only in the answer that makes an anonymous link. As an API key, it can read that link, delete it and appeal for it."}
        notice: {type: string, description: "In the answer to a repeat, which lacks the manageKey."}

    Stats:
      type: object
      required: [clicks, botClicks, visitors, visitorsMayBeLow, timeZone, utcDays, cutDays, byDay, byReferrer, byCountry, byCity, byDevice, byBrowser, byOs, byTag, byCampaign, byTarget, refused]
      properties:
        clicks: {type: integer, description: "Bots are left out of this, and of every list."}
        botClicks: {type: integer}
        visitors: {type: integer, description: "Distinct people for each link and UTC day, added up."}
        visitorsMayBeLow: {type: boolean, description: "Some clicks were stored with no visitor, or daily totals were filtered by referrer, target, tag or campaign."}
        importedClicks: {type: integer, description: "For one link: the total that it was imported with, whatever the period."}
        timeZone: {type: string}
        utcDays: {type: array, items: {type: string, format: date}, description: "The days of byDay that are UTC days whatever the zone, because only their totals remain."}
        cutDays: {type: array, items: {type: string, format: date}, description: "The UTC days of totals inside which the period begins or ends. Each is counted whole or not at all."}
        byDay: {$ref: "#/components/schemas/Shares"}
        byHour: {type: array, items: {$ref: "#/components/schemas/Share"}, description: "With interval=hour. A key is the hour's start, as an RFC 3339 time in the zone."}
        daysWithoutHours: {type: array, items: {type: string, format: date}, description: "With interval=hour: the days with clicks that byHour lacks, since their totals were kept without hours."}
        byReferrer: {$ref: "#/components/schemas/Shares"}
        byCountry: {$ref: "#/components/schemas/Shares"}
        byCity: {type: array, items: {$ref: "#/components/schemas/Share"}, description: "A key has the city's country, as in Paris, FR."}
        byDevice: {$ref: "#/components/schemas/Shares"}
        byBrowser: {$ref: "#/components/schemas/Shares"}
        byOs: {$ref: "#/components/schemas/Shares"}
        byTag: {type: array, items: {$ref: "#/components/schemas/Share"}, description: "By the tags that links had when they were clicked. A click counts once for each."}
        byCampaign: {type: array, items: {$ref: "#/components/schemas/Share"}, description: "By the utm_campaign that their url had then. Clicks with none are left out."}
        byTarget: {type: array, items: {$ref: "#/components/schemas/Share"}, description: "By the target's number, with 0 for the link's own url."}
        refused: {type: array, items: {$ref: "#/components/schemas/Share"}, description: "People's visits to links that were not active, by status. They are not clicks."}
        topLinks: {$ref: "#/components/schemas/Shares"}

    Shares: {type: array, items: {$ref: "#/components/schemas/Share"}}
    Share:
      type: object
      required: [key, clicks]
      properties:
        key: {type: string, description: "Empty for unknown or no referrer, and (other) for all beyond the largest 100."}
        clicks: {type: integer}

    Block:
      type: object
      required: [id, source, ground, reason, at, automatic]
      properties:
        id: {type: string}
        source: {type: string, enum: [reviewer, report, rule, scanner, sweep, import]}
        automatic: {type: boolean, description: No person had looked at the link.}
        evidence: {type: string, example: "rule:6f1c"}
        unverified: {type: boolean, description: "Its reason and ground were imported, and may be the owner's own. Visitors are not shown them."}
        advisory: {type: string, description: "For a block that rests on Google Safe Browsing: the notice and links to show with its reason."}
        ground: {$ref: "#/components/schemas/Ground"}
        reason: {type: string}
        at: {$ref: "#/components/schemas/Time"}

    LinkList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Link"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}
        clickTotals:
          type: string
          enum: [stale, unavailable]
          description: Present if the links' clicks may be low (stale), or are left out because the click store did not answer (unavailable).

    TagList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/TagCount"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    TagCount:
      type: object
      required: [tag, count]
      properties:
        tag: {type: string}
        count: {type: integer, minimum: 1, description: "The links that have it, purged ones aside."}

    ChangeList:
      type: object
      required: [items, cursor, hasMore]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Change"}}
        cursor: {type: string, minLength: 1, description: "The next request's after."}
        hasMore: {type: boolean, description: "Whether to ask again at once, and not after a wait."}

    Change:
      type: object
      description: "An event as a history shows it, with its link. Of a link that you can no longer read, you get only the transfers, with empty data."
      required: [id, revision, type, at, actor, data, code, link]
      properties:
        id: {type: string, format: uuid}
        revision: {type: integer, minimum: 0}
        type: {type: string, example: LinkCreated}
        at: {$ref: "#/components/schemas/Time"}
        actor: {$ref: "#/components/schemas/Actor"}
        data: {$ref: "#/components/schemas/EventData"}
        withheld: {type: array, items: {type: string}, description: "For an auditor: the private values that were left out of data, whether or not they are empty."}
        erased: {type: array, items: {type: string}, description: "The private values that were erased, whether or not they were empty."}
        code: {type: string}
        link:
          description: "The link as it is now, which may be after later events. Null if it is no longer among those that you follow."
          nullable: true
          allOf: [{$ref: "#/components/schemas/Link"}]

    ImportedLink:
      type: object
      properties:
        url: {$ref: "#/components/schemas/Destination"}
        code: {type: string, description: "A path, or a code such as bolt~sale. With neither this nor path, one is made. Only an admin can bring one that could not be an alias."}
        path: {type: string, description: "In place of code: a path that is taken as it stands, even if it holds a ~."}
        shortDomain: {type: string, description: The name or a host of a short domain that exists.}
        host: {type: string, description: "That of the old short URL. It picks the short domain if it is registered, and otherwise means default."}
        startsAt: {type: string, format: date-time, description: "Until then it is scheduled, and a visit gets 404."}
        maxVisits: {type: integer, minimum: 1, maximum: 1000000, description: "That many get through. Then it is exhausted, and a visit gets 410."}
        fallbackUrl: {type: string, maxLength: 8192, description: "The destination while it is scheduled, expired or exhausted."}
        targets: {type: array, maxItems: 20, items: {$ref: "#/components/schemas/Target"}, description: The first that fits a visitor wins over url.}
        forwardQuery: {type: boolean, description: "Adds the visitor's parameters, but for those that the destination has."}
        visitsTaken: {type: integer, minimum: 0, maximum: 1000000, description: How many of maxVisits have been used.}
        externalId: {type: string, maxLength: 255}
        occurrence: {type: integer, description: "For a link with no code: how many before it have the same url. The two together name it in any later import."}
        title: {type: string, maxLength: 512}
        tags: {type: array, maxItems: 32, items: {type: string, maxLength: 64}}
        createdAt: {$ref: "#/components/schemas/Time"}
        expiresAt: {type: string, format: date-time, description: It may be in the past.}
        importedClicks: {type: integer, minimum: 0}
        permanent: {type: boolean}
        disabled: {type: boolean}
        protected: {type: boolean, description: "It had a password, so it arrives disabled."}
        restrictions:
          type: array
          description: "What limited its visits that the other fields do not say. With any it arrives disabled, and its history says why."
          items: {type: string, enum: [visit-limit, future-start, access-rule]}
        owner: {type: string, description: "Who gets this link, in place of the request's owner."}
        deleted: {type: boolean}
        purged: {type: boolean, description: "It takes its code, and needs no url."}
        blocks: {type: array, maxItems: 32, description: "Kept only for a reviewer or an admin. For anyone else the link arrives disabled.", items: {$ref: "#/components/schemas/ImportedBlock"}}

    ImportedBlock:
      type: object
      properties:
        reason: {type: string, maxLength: 1000, description: Shown to visitors.}
        ground: {$ref: "#/components/schemas/Ground"}
        unverified: {type: boolean, description: Keeps the reason and the ground from visitors.}

    ImportResult:
      type: object
      required: [status]
      properties:
        status: {type: integer, description: "201 if it was created, 200 if it was already there, or that of its problem."}
        code: {type: string}
        shortUrl: {type: string}
        url: {type: string, description: "The destination that was sent, as it is stored."}
        notice: {type: string, description: "How the new link differs from what was sent, as when its blocks were left out."}
        problem: {$ref: "#/components/schemas/Problem"}

    BulkResults:
      type: object
      required: [results]
      properties:
        results: {type: array, items: {$ref: "#/components/schemas/BulkResult"}}

    BulkResult:
      type: object
      required: [status]
      properties:
        status: {type: integer}
        link: {$ref: "#/components/schemas/Link"}
        problem: {$ref: "#/components/schemas/Problem"}

    Event:
      type: object
      required: [id, revision, type, at, actor, data]
      properties:
        id: {type: string, format: uuid}
        revision: {type: integer, minimum: 0}
        type: {type: string, example: LinkCreated}
        at: {$ref: "#/components/schemas/Time"}
        actor: {$ref: "#/components/schemas/Actor"}
        stream: {type: string, description: Only in searches of the log.}
        operation: {type: string, description: "Shared by one command's events. Only in searches of the log."}
        data: {$ref: "#/components/schemas/EventData"}
        withheld: {type: array, items: {type: string}, description: "For an auditor: the private values that were left out of data, whether or not they are empty."}
        erased: {type: array, items: {type: string}, description: "The private values that were erased, whether or not they were empty."}

    Actor:
      type: object
      required: [kind, id]
      properties:
        kind: {type: string, enum: [account, job]}
        id: {type: string}
        keyId: {type: string}
        name: {type: string, description: The account's present name.}

    EventList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Event"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    Profile:
      type: object
      properties:
        name: {type: string, maxLength: 100}
        roles: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Role"}}
        tier: {type: string, pattern: "^[a-z0-9-]{1,32}$"}
        email: {type: string, nullable: true, x-omitempty: true, maxLength: 254, description: "Where notices are mailed. It is kept out of the log. Null or empty removes it."}
        reason: {$ref: "#/components/schemas/Reason"}

    Account:
      type: object
      required: [id, name, roles, tier, createdAt, suspended, deactivated, keys]
      properties:
        id: {type: string}
        name: {type: string}
        roles: {type: array, items: {$ref: "#/components/schemas/Role"}}
        tier: {type: string}
        createdAt: {$ref: "#/components/schemas/Time"}
        email: {type: string, description: "Only for the account itself and admins, and left out while the side table is down. Empty if there is none."}
        suspended: {type: boolean}
        suspensionReason: {type: string}
        deactivated: {type: boolean}
        deactivationReason: {type: string}
        held: {type: boolean, description: "Only if it is on hold, and only for reviewers and auditors. None but an admin is told of their own."}
        teams: {type: object, description: "Its role in each team, by the team's ID.", additionalProperties: {type: string}}
        signedInAt: {type: string, format: date-time, description: The latest single sign-on. An account that an admin made has none.}
        transfer:
          type: object
          description: The latest transfer of all its links.
          required: [to, startedAt, finishedAt]
          properties:
            to: {type: string}
            startedAt: {$ref: "#/components/schemas/Time"}
            finishedAt: {type: string, format: date-time, nullable: true, description: Null while links may be left to give.}
        keys: {type: array, items: {$ref: "#/components/schemas/Key"}}
        key: {type: string, description: Only in the answer that opens the account.}
        notice: {type: string, description: "In the answer to a repeat, which lacks the key: how to replace it."}

    Key:
      type: object
      required: [id, label, createdAt, revokedAt, scopes, expiresAt, lastUsedAt]
      properties:
        id: {type: string}
        label: {type: string}
        createdAt: {$ref: "#/components/schemas/Time"}
        revokedAt: {type: string, format: date-time, nullable: true}
        scopes: {$ref: "#/components/schemas/Scopes"}
        expiresAt: {type: string, format: date-time, nullable: true}
        lastUsedAt: {type: string, format: date-time, nullable: true, description: To the minute.}
        madeBy: {$ref: "#/components/schemas/Actor"}

    Scopes:
      type: array
      description: With none, the key can do all that its account's roles allow.
      items: {type: string, enum: ["links:read", "links:write", "stats:read", review, audit, admin]}

    TeamName:
      type: object
      required: [name]
      properties:
        name: {type: string, maxLength: 100}
        reason: {$ref: "#/components/schemas/Reason"}

    Team:
      type: object
      required: [id, name, role]
      properties:
        id: {type: string}
        name: {type: string}
        role: {type: string, nullable: true, description: "Yours: viewer, editor or manager."}

    TeamList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Team"}}
        nextCursor: {type: string, nullable: true}

    Member:
      type: object
      required: [id, name, role, deactivated]
      properties:
        id: {type: string}
        name: {type: string}
        role: {type: string, nullable: true, description: "viewer, editor or manager; null once removed."}
        deactivated: {type: boolean}

    MemberList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Member"}}
        nextCursor: {type: string, nullable: true}

    AccountList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Account"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    AppealStatus: {type: string, enum: [open, upheld, rejected, closed]}

    Notice:
      type: object
      required: [id, kind, code, createdAt, heading, explanation]
      properties:
        id: {type: string}
        kind: {type: string, enum: [blocked, appeal-upheld, appeal-rejected, appeal-closed]}
        code: {type: string}
        createdAt: {$ref: "#/components/schemas/Time"}
        heading: {type: string}
        reason: {type: string}
        explanation: {type: string, description: "What it means, and what the owner can do."}
        advisory: {type: string, description: What the source of a warning asks to be shown with it.}

    NoticeList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Notice"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    Receipt:
      type: object
      required: [id, receiptUrl]
      properties:
        id: {type: string}
        receiptUrl: {type: string, description: "A page with the outcome. It cannot be guessed, and needs no key."}

    ReportCategory: {type: string, enum: [phishing, malware, spam, illegal, other], description: "A report that names none counts as other."}

    Report:
      type: object
      required: [id, code, status, source, category, reason, createdAt]
      properties:
        id: {type: string}
        code: {type: string}
        status: {type: string, enum: [open, blocked, dismissed]}
        source: {type: string, description: "report for a person's; otherwise rule or scanner."}
        category: {$ref: "#/components/schemas/ReportCategory"}
        reason: {type: string, description: The reporter's statement. Empty once it is erased.}
        erased: {type: boolean, description: "Only if the statement was erased, alone or with its link."}
        evidence: {type: string}
        contact: {type: string}
        decidedBy: {type: string}
        url: {type: string, description: Where the link led when it was reported.}
        linkRevision: {type: integer, description: A revision at which the link led there.}
        destinations: {type: array, items: {type: string}, description: "All that it had then: url, and those of its targets and its fallback."}
        destinationsErased: {type: boolean, description: "Given if some of those were erased, and so are missing."}
        decidedAt: {$ref: "#/components/schemas/Time"}
        decidedByName: {type: string}
        decisionReason: {type: string}
        note: {type: string, description: That of the decision.}
        decided: {type: integer, description: "In the answer to a decision: how many reports it ended."}
        stillOpen: {type: integer, description: "In the same answer: how many of the link's are left. It is absent if that could not be told."}
        createdAt: {$ref: "#/components/schemas/Time"}

    ReportList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Report"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    SeenRevision:
      type: integer
      description: "The link's revision when you looked at it. If its destination has changed since, the answer is 409 (destination-changed). So it is if dismissing with all would lift a later block (block-unseen)."

    ReportCase:
      type: object
      required: [id, code, link, reports, reportCount, lastReportId]
      properties:
        id: {type: string, description: That of its oldest report.}
        code: {type: string}
        link: {$ref: "#/components/schemas/Link"}
        reports: {type: array, description: The oldest 100., items: {$ref: "#/components/schemas/Report"}}
        reportCount: {type: integer}
        lastReportId: {type: string}

    ReportCaseList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ReportCase"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    Appeal:
      type: object
      required: [id, code, status, statement, blockIds, createdAt, decidedAt, reason, link]
      properties:
        id: {type: string}
        code: {type: string}
        statement: {type: string, description: Empty once it is erased.}
        status: {$ref: "#/components/schemas/AppealStatus"}
        blockIds: {type: array, items: {type: string}}
        createdAt: {$ref: "#/components/schemas/Time"}
        decidedAt: {type: string, format: date-time, nullable: true}
        decidedBy: {type: string}
        reason: {type: string, description: That of the decision.}
        link: {$ref: "#/components/schemas/Link"}
        history: {type: array, items: {$ref: "#/components/schemas/Event"}, description: "The link's latest events, oldest first. The events that made its standing and appealed blocks are always there, so revisions may have gaps."}
        reports: {type: array, items: {$ref: "#/components/schemas/Report"}}

    AppealList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Appeal"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    HoldReason: {type: string, maxLength: 4000, description: "A private note, which the owner never sees."}

    ReleaseHold:
      type: object
      required: [reason]
      properties:
        reason: {$ref: "#/components/schemas/HoldReason"}
        placedBy: {type: string, description: "The ID of the account whose hold ends. Without it, your own does or, for an admin, the only one (409, hold-ambiguous, if there are several). It must not be empty."}

    Hold:
      type: object
      description: It has either code or account.
      required: [by, byName, at]
      properties:
        code: {type: string}
        account: {type: string}
        accountName: {type: string}
        by: {type: string, description: The ID of the account that placed it.}
        byName: {type: string}
        at: {$ref: "#/components/schemas/Time"}
        reason: {type: string, description: "Left out if the hold is on your own link, unless you are an admin."}

    HoldList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Hold"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    ErasureReason: {type: string, maxLength: 1000, description: "It stays in the log in the open, so it must not quote what is erased."}

    ErasurePreview:
      type: object
      required: [code, purges, keepsCurrent, values, counts, contacts, remains]
      properties:
        code: {type: string}
        report: {type: string, description: Only for the erasure of a report.}
        preview: {type: string, description: "Only for the erasure of a link: an ID for that erasure to name, so that it takes nothing else."}
        purges: {type: boolean, description: The link would stop redirecting for good.}
        keepsCurrent: {type: boolean, description: The link would stay as it is. A purged link has nothing to keep.}
        values: {type: array, items: {$ref: "#/components/schemas/PreviewedValue"}, description: The first 200 of the values that would go. Empty ones are left out.}
        counts: {type: object, additionalProperties: {type: integer}, description: "How many would go in all, by name."}
        contacts: {type: integer, description: How many reporters' contacts would go.}
        remains: {type: array, items: {type: string}, description: "What would stay, and where, in words for people."}
        refusal:
          description: "Only if the erasure would be refused now, with link-held or appeal-open."
          allOf: [{$ref: "#/components/schemas/Problem"}]

    PreviewedValue:
      type: object
      required: [stream, revision, name, event]
      properties:
        stream: {type: string, example: link-menu}
        revision: {type: integer, minimum: 0}
        name: {type: string, example: url}
        event: {type: string, example: LinkCreated}
        text: {type: string, description: Left out for a password's hash.}

    Sweep:
      type: object
      required: [id, status, links, reason, ground, by, createdAt]
      properties:
        id: {type: string}
        domain: {type: string}
        account: {type: string}
        from: {$ref: "#/components/schemas/Time"}
        to: {$ref: "#/components/schemas/Time"}
        reason: {type: string}
        by: {type: string}
        status: {type: string, enum: [running, finished, undoing, partly-undone, undone]}
        stillBlocked: {type: integer, description: "While it is partly-undone: the links of the reviewer who undid it, which stay blocked."}
        links: {type: integer, description: How many it has taken on so far.}
        ground: {$ref: "#/components/schemas/Ground"}
        createdAt: {$ref: "#/components/schemas/Time"}

    SweepList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Sweep"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    Transparency:
      type: object
      required: [from, to, reports, findings, blocks, appeals]
      properties:
        from: {type: string, format: date-time, nullable: true}
        to: {type: string, format: date-time, nullable: true, description: Not included.}
        reports: {$ref: "#/components/schemas/ReportFigures"}
        findings: {$ref: "#/components/schemas/ReportFigures"}
        blocks: {$ref: "#/components/schemas/BlockFigures"}
        appeals: {$ref: "#/components/schemas/AppealFigures"}

    ReportFigures:
      type: object
      description: "Under reports are the public's. Under findings are those of rules, feeds and scanners."
      required: [filed, blocked, dismissed, open, byCategory, medianSecondsToDecision]
      properties:
        filed: {type: integer}
        blocked: {type: integer, description: "Decided in the period, whenever they were filed."}
        dismissed: {type: integer, description: "Decided in the period, whenever they were filed."}
        open: {type: integer, description: "Filed in the period, and not decided by its end."}
        byCategory: {type: object, additionalProperties: {type: integer}, description: "Divides filed. One with no category is other."}
        medianSecondsToDecision: {type: number, nullable: true, description: Over blocked and dismissed.}

    BlockFigures:
      type: object
      required: [total, automatic, manual, bySource, byGround, lifted]
      properties:
        total: {type: integer, description: "Made in the period, on one link each, even if they were lifted later."}
        automatic: {type: integer, description: Made by a rule or a feed before any person had looked.}
        manual: {type: integer, description: "The rest, with sweeps and imports."}
        bySource: {type: object, additionalProperties: {type: integer}}
        byGround: {type: object, additionalProperties: {type: integer}}
        lifted: {type: integer, description: "Lifted in the period, whenever they were made."}

    AppealFigures:
      type: object
      required: [filed, upheld, rejected, closed, open, medianSecondsToDecision]
      properties:
        filed: {type: integer}
        upheld: {type: integer, description: "Decided in the period, whenever they were filed."}
        rejected: {type: integer, description: "Decided in the period, whenever they were filed."}
        closed: {type: integer, description: "Ended in the period, because their blocks were lifted some other way."}
        open: {type: integer, description: "Filed in the period, and not ended by its end."}
        medianSecondsToDecision: {type: number, nullable: true, description: Over upheld and rejected.}

    Portion:
      type: object
      required: [used, limit]
      properties:
        used: {type: integer}
        limit: {type: integer}
    DryRun:
      type: object
      required: [count, items, nextCursor]
      properties:
        count: {type: integer, description: Purged links are not counted.}
        items: {type: array, items: {$ref: "#/components/schemas/Link"}}
        nextCursor: {type: string, nullable: true, description: For GET /links with the same domain or owner.}

    Rule:
      type: object
      required: [id, reason, createdAt]
      properties:
        id: {type: string}
        domain: {type: string}
        urlPrefix: {type: string}
        reason: {type: string}
        createdAt: {$ref: "#/components/schemas/Time"}

    RuleList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Rule"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    Webhook:
      type: object
      required: [id, url, topics, createdAt]
      properties:
        id: {type: string}
        url: {type: string}
        secret: {type: string}
        notice: {type: string, description: "In the answer to a repeat, which lacks the secret: how to replace it."}
        owner: {type: string, description: "Whose links it hears of. Absent for the whole service."}
        sponsor: {type: string, description: "The account that answers for the webhook's URL. Events wait while it or its key lacks access."}
        expiresAt: {type: string, format: date-time, description: "When the key that was given the secret expires. Events then wait."}
        oldSecretUntil: {type: string, format: date-time, description: "When the secret before the last rotation stops signing."}
        lastError: {type: string, description: "What holds it up: a failing event, a hold, or the pause after a restore."}
        topics: {type: array, items: {type: string}}
        behind: {type: integer, description: "Events that it has not yet passed, up to a limit."}
        setAside: {type: integer, description: "Events that are tried out of their turn."}
        dropped: {type: integer, description: "Events that found its queue full, and are never sent."}
        undelivered:
          type: array
          description: "Left out of lists."
          items:
            type: object
            required: [eventId, state, attempts, last]
            properties:
              eventId: {type: string}
              state: {type: string, enum: [failing, set-aside, skipped]}
              attempts: {type: integer}
              last: {$ref: "#/components/schemas/Delivery"}
        createdAt: {$ref: "#/components/schemas/Time"}

    Delivery:
      type: object
      required: [id, eventId, type, at, milliseconds, delivered]
      properties:
        id: {type: string}
        eventId: {type: string, description: "What the receiver got as webhook-id."}
        type: {type: string}
        code: {type: string}
        at: {$ref: "#/components/schemas/Time"}
        milliseconds: {type: integer}
        delivered: {type: boolean}
        status: {type: integer, description: "Absent if the endpoint gave no answer."}
        answer: {type: string, description: "The first 256 bytes of its body, as one line. It is not to be trusted."}
        error: {type: string}

    DeliveryList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Delivery"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    WebhookList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Webhook"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    Disclosure:
      type: object
      required: [envelope, data, private]
      properties:
        envelope: {type: object, additionalProperties: true}
        data: {type: object, additionalProperties: true}
        private: {type: object, description: The private values by name., additionalProperties: {$ref: "#/components/schemas/DisclosedValue"}}

    DisclosedValue:
      type: object
      description: A value with its salt or, if it is withheld or erased, only their digest.
      properties:
        salt: {type: string}
        value: {type: string, description: Left out if it is empty.}
        digest: {type: string}
        erasure: {type: integer, description: "Only if it was erased: the revision of the ValuesErased that lists it. -1 means that it is blank and none does, which is damage."}

    DisclosureList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Disclosure"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    ProvenEvent:
      type: object
      required: [event, index, proof]
      properties:
        event: {$ref: "#/components/schemas/Disclosure"}
        index: {type: integer}
        proof: {type: array, items: {type: string}}

    Evidence:
      type: object
      required: [format, code, events, actors, checkpoint, statement]
      properties:
        format: {type: string}
        code: {type: string}
        events: {type: array, items: {$ref: "#/components/schemas/ProvenEvent"}}
        actors: {type: object, additionalProperties: {type: string}}
        checkpoint: {type: string}
        statement: {type: string}

    Checkpoint:
      type: object
      required: [checkpoint]
      properties:
        checkpoint: {type: string, description: A signed note.}

    ConsistencyProof:
      type: object
      required: [from, to, proof]
      properties:
        from: {type: integer, format: int64}
        to: {type: integer, format: int64}
        proof: {type: array, items: {type: string}, description: "The hashes of an RFC 6962 consistency proof, in base64."}

    Restart:
      type: object
      required: [at, index]
      properties:
        at: {type: string, format: date-time}
        restoredFrom: {type: string, format: date-time, description: "When the backup was taken. A recovery has none."}
        recoveryReason: {type: string}
        index: {type: integer, format: int64, description: "The record's place in the log, from 0."}
        event: {$ref: "#/components/schemas/Disclosure"}
        proof: {type: array, items: {type: string}, description: "The event's RFC 6962 audit path, in base64."}

    RestartList:
      type: object
      required: [restarts]
      properties:
        restarts: {type: array, items: {$ref: "#/components/schemas/Restart"}}

    PublicKey:
      type: object
      required: [publicKey]
      properties:
        publicKey: {type: string}

    SigningKey:
      type: object
      required: [publicKey, recordedAt, current]
      properties:
        publicKey: {type: string}
        recordedAt: {type: string, format: date-time}
        current: {type: boolean}
        reason: {type: string, description: Why it replaced the key before it.}

    SigningKeyList:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/SigningKey"}}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}

    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string, description: "A stable name for the cause. Later releases add more, so treat one that you do not know by its status.", example: "urn:linkledger:problem:alias-taken"}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        field: {type: string, description: "The field, parameter or header at fault."}
        retryAfter: {type: integer, description: "Seconds to wait, on a 429."}
        suggestions: {type: array, items: {type: string}, description: "Free aliases, when the one asked for is taken."}
