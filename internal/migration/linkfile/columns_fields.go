package linkfile

import (
	"regexp"
	"slices"
)

// A field is something that a column can say of a link.
type field int

const (
	// fieldIgnored comes first, so that no other field takes its columns.
	fieldIgnored field = iota
	fieldURL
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
	fieldIOS
	fieldAndroid
	fieldDesktop
	fieldCountries
	fieldHasRules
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

// fieldNames are what a field is called.
type fieldNames struct {
	// flag is as --map takes it.
	flag string
	// headers are folded, in groups from the surest to the least sure.
	headers []string
}

func named(flag string, headers ...string) fieldNames { return fieldNames{flag, headers} }

// fields is the table of column names. A field with no headers is read only from a product's own file, or by --map.
var fields = [fieldCount]fieldNames{
	// These hold dates, or yes and no, that close no link.
	fieldIgnored: named("ignore",
		"updated updatedat updatedon dateupdated lastupdated modified modifiedat datemodified lastmodified lastedit "+
			"lastclick lastclicked lastclickedat lastvisit lastvisited lastaccessed lastleadat lastconversionat "+
			"leads conversions sales revenue saleamount id userid domainid bannedbyid crawlable publicstats doindex "+
			"trackconversion proxy rewrite teststartedat testcompletedat visitssummarybots visitssummarynonbots"),
	fieldURL: named("url",
		"longurl longlink originalurl originallink destinationurl destinationlink desturl targeturl targetlink "+
			"redirecturl urllong urloriginal zielurl",
		"destination dest target redirectto redirectsto fullurl fulllink landingpage landingpageurl finalurl "+
			"ziel destino",
		"url",
		"link uri href weblink hyperlink urls links",
		"redirect original long to newurl newlink webaddress website address"),
	fieldCode: named("code",
		"shortcode keyword slug backhalf customslug customalias customcode linkcode urlcode slashtag",
		"code alias",
		"key hash shortid shortname path"),
	fieldShortURL: named("shortUrl",
		"shorturl shortlink bitlink shortenedurl shortenedlink urlshort tinyurl kurzlink",
		"short shortened",
		"link",
		"url"),
	fieldDomain: named("domain", "domain shortdomain customdomain"),
	fieldTitle:  named("title", "title linktitle pagetitle titel titre", "name linkname", "description", "label"),
	fieldTags:   named("tags", "tags", "tag labels", "categories category"),
	fieldCreatedAt: named("createdAt",
		"createdat created createdon datecreated createddate creationdate createdtime creationtime createdutc "+
			"createdatutc erstellt erstelltam crééle",
		"timestamp dateadded added",
		"date datum"),
	fieldExpiresAt: named("expiresAt",
		"expiresat expires expireson expireat expirein expiredat expiry expirydate expiration expirationdate "+
			"expiresutc validuntil ablaufdatum gültigbis datedexpiration caducidad"),
	fieldStartsAt: named("startsAt", "validsince validfrom activefrom notbefore startsat startat startson startdate"),
	fieldMaxClicks: named("maxClicks",
		"maxvisits maxclicks visitlimit visitslimit clicklimit clickslimit maximumvisits maximumclicks "+
			"maxhits hitlimit maxviews viewlimit maxuses uselimit usagelimit "+
			"expireaftervisits expiresaftervisits expireafterclicks expiresafterclicks expirationclicks expiryclicks"),
	fieldClicks: named("clicks",
		"clicks totalclicks clickcount clickstotal visits totalvisits visitcount visitscount visitstotal "+
			"visitssummarytotal hits klicks",
		"views engagements totalengagements"),
	fieldImportedClicks: named("importedClicks", "importedclicks"),
	fieldCustomLinks:    named("customBitlinks", "custombitlinks custombitlink customlinks customlink"),
	// In a spreadsheet, "Owner" is more likely a person to ask than an account.
	fieldOwner:        named("owner"),
	fieldShortDomain:  named("shortDomain"),
	fieldPath:         named("path"),
	fieldVisitsTaken:  named("visitsTaken", "visitstaken"),
	fieldFallbackURL:  named("fallbackUrl", "fallbackurl expiredurl expiryurl expirationurl"),
	fieldTargets:      named("targets"),
	fieldIOS:          named("ios", "iosurl devicelongurlsios"),
	fieldAndroid:      named("android", "androidurl devicelongurlsandroid"),
	fieldDesktop:      named("desktop", "desktopurl devicelongurlsdesktop"),
	fieldCountries:    named("geo"),
	fieldHasRules:     named("hasRedirectRules", "hasredirectrules"),
	fieldForwardQuery: named("forwardQuery", "forwardquery"),
	fieldExternalID:   named("externalId", "externalid"),
	fieldPermanent:    named("permanent", "permanent ispermanent"),
	fieldStatus:       named("status", "status state linkstatus linkstate"),
	fieldEnabled:      named("enabled", "enabled isenabled active isactive actif aktiv activo attivo ativo actief"),
	fieldDisabled: named("disabled",
		"disabled isdisabled disabledat inactive isinactive deactivated paused ispaused deaktiviert désactivé"),
	fieldExpired: named("expired", "expired isexpired hasexpired"),
	fieldDeleted: named("deleted", "deleted isdeleted deletedat removed trashed"),
	fieldPurged:  named("purged", "purged"),
	fieldRestricted: named("restricted",
		"restricted isrestricted private isprivate secretkey onetime isonetime onetimeuse singleuse issingleuse "+
			"requirelogin requireslogin loginrequired requireauth requiresauth authrequired "+
			"allowedips ipallowlist ipwhitelist allowedusers allowedemails allowedcountries blockedcountries "+
			"blockedips conditions"),
	fieldBanned: named("banned",
		"banned ban blocked spam suspended issuspended flagged isflagged malicious phishing gesperrt"),
	fieldPassword: named("password",
		"password protected isprotected passwd pwd passcode passphrase passwort kennwort motdepasse contraseña"),
	fieldBlocks: named("blocks", "blocks"),
}

func (f field) String() string { return fields[f].flag }

// isAddress reports whether the field says where a link is, or where it leads.
func (f field) isAddress() bool { return f == fieldURL || f == fieldCode || f == fieldShortURL }

// isState reports whether the field can close a link. Every column of such a field is read, not only the best.
func (f field) isState() bool { return f >= firstStateField }

// isLimit reports whether the field can close a link by its value: a time or a number of visits.
func (f field) isLimit() bool {
	return f == fieldExpiresAt || f == fieldStartsAt || f == fieldMaxClicks
}

func (f field) mayBeTime() bool {
	return f == fieldCreatedAt || f == fieldExpiresAt || f == fieldStartsAt || f.isState()
}

func (f field) isCount() bool {
	return f == fieldClicks || f == fieldImportedClicks || f == fieldMaxClicks || f == fieldVisitsTaken
}

// isKnownName reports whether a folded header is in the table.
func isKnownName(name string) bool {
	return slices.ContainsFunc(fields[:], func(f fieldNames) bool { return f.rank(name) != noMatch })
}

// hasName reports whether a folded header may mean a field that passes a test.
func hasName(name string, test func(field) bool) bool {
	for f := range fieldCount {
		if test(f) && f.matches(name) {
			return true
		}
	}
	return false
}

var (
	// mentions match the headers that are not in the table, but name something that closes a link.
	mentions = map[field]*regexp.Regexp{
		fieldPassword:  regexp.MustCompile(`password`),
		fieldBanned:    regexp.MustCompile(`banned|blocked|spam$`),
		fieldExpiresAt: regexp.MustCompile(`^expir`),
	}
	// negated matches a header such as "nopassword" or "unblocked".
	negated = regexp.MustCompile(`^(?:un|no)`)
)

const noMatch = -1

// matches reports whether a folded header may mean the field.
func (f field) matches(name string) bool { return f.rank(name) != noMatch }

// rank says how surely a folded header means the field, from 0 for the surest, or gives noMatch.
func (f field) rank(name string) int {
	if mentions[f] != nil && mentions[f].MatchString(name) && !negated.MatchString(name) && !isKnownName(name) {
		return len(fields[f].headers)
	}
	return fields[f].rank(name)
}

func (f fieldNames) rank(name string) int {
	return slices.IndexFunc(f.headers, func(group string) bool { return oneOf(name, group) })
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
