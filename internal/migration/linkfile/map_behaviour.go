package linkfile

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"linkledger/domain"
	"linkledger/wire"
)

var (
	errNotCount   = errors.New("is not a whole number")
	errNotTargets = errors.New("is not a list of targets")
	errNotFlag    = errors.New("is neither true nor false")
)

// readLimits reads the expiry, the start and the visit limit. A limit that cannot be kept closes the link.
func (m *mapper) readLimits(row *mappedRow, r record) {
	row.ExpiresAt = m.limitTime(row, r, fieldExpiresAt)
	expiry := r.excerpt(fieldExpiresAt)
	if !row.ExpiresAt.IsZero() && !strings.Contains(expiry.text, ":") && !unixTime.MatchString(expiry.text) {
		m.note("Expiries with no time of day were read as the start of that day", expiry)
	}
	row.StartsAt = m.limitTime(row, r, fieldStartsAt)
	if !row.ExpiresAt.IsZero() && !row.StartsAt.Before(row.ExpiresAt) {
		row.StartsAt = time.Time{}
		row.restrict(domain.RestrictionStart)
	}
	limitText, takenText := r.text(fieldMaxClicks), r.text(fieldClicks)
	if r.columns.has(fieldVisitsTaken) || r.columns.dialect.isOurs() {
		takenText = r.text(fieldVisitsTaken)
	}
	limit, isLimit := parseCount(limitText)
	taken, isTaken := parseCount(takenText)
	switch {
	case isLimit && limit == 0, oneOf(strings.ToLower(limitText), "unlimited -1"):
	case !isLimit:
		row.refuseIfBad(r, fieldMaxClicks, errNotCount)
	// Without the visits already taken, the limit would let too many through. So would 5.000, if it means 5.
	case !isTaken || isBlank(takenText) || limit > domain.MaxVisitLimit || strings.HasSuffix(limitText, ".000"):
		row.restrict(domain.RestrictionVisitLimit)
	default:
		row.MaxVisits = new(int(limit))
		row.VisitsTaken = int(min(taken, domain.MaxVisitLimit))
	}
}

// limitTime reads an expiry or a start, or refuses the row.
func (m *mapper) limitTime(row *mappedRow, r record, f field) time.Time {
	t, err := m.times.parse(r.excerpt(f))
	row.refuseIfBad(r, f, err)
	return t
}

// deviceRules are the columns that hold a destination for some visitors, in the order in which Dub and Shlink try them.
var deviceRules = []struct {
	field field
	when  domain.TraitsText
}{
	{fieldIOS, domain.TraitsText{OS: string(domain.IOS)}},
	{fieldAndroid, domain.TraitsText{OS: string(domain.Android)}},
	{fieldDesktop, domain.TraitsText{Device: string(domain.Desktop)}},
}

// standardJSON reads JSON by the rules of encoding/json.
var standardJSON = jsonv1.DefaultOptionsV1()

// readRouting reads the fallback, the targets and the forwarding of queries.
func (m *mapper) readRouting(row *mappedRow, r record) {
	row.FallbackURL = r.value(fieldFallbackURL)
	if text := r.text(fieldTargets); !isBlank(text) && text != "[]" {
		// A condition that was dropped would send more visitors to its target.
		if json.Unmarshal([]byte(text), &row.Targets, standardJSON, json.RejectUnknownMembers(true)) != nil {
			row.refuseIfBad(r, fieldTargets, errNotTargets)
		}
	}
	for _, rule := range deviceRules {
		if url := r.text(rule.field); !isBlank(url) {
			row.Targets = append(row.Targets, wire.Target{When: rule.when, URL: url})
		}
	}
	if text := r.text(fieldCountries); !isBlank(text) {
		var urls map[string]string
		if json.Unmarshal([]byte(text), &urls, standardJSON) != nil {
			row.refuseIfBad(r, fieldCountries, errNotTargets)
		}
		for _, country := range slices.Sorted(maps.Keys(urls)) {
			when := domain.TraitsText{Country: country}
			row.Targets = append(row.Targets, wire.Target{When: when, URL: urls[country]})
		}
	}
	if hasRules, _ := parseFlag(r.text(fieldHasRules)); hasRules {
		m.note("Links have redirect rules that are not in the file, so add those as targets", r.excerpt(fieldCode))
	}
	forwards, understood := parseFlag(r.text(fieldForwardQuery))
	row.ForwardQuery = forwards
	if !understood {
		row.refuseIfBad(r, fieldForwardQuery, errNotFlag)
	}
}

// varies reports whether the link's answer can depend on the visitor or the moment, other than by its expiry.
func (row *mappedRow) varies() bool {
	return !row.StartsAt.IsZero() || row.MaxVisits != nil || row.FallbackURL != "" || len(row.Targets) > 0 ||
		row.ForwardQuery
}

// applyOurStatus applies the statuses that follow from a start or a limit. They are not understood without it.
func (row *mappedRow) applyOurStatus(status domain.Status) (understood bool) {
	if status == domain.StatusExhausted && row.MaxVisits != nil {
		row.VisitsTaken = max(row.VisitsTaken, *row.MaxVisits)
	}
	return status == domain.StatusScheduled && !row.StartsAt.IsZero() ||
		status == domain.StatusExhausted && (row.MaxVisits != nil || len(row.Restrictions) > 0)
}
