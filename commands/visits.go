package commands

import (
	"net/netip"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"linkledger/domain"
	"linkledger/eventstore"
)

// visitPatience is how long a visitor waits for their turn, before they are told to try again.
const visitPatience = 5 * time.Second

// VisitsConfig is what Visits needs.
type VisitsConfig struct {
	Store eventstore.Store
	Log   domain.LogStarted
	Tries PasswordTries
	// Appended, if set, is told of each append before its visitors are answered.
	Appended func([]eventstore.Record)
}

// Visits holds the two commands of visitors: giving a password, and taking one of a link's limited visits.
// It needs only the log, so a process that only redirects can have one. It is safe for concurrent use.
type Visits struct {
	service *Service

	tries PasswordTries
	cpu   cpuShare
	// An address, a link and an owner each have one password at a time waiting for the CPU. So tries from one address,
	// at one link, or at all of one owner's links, leave the others their turns.
	guessers      eventstore.Locks[netip.Prefix]
	guessed       eventstore.Locks[domain.Code]
	guessedOwners eventstore.Locks[domain.OwnerID]

	queues     visitQueues
	ownerRates *otter.Cache[domain.OwnerID, *rate.Limiter]
	batchSlots *semaphore.Weighted
}

// NewVisits makes a Visits.
func NewVisits(config VisitsConfig) (*Visits, error) {
	const maxOwners = 10_000
	service, err := New(Config{Store: config.Store, Log: config.Log, Appended: config.Appended})
	return &Visits{
		service:    service,
		tries:      config.Tries,
		cpu:        newCPUShare(),
		queues:     visitQueues{byLink: map[domain.Code][]*waitingVisit{}},
		ownerRates: otter.Must(&otter.Options[domain.OwnerID, *rate.Limiter]{MaximumSize: maxOwners}),
		batchSlots: semaphore.NewWeighted(batchesAtOnce),
	}, err
}
