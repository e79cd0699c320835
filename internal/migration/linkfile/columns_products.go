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
}

const ourProduct = "Linkledger"

func (d dialect) isOurs() bool { return d.product == ourProduct }

var (
	ourJSON = dialect{product: ourProduct, headers: map[field]string{
		fieldOwner: "owner", fieldShortDomain: "shortDomain", fieldPath: "path", fieldVisitsTaken: "visitsTaken",
		fieldFallbackURL: "fallbackUrl", fieldTargets: "targets", fieldForwardQuery: "forwardQuery",
	}}
	ourCSV = dialect{product: ourProduct, headers: ourJSON.headers, escaped: wire.EscapedStarts}
	dubCSV = dialect{
		product: "Dub", escaped: wire.FormulaStarts, tagSeparator: ",",
		omitted: "Dub's CSV does not say which links have a password or an expiry, so those arrive open; " +
			"add a password or expiresAt column, or remove their rows.",
	}
	shlinkCSV = dialect{
		product: "Shlink", tagSeparator: "|",
		omitted: "Shlink's CSV does not say which links have a visit limit, a start or an expiry, so those " +
			"arrive open; the pages of GET /rest/v3/short-urls do.",
	}
	kutt          = dialect{product: "Kutt", headers: map[field]string{fieldCode: "address"}}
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
	{headers: "link longurl", onlyJSON: true, dialect: dialect{product: "Bitly"}},
	{headers: "createdat shorturl longurl visits", dialect: shlinkCSV},
	{headers: "longurl shortcode", dialect: dialect{product: "Shlink"}},
	{headers: "longurl shorturl", dialect: dialect{product: "Shlink"}},
	{headers: "keyword url", dialect: dialect{product: "YOURLS"}},
	{headers: "shorturl url timestamp", dialect: dialect{product: "YOURLS"}},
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
