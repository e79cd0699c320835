package dashboard

import (
	"cmp"
	"context"
	"fmt"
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
	named := f.filter.ShortURL
	isShortURL := func(word string) bool { return word == named.Word }
	f.filter.Search = strings.Join(slices.DeleteFunc(strings.Fields(f.filter.Search), isShortURL), " ")
	var args arguments
	codes := addAll(&args, []domain.Code{named.Sought.Exact, named.Sought.Lower})
	query := fmt.Sprintf("SELECT %s AS link FROM %s WHERE code IN (%s)",
		f.tables.dialect.RowKey(), f.tables.links(), codes)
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
