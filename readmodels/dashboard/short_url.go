package dashboard

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"linkledger/domain"
)

// A ShortURLWord is a word of a search that is also one of our short URLs.
type ShortURLWord struct {
	Word   string
	Sought domain.Sought
}

// findByShortURL gives the links that the search's short URL names, if they follow the cursor and fit the rest of the
// filter.
func (f finder) findByShortURL(ctx context.Context, after cursor, limit int) ([]domain.Link, error) {
	named, rest := f.filter.ShortURL, f.filter
	otherWords := slices.DeleteFunc(strings.Fields(rest.Search), func(word string) bool { return word == named.Word })
	rest.Search = strings.Join(otherWords, " ")
	f.filter = rest
	var args arguments
	codes := addAll(&args, []domain.Code{named.Sought.Exact, named.Sought.Lower})
	query := "SELECT " + f.tables.dialect.RowKey() + " AS link FROM " + f.tables.links() + " WHERE code IN (" + codes + ")"
	return f.lookUp(ctx, Lookup{Query: query, Args: args}, after, limit)
}

// mergeNewest gives up to limit links of two lists, each once, newest first.
func mergeNewest(a, b []domain.Link, limit int) []domain.Link {
	links := slices.Concat(a, b)
	slices.SortFunc(links, func(x, y domain.Link) int {
		return cmp.Or(cmp.Compare(y.CreatedAt.UnixMicro(), x.CreatedAt.UnixMicro()), cmp.Compare(y.Code, x.Code))
	})
	links = slices.CompactFunc(links, func(x, y domain.Link) bool { return x.Code == y.Code })
	return links[:min(len(links), limit)]
}
