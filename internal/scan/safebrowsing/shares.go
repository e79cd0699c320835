package safebrowsing

import (
	"errors"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"linkledger/domain"
)

// A Job is a scan with a share of the quota to itself.
type Job string

// The jobs.
const (
	NewLinks Job = "new links"
	Rescan   Job = "rescan"
)

const (
	// MaxDestinations is the most that a job may check at once.
	MaxDestinations = 200
	// minBurst is the requests that so many can need, at 30 prefixes each. A smaller share could never cover them.
	minBurst = MaxDestinations * 30 / maxPrefixes

	// An account has a fifth of the quota, and each job a quarter. An owner's links also make work for both jobs, and
	// still leave three tenths to the others.
	accountsPerQuota = 5
	jobsPerQuota     = 4
)

var errShareUsed = errors.New("the scan has used its share of --safe-browsing-quota, and goes on as that refills")

// shares divides the daily quota, so that no account or job can use it up for the others.
type shares struct {
	dailyQuota int

	mu       sync.Mutex
	accounts map[domain.AccountID]*rate.Limiter
	jobs     map[Job]*rate.Limiter
}

func newShares(dailyQuota int) *shares {
	return &shares{
		dailyQuota: dailyQuota,
		accounts:   map[domain.AccountID]*rate.Limiter{},
		jobs: map[Job]*rate.Limiter{
			NewLinks: newShare(dailyQuota, jobsPerQuota),
			Rescan:   newShare(dailyQuota, jobsPerQuota),
		},
	}
}

func (s *shares) ofJob(job Job) *rate.Limiter { return s.jobs[job] }

func (s *shares) ofAccount(account domain.AccountID) *rate.Limiter {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.accounts[account] == nil {
		s.accounts[account] = newShare(s.dailyQuota, accountsPerQuota)
	}
	return s.accounts[account]
}

// newShare allows one of some equal parts of a quota in any 24 hours: a quarter of it at once, and the rest evenly.
func newShare(dailyQuota, parts int) *rate.Limiter {
	if dailyQuota == 0 {
		return rate.NewLimiter(rate.Inf, 0)
	}
	daily := float64(dailyQuota) / float64(parts)
	perSecond := daily * 3 / 4 / (24 * time.Hour).Seconds()
	return rate.NewLimiter(rate.Limit(perSecond), max(int(daily/4), minBurst))
}
