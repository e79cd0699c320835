package demo

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/eventstore"
)

// clickDays is no more than the default retention, so that every day can be shown in any time zone.
const clickDays = 30

func (s *seeder) addClicks(ctx context.Context, store clicks.Store) error {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Samples need no secrecy.
	var all []clicks.Click
	for _, link := range sampleLinks() {
		states, err := loadHistory(ctx, s.log, s.codes[link.name])
		if err != nil {
			return err
		}
		for _, at := range s.visitTimes(random, link) {
			if state := states.at(at); state.Exists() {
				all = append(all, clickOf(random, state, at))
			}
		}
	}
	return errorOf(store.Add(ctx, all))
}

// clickOf makes up a visit, which gets what the link would have given it.
func clickOf(random *rand.Rand, link domain.Link, at time.Time) clicks.Click {
	click := clicks.Click{
		ID: uuid.New(), Code: link.Code, Owner: link.Owner, Revision: link.Revision, Time: at,
		Audience: audience(random),
	}
	route := link.Route()
	traits := domain.Traits{OS: domain.OS(strings.ToLower(string(click.OS))), Device: click.Device,
		Country: click.Country}
	visit := route.Visit(at, domain.Visitor{Traits: traits})
	if visit.Status != domain.StatusActive {
		click.Refused = visit.Status
		return click
	}
	click.Target = uint8(visit.Target)
	if !click.Bot {
		// A few people of each kind come in a day, so some come twice.
		person := fnv.New64a()
		fmt.Fprint(person, link.Code, at.UTC().YearDay(), traits, click.City, click.Browser, random.IntN(5))
		click.Visitor = clicks.VisitorID(person.Sum64())
	}
	return click
}

// visitTimes gives the times at which a link would have been visited, had it redirected all month.
func (s *seeder) visitTimes(random *rand.Rand, link sampleLink) []time.Time {
	var times []time.Time
	for start := s.at(clickDays); start.Before(s.now); start = start.Add(day) {
		variation := 0.75 + random.Float64()/2
		for hour := start; hour.Before(start.Add(day)); hour = hour.Add(time.Hour) {
			expected := link.visits / 24 * variation * timeOfDayFactor(hour) * s.spikeFactor(link, hour)
			// Rounding at random keeps the average right for a link with less than one visit an hour.
			for range int(expected + random.Float64()) {
				intoHour := time.Duration(random.Int64N(int64(time.Hour)))
				times = append(times, hour.Add(intoHour).Truncate(time.Millisecond))
			}
		}
	}
	return times
}

// timeOfDayFactor makes afternoons busy, and nights and weekends quiet.
func timeOfDayFactor(at time.Time) float64 {
	at = at.UTC()
	level := 1 + 0.7*math.Cos(2*math.Pi*float64(at.Hour()-14)/24)
	if at.Weekday() == time.Saturday || at.Weekday() == time.Sunday {
		return level * 0.55
	}
	return level
}

// spikeFactor multiplies a link's visits from its spike on, and dies away in a few days.
func (s *seeder) spikeFactor(link sampleLink, at time.Time) float64 {
	since := at.Sub(s.at(link.spike))
	if link.spike == 0 || since < 0 {
		return 1
	}
	return 1 + 8*math.Exp(-since.Hours()/30)
}

// A history is each state that a link has had, oldest first.
type history []domain.Link

func loadHistory(ctx context.Context, log eventstore.StreamReader, code domain.Code) (history, error) {
	records, err := eventstore.ReadWhole(ctx, log, eventstore.LinkStream(code))
	states := make(history, len(records))
	for i := 0; err == nil && i < len(records); i++ {
		states[i], err = eventstore.Fold(domain.Link{}, records[:i+1]...)
	}
	return states, err
}

// at gives the link as it was, which is the zero Link before it was made.
func (h history) at(when time.Time) domain.Link {
	for _, state := range slices.Backward(h) {
		if !state.UpdatedAt.After(when) {
			return state
		}
	}
	return domain.Link{}
}
