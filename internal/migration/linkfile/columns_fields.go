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

// isState reports whether the field can close a link. Every column of such a field is read, not only the best.
func (f field) isState() bool { return f >= fieldStatus }

// isLimit reports whether the field can close a link by its value: a time or a number of visits.
func (f field) isLimit() bool {
	return f == fieldExpiresAt || f == fieldStartsAt || f == fieldMaxClicks
}

func (f field) String() string {
	return [fieldCount]string{
		"url", "code", "shortUrl", "domain", "title", "tags", "createdAt", "expiresAt", "startsAt", "maxClicks", "clicks", "importedClicks",
		"customBitlinks", "owner", "permanent", "status", "enabled", "disabled", "expired", "deleted", "purged",
		"restricted", "banned", "password", "blocks",
	}[f]
}

// aliases gives a field's folded headers, in groups from the surest to the least sure.
func (f field) aliases() []string {
	return [fieldCount][]string{
		fieldURL: {
			"longurl longlink originalurl originallink destinationurl destinationlink desturl targeturl targetlink redirecturl urllong urloriginal zielurl",
			"destination dest target redirectto redirectsto fullurl fulllink landingpage landingpageurl finalurl ziel destino",
			"url", "link uri href weblink hyperlink urls links", "redirect original long to newurl newlink webaddress website address",
		},
		fieldCode:      {"shortcode keyword slug backhalf customslug customalias customcode linkcode urlcode slashtag", "code alias", "key hash shortid shortname path"},
		fieldShortURL:  {"shorturl shortlink bitlink shortenedurl shortenedlink urlshort tinyurl kurzlink", "short shortened", "link", "url"},
		fieldDomain:    {"domain shortdomain customdomain"},
		fieldTitle:     {"title linktitle pagetitle titel titre", "name linkname", "description", "label"},
		fieldTags:      {"tags", "tag labels", "categories category"},
		fieldCreatedAt: {"createdat created createdon datecreated createddate creationdate createdtime creationtime createdutc createdatutc", "timestamp dateadded added", "date datum"},
		fieldExpiresAt: {"expiresat expires expireson expireat expirein expiredat expiry expirydate expiration expirationdate expiresutc validuntil"},
		fieldStartsAt:  {"validsince validfrom activefrom notbefore startsat startat startson startdate"},
		fieldMaxClicks: {
			"maxvisits maxclicks visitlimit visitslimit clicklimit clickslimit maximumvisits maximumclicks " +
				"maxhits hitlimit maxviews viewlimit maxuses uselimit usagelimit " +
				"expireaftervisits expiresaftervisits expireafterclicks expiresafterclicks expirationclicks expiryclicks",
		},
		fieldClicks:         {"clicks totalclicks clickcount clickstotal visits totalvisits visitcount visitscount visitssummarytotal hits klicks", "views engagements totalengagements"},
		fieldImportedClicks: {"importedclicks"},
		fieldCustomLinks:    {"custombitlinks"},
		fieldOwner:          nil, // Only our own files say whose account it is; see newColumns.
		fieldPermanent:      {"permanent ispermanent"},
		fieldStatus:         {"status state linkstatus linkstate"},
		fieldEnabled:        {"enabled isenabled active isactive"},
		fieldDisabled:       {"disabled isdisabled disabledat inactive isinactive deactivated paused ispaused"},
		fieldExpired:        {"expired isexpired hasexpired"},
		fieldDeleted:        {"deleted isdeleted deletedat removed trashed"},
		fieldPurged:         {"purged"},
		fieldRestricted: {
			"restricted isrestricted private isprivate secretkey onetime isonetime onetimeuse singleuse issingleuse " +
				"requirelogin requireslogin loginrequired requireauth requiresauth authrequired " +
				"allowedips ipallowlist ipwhitelist allowedusers allowedemails allowedcountries blockedcountries blockedips",
		},
		fieldBanned:   {"banned ban blocked spam suspended issuspended flagged isflagged malicious phishing gesperrt"},
		fieldPassword: {"password protected isprotected passwd pwd passcode passphrase passwort kennwort"},
		fieldBlocks:   {"blocks"},
	}[f]
}

// rank says how surely a folded header is the field's: 0 is surest, and -1 is not at all.
func (f field) rank(name string) int {
	switch negated := strings.HasPrefix(name, "un") || strings.HasPrefix(name, "no"); {
	case f == fieldPassword && !negated && strings.Contains(name, "password"),
		f == fieldBanned && !negated && (strings.Contains(name, "banned") || strings.Contains(name, "blocked") || strings.HasSuffix(name, "spam")):
		return 0
	}
	rank := slices.IndexFunc(f.aliases(), func(group string) bool { return oneOf(name, group) })
	if rank < 0 && f == fieldExpiresAt && mayBeExpiry(name) {
		return len(f.aliases())
	}
	return rank
}

// mayBeExpiry leaves out the flag "expired", where an expired link leads, and an expiry by visits.
func mayBeExpiry(name string) bool {
	return strings.HasPrefix(name, "expir") && name != "expired" && !strings.HasSuffix(name, "url") &&
		fieldMaxClicks.rank(name) < 0
}

// fieldNamed finds the field of a --map entry.
func fieldNamed(name string) (field, bool) {
	name = fold(name)
	for f := range fieldCount {
		if name == fold(f.String()) || f.isState() && f.rank(name) == 0 {
			return f, true
		}
	}
	return 0, false
}

func fieldNames() string {
	var names []string
	for f := range fieldCount {
		names = append(names, f.String())
	}
	return strings.Join(names, ", ")
}
