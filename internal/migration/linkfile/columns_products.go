package linkfile

import (
	"slices"
	"strings"

	"linkledger/wire"
)

// A dialect is what is peculiar to one product's files.
type dialect struct {
	// product is empty for a file of unknown origin.
	product string
	// escaped has the characters before which the product puts an apostrophe.
	escaped string
	// tagSeparator is empty if it must be guessed from each cell.
	tagSeparator string
	// codeHasSlashes means that a code is written /menu/.
	codeHasSlashes bool
	// headers mean their fields only in this dialect.
	headers map[field]string
	// omitted is a note on the restrictions that the product's file does not state.
	omitted string
	// risk is File.Risk, unless a column of passwords has been added.
	risk string
	// hasHTMLTitles means that a title is written Tea &amp; cake.
	hasHTMLTitles bool
}

const ourProduct = "Linkledger"

func (d dialect) isOurs() bool { return d.product == ourProduct }

const dubIgnoresCase = "Dub ignores the case of a code, so /MENU reached /menu; " +
	"here that needs a short domain that ignores case."

var (
	ourJSON = dialect{product: ourProduct, headers: map[field]string{
		fieldOwner: "owner", fieldShortDomain: "shortDomain", fieldPath: "path", fieldTargets: "targets",
	}}
	ourCSV = dialect{product: ourProduct, headers: ourJSON.headers, escaped: wire.EscapedStarts}
	// An archived link still redirects, in Dub as in Bitly.
	dubCSV = dialect{
		product: "Dub", escaped: wire.FormulaStarts, tagSeparator: ",",
		headers: map[field]string{fieldIgnored: "archived"},
		omitted: "Dub's CSV does not say which links have a password or an expiry, or are disabled, and it may lack " +
			"those that are archived or in folders; the pages of its GET /links have them. " + dubIgnoresCase,
		risk: "Dub's CSV does not say which links have a password, so those would be open to everyone",
	}
	dubJSON = dialect{product: "Dub", omitted: dubIgnoresCase, headers: map[field]string{
		fieldIgnored: "archived", fieldIOS: "ios", fieldAndroid: "android", fieldCountries: "geo",
	}}
	bitly     = dialect{product: "Bitly", headers: map[field]string{fieldIgnored: "archived"}}
	shlinkCSV = dialect{
		product: "Shlink", tagSeparator: "|",
		omitted: "Shlink's CSV does not say which links have a visit limit, a start or an expiry, so those " +
			"arrive open, nor which forward queries; the pages of GET /rest/v3/short-urls do.",
	}
	// In Kutt's listing for admins, the link is an object.
	kutt          = dialect{product: "Kutt", headers: map[field]string{fieldCode: "address", fieldShortURL: "link.url"}}
	golink        = dialect{product: "golink", headers: map[field]string{fieldCode: "short"}}
	yourls        = dialect{product: "YOURLS", hasHTMLTitles: true}
	redirectPairs = dialect{codeHasSlashes: true, headers: map[field]string{fieldCode: "source"}}
	yourlsPlugin  = dialect{product: "YOURLS", codeHasSlashes: true, headers: redirectPairs.headers}
)

// A signature recognises a dialect by folded headers, all of which a file must have.
type signature struct {
	headers                          string
	onlyJSON, onlyCSV, noMoreHeaders bool
	dialect                          dialect
}

// signatures are tried in order.
var signatures = []signature{
	{headers: "code url importedclicks", onlyJSON: true, dialect: ourJSON},
	{headers: "code url purged blocks", onlyJSON: true, dialect: ourJSON},
	{headers: "code url importedclicks", dialect: ourCSV},
	{headers: "code url purged blocks", dialect: ourCSV},
	{headers: "shortlink destinationurl", onlyCSV: true, dialect: dubCSV},
	{headers: "address target", dialect: kutt},
	{headers: "link longurl", onlyJSON: true, dialect: bitly},
	{headers: "link customlink", onlyCSV: true, dialect: bitly},
	{headers: "key url shortlink", onlyJSON: true, dialect: dubJSON},
	{headers: "short long lastedit", onlyJSON: true, dialect: golink},
	{headers: "createdat shorturl longurl visits", dialect: shlinkCSV},
	{headers: "longurl shortcode", dialect: dialect{product: "Shlink"}},
	{headers: "longurl shorturl", dialect: dialect{product: "Shlink"}},
	{headers: "keyword url", dialect: yourls},
	{headers: "shorturl url timestamp", dialect: yourls},
	{headers: "source target hits", dialect: yourlsPlugin},
	{headers: "source target", noMoreHeaders: true, dialect: redirectPairs},
	{headers: "source destination", noMoreHeaders: true, dialect: redirectPairs},
}

// dialectOf recognises a product by its folded headers.
func dialectOf(names []string, isJSON bool) dialect {
	isMissing := func(name string) bool { return !slices.Contains(names, name) }
	for _, s := range signatures {
		switch needed := strings.Fields(s.headers); {
		case s.onlyJSON && !isJSON, s.onlyCSV && isJSON, s.noMoreHeaders && len(names) != len(needed):
		case !slices.ContainsFunc(needed, isMissing):
			return s.dialect
		}
	}
	return dialect{}
}
