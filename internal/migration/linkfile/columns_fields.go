package linkfile

import (
	"slices"
	"strings"
)

// A field is something that a column can say of a link.
type field int

const (
	fieldURL field = iota
	fieldCode
	fieldShortURL
	fieldDomain
	fieldTitle
	fieldTags
	fieldCreatedAt
	fieldExpiresAt
	fieldStartsAt
	fieldMaxClicks
	fieldClicks
	fieldImportedClicks
	fieldCustomLinks
	fieldOwner
	fieldShortDomain
	fieldPath
	fieldVisitsTaken
	fieldFallbackURL
	fieldTargets
	fieldForwardQuery
	fieldExternalID
	fieldPermanent
	fieldStatus
	fieldEnabled
	fieldDisabled
	fieldExpired
	fieldDeleted
	fieldPurged
	fieldRestricted
	fieldBanned
	fieldPassword
	fieldBlocks
	fieldCount
)

// firstStateField and those after it are the states.
const firstStateField = fieldStatus

// fieldNames are as --map takes them.
var fieldNames = [fieldCount]string{
	"url", "code", "shortUrl", "domain", "title", "tags", "createdAt", "expiresAt", "startsAt", "maxClicks", "clicks",
	"importedClicks", "customBitlinks", "owner", "shortDomain", "path", "visitsTaken", "fallbackUrl", "targets",
	"forwardQuery", "externalId", "permanent", "status", "enabled", "disabled", "expired", "deleted", "purged",
	"restricted", "banned", "password", "blocks",
}

// fieldHeaders gives each field's folded headers, in groups from the surest to the least sure.
var fieldHeaders = [fieldCount][]string{
	fieldURL: {
		"longurl longlink originalurl originallink destinationurl destinationlink desturl targeturl targetlink " +
			"redirecturl urllong urloriginal zielurl",
		"destination dest target redirectto redirectsto fullurl fulllink landingpage landingpageurl finalurl " +
			"ziel destino",
		"url",
		"link uri href weblink hyperlink urls links",
		"redirect original long to newurl newlink webaddress website address",
	},
	fieldCode: {
		"shortcode keyword slug backhalf customslug customalias customcode linkcode urlcode slashtag",
		"code alias",
		"key hash shortid shortname path",
	},
	fieldShortURL: {
		"shorturl shortlink bitlink shortenedurl shortenedlink urlshort tinyurl kurzlink",
		"short shortened",
		"link",
		"url",
	},
	fieldDomain: {"domain shortdomain customdomain"},
	fieldTitle:  {"title linktitle pagetitle titel titre", "name linkname", "description", "label"},
	fieldTags:   {"tags", "tag labels", "categories category"},
	fieldCreatedAt: {
		"createdat created createdon datecreated createddate creationdate createdtime creationtime createdutc " +
			"createdatutc",
		"timestamp dateadded added",
		"date datum",
	},
	fieldExpiresAt: {
		"expiresat expires expireson expireat expirein expiredat expiry expirydate expiration expirationdate " +
			"expiresutc validuntil",
	},
	fieldStartsAt: {"validsince validfrom activefrom notbefore startsat startat startson startdate"},
	fieldMaxClicks: {
		"maxvisits maxclicks visitlimit visitslimit clicklimit clickslimit maximumvisits maximumclicks " +
			"maxhits hitlimit maxviews viewlimit maxuses uselimit usagelimit " +
			"expireaftervisits expiresaftervisits expireafterclicks expiresafterclicks expirationclicks expiryclicks",
	},
	fieldClicks: {
		"clicks totalclicks clickcount clickstotal visits totalvisits visitcount visitscount visitssummarytotal " +
			"hits klicks",
		"views engagements totalengagements",
	},
	fieldImportedClicks: {"importedclicks"},
	fieldExternalID:     {"externalid"},
	fieldCustomLinks:    {"custombitlinks"},
	// In a spreadsheet, "Owner" is more likely a person to ask than an account. Only our own dialect reads it.
	fieldOwner:     nil,
	fieldPermanent: {"permanent ispermanent"},
	fieldStatus:    {"status state linkstatus linkstate"},
	fieldEnabled:   {"enabled isenabled active isactive"},
	fieldDisabled:  {"disabled isdisabled disabledat inactive isinactive deactivated paused ispaused"},
	fieldExpired:   {"expired isexpired hasexpired"},
	fieldDeleted:   {"deleted isdeleted deletedat removed trashed"},
	fieldPurged:    {"purged"},
	fieldRestricted: {
		"restricted isrestricted private isprivate secretkey onetime isonetime onetimeuse singleuse issingleuse " +
			"requirelogin requireslogin loginrequired requireauth requiresauth authrequired " +
			"allowedips ipallowlist ipwhitelist allowedusers allowedemails allowedcountries blockedcountries " +
			"blockedips",
	},
	fieldBanned:   {"banned ban blocked spam suspended issuspended flagged isflagged malicious phishing gesperrt"},
	fieldPassword: {"password protected isprotected passwd pwd passcode passphrase passwort kennwort"},
	fieldBlocks:   {"blocks"},
}

func (f field) String() string { return fieldNames[f] }

// isAddress reports whether the field says where a link is, or where it leads.
func (f field) isAddress() bool { return f == fieldURL || f == fieldCode || f == fieldShortURL }

// isState reports whether the field can close a link. Every column of such a field is read, not only the best.
func (f field) isState() bool { return f >= firstStateField }

// isLimit reports whether the field can close a link by its value: a time or a number of visits.
func (f field) isLimit() bool {
	return f == fieldExpiresAt || f == fieldStartsAt || f == fieldMaxClicks
}

const noMatch = -1

// matches reports whether a folded header may mean the field.
func (f field) matches(name string) bool { return f.rank(name) != noMatch }

// rank says how surely a folded header means the field, from 0 for the surest, or gives noMatch.
func (f field) rank(name string) int {
	rank := slices.IndexFunc(fieldHeaders[f], func(group string) bool { return oneOf(name, group) })
	switch {
	case f == fieldPassword && mentionsPassword(name), f == fieldBanned && mentionsBan(name):
		return 0
	case f == fieldExpiresAt && rank == noMatch && mentionsExpiry(name):
		return len(fieldHeaders[f])
	}
	return rank
}

// mentionsPassword takes "haspassword" and "passwordhash", but not "nopassword".
func mentionsPassword(name string) bool {
	return !isNegated(name) && strings.Contains(name, "password")
}

// mentionsBan takes "isbanned" and "markedasspam", but not "unblocked".
func mentionsBan(name string) bool {
	return !isNegated(name) &&
		(strings.Contains(name, "banned") || strings.Contains(name, "blocked") || strings.HasSuffix(name, "spam"))
}

func isNegated(name string) bool {
	return strings.HasPrefix(name, "un") || strings.HasPrefix(name, "no")
}

// mentionsExpiry takes "expirationtime", but not the flag "expired", "expiredurl" or "expiresafterclicks".
func mentionsExpiry(name string) bool {
	return strings.HasPrefix(name, "expir") && name != "expired" && !strings.HasSuffix(name, "url") &&
		!fieldMaxClicks.matches(name)
}

// fieldNamed finds the field of a --map entry. A state may be called by any of its headers.
func fieldNamed(name string) (field, bool) {
	for f := range fieldCount {
		if fold(name) == fold(f.String()) || f.isState() && f.matches(fold(name)) {
			return f, true
		}
	}
	return 0, false
}
