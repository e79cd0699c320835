package linkfile

import (
	"slices"
	"strings"
)

// A dialect is what is peculiar to one product's files.
type dialect struct {
	// product is empty for a file of unknown origin.
	product string
	// guarded has the characters before which the product puts an apostrophe.
	guarded string
	// tagSeparator is empty if it must be guessed from each cell.
	tagSeparator string
	// slashes means that a code is written /menu/.
	slashes bool
	// codeHeader is a header that means the code only here.
	codeHeader string
	// omitted is a note on the restrictions that the product's file does not state.
	omitted string
}

const ourProduct = "Linkledger"

const (
	omittedByDub = "Dub's CSV does not say which links have a password or an expiry, so those arrive open; " +
		"add a password or expiresAt column, or remove their rows."
	omittedByShlink = "Shlink's CSV does not say which links have a visit limit, a start or an expiry, so those " +
		"arrive open; the pages of GET /rest/v3/short-urls do."
)

func (d dialect) ours() bool { return d.product == ourProduct }

// dialectOf recognises a product by its folded headers.
func dialectOf(names []string, isJSON bool) dialect {
	has := func(list string) bool {
		return !slices.ContainsFunc(
			strings.Fields(list), func(name string) bool { return !slices.Contains(names, name) },
		)
	}
	ours := has("code url importedclicks") || has("code url purged blocks")
	switch {
	case ours && isJSON:
		return dialect{product: ourProduct}
	case ours:
		return dialect{product: ourProduct, guarded: formulaStarts + "'"}
	case has("shortlink destinationurl") && !isJSON:
		return dialect{product: "Dub", guarded: formulaStarts, tagSeparator: ",", omitted: omittedByDub}
	case has("address target"):
		return dialect{product: "Kutt", codeHeader: "address"}
	case has("link longurl") && isJSON:
		return dialect{product: "Bitly"}
	case has("createdat shorturl longurl visits"):
		return dialect{product: "Shlink", tagSeparator: "|", omitted: omittedByShlink}
	case has("longurl shortcode"), has("longurl shorturl"):
		return dialect{product: "Shlink"}
	case has("keyword url"), has("shorturl url timestamp"):
		return dialect{product: "YOURLS"}
	case has("source target hits"):
		return dialect{product: "YOURLS", slashes: true, codeHeader: "source"}
	case (has("source target") || has("source destination")) && len(names) == 2:
		return dialect{slashes: true, codeHeader: "source"}
	}
	return dialect{}
}
