package safebrowsing

import (
	"errors"
	"slices"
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
	Backlog  Job = "backlog"
	Rescan   Job = "rescan"
)

const (
	// MaxDestinations is the most that a job may check at once.
	MaxDestinations = 200
	// minBurst is the requests that so many can need, at 30 prefixes each. A smaller share could never cover them.
	minBurst = MaxDestinations * 30 / maxPrefixes

	// Each share is one of so many equal parts of the quota. One owner's requests and the work that they make for the
	// jobs still leave three tenths to the others.
	accountParts  = 5
	newLinksParts = 5
	backlogParts  = 20
	rescanParts   = 4
	// allowanceParts gives an account's allowance: how much of the share of NewLinks its links may take.
	allowanceParts = 4 * newLinksParts
)

var errShareUsed = errors.New("the scan has used its share of --safe-browsing-quota, and goes on as that refills")

// shares divides the daily quota, so that no account or job can use it up for the others.
type shares struct {
	dailyQuota int

	mu         sync.Mutex
	accounts   map[domain.AccountID]*rate.Limiter
	allowances map[domain.AccountID]*rate.Limiter
	jobs       map[Job]*rate.Limiter
}

func newShares(dailyQuota int) *shares {
	return &shares{
		dailyQuota: dailyQuota,
		accounts:   map[domain.AccountID]*rate.Limiter{},
		allowances: map[domain.AccountID]*rate.Limiter{},
		jobs: map[Job]*rate.Limiter{
			NewLinks: newShare(dailyQuota, newLinksParts),
			Backlog:  newShare(dailyQuota, backlogParts),
			Rescan:   newShare(dailyQuota, rescanParts),
		},
	}
}

func (s *shares) ofJob(job Job) *rate.Limiter { return s.jobs[job] }

func (s *shares) ofAccount(account domain.AccountID) *rate.Limiter {
	return s.findOrAdd(s.accounts, account, accountParts)
}

func (s *shares) allowance(account domain.AccountID) *rate.Limiter {
	return s.findOrAdd(s.allowances, account, allowanceParts)
}

func (s *shares) findOrAdd(all map[domain.AccountID]*rate.Limiter, account domain.AccountID, parts int) *rate.Limiter {
	s.mu.Lock()
	defer s.mu.Unlock()
	if all[account] == nil {
		all[account] = newShare(s.dailyQuota, parts)
	}
	return all[account]
}

func covers(share *rate.Limiter, now time.Time, requests int) bool {
	return share.Limit() == rate.Inf || share.TokensAt(now) >= float64(requests)
}

// Cost gives how many requests it would take to check some destinations now.
func (c *Client) Cost(destinations []domain.Destination) int {
	_, missing := c.fromCache(slices.Concat(hashesOfEach(destinations)...))
	return (len(missing) + maxPrefixes - 1) / maxPrefixes
}

// Allows reports whether NewLinks may make so many more requests for an account's links.
func (c *Client) Allows(account domain.AccountID, requests int) bool {
	return covers(c.shares.allowance(account), c.now(), requests)
}

// Charge takes requests that NewLinks has made for an account's links from that account's allowance.
func (c *Client) Charge(account domain.AccountID, requests int) {
	c.shares.allowance(account).ReserveN(c.now(), requests)
}

// JobForBacklog gives a job whose share covers any one batch of the backlog now, if there is one. The backlog has a
// small share of its own, so that it always moves. It also borrows from NewLinks as long as that share stays half
// full, for the links that are yet to come.
func (c *Client) JobForBacklog() (job Job, found bool) {
	now := c.now()
	if covers(c.shares.ofJob(Backlog), now, minBurst) {
		return Backlog, true
	}
	lender := c.shares.ofJob(NewLinks)
	return NewLinks, covers(lender, now, lender.Burst()/2+minBurst)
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
