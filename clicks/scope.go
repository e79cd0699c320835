package clicks

import (
	"slices"
	"strings"

	"linkledger/domain"
)

// A Scope picks clicks: those of one link, or of one owner, or with neither set all of them.
type Scope struct {
	Code  domain.Code
	Owner domain.OwnerID
	// A click names its link's owner at the time. Gained and Lost go with Owner, and make clicks follow a link that was
	// transferred: all of a gained link's clicks count, and none of a lost one's.
	Gained, Lost []domain.Code
	Period
	Filter
	// Hourly asks for the clicks of each hour too.
	Hourly bool
}

// LinkLists gives the dimensions of which a store ranks the keys, for one link.
func LinkLists() []Dimension {
	return []Dimension{ByReferrer, ByCountry, ByCity, ByDevice, ByBrowser, ByOS, ByTarget}
}

// Lists gives those of the scope.
func (s Scope) Lists() []Dimension {
	if s.Code == "" {
		return append(LinkLists(), ByLink)
	}
	return LinkLists()
}

// A Filter narrows a scope. Its zero parts match all.
type Filter struct {
	ShortDomain domain.ShortDomainName
	Keys        []KeyFilter
	// Versions has the only links that match, each with the revisions that do in order, unless it is nil.
	Versions map[domain.Code][]domain.RevisionRange
}

// A KeyFilter matches the clicks with one key in a dimension that is a column.
type KeyFilter struct {
	Dimension Dimension
	Key       string
}

// IgnoresCase reports whether the key is a name that people write in any case, such as iOS.
func (f KeyFilter) IgnoresCase() bool { return f.Dimension == ByBrowser || f.Dimension == ByOS }

func (f KeyFilter) matches(key string) bool {
	return key == f.Key || f.IgnoresCase() && strings.EqualFold(key, f.Key)
}

// IsZero reports whether the filter matches all.
func (f *Filter) IsZero() bool { return f.ShortDomain == "" && len(f.Keys) == 0 && f.Versions == nil }

// Matches reports whether clicks of a kind pass the filter.
func (f *Filter) Matches(kind *TotalKey) bool {
	if f.ShortDomain != "" && kind.Code.ShortDomain() != f.ShortDomain {
		return false
	}
	for _, wanted := range f.Keys {
		if !wanted.matches(kind.Key(wanted.Dimension)) {
			return false
		}
	}
	if f.Versions == nil {
		return true
	}
	_, found := slices.BinarySearchFunc(f.Versions[kind.Code], kind.Revision, domain.RevisionRange.Compare)
	return found
}

// splitsVisitors reports whether one visitor's clicks of a day can fall on both sides of the filter.
// A visitor keeps their place and their device all day, but not their referrer or the link's version.
func (f *Filter) splitsVisitors() bool {
	canChange := func(key KeyFilter) bool { return key.Dimension == ByReferrer || key.Dimension == ByTarget }
	return f.Versions != nil || slices.ContainsFunc(f.Keys, canChange)
}
