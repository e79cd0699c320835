package safebrowsing

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"linkledger/domain"
)

type (
	fullHash [sha256.Size]byte
	// A hashPrefix is all that Google learns of an expression.
	hashPrefix [4]byte
)

func (h fullHash) prefix() hashPrefix { return hashPrefix(h[:]) }

func hashesOf(d domain.Destination) []fullHash {
	var hashes []fullHash
	for _, expression := range expressions(d) {
		hashes = append(hashes, sha256.Sum256([]byte(expression)))
	}
	return hashes
}

func hashesOfEach(destinations []domain.Destination) [][]fullHash {
	hashes := make([][]fullHash, len(destinations))
	for i, d := range destinations {
		hashes[i] = hashesOf(d)
	}
	return hashes
}

// A threatType has the number that Google's definition gives it.
type threatType uint64

const (
	malware threatType = iota + 1
	socialEngineering
	unwantedSoftware
	harmfulApplication
)

// suspicion is empty for a type that we do not know.
func (t threatType) suspicion() string {
	switch t {
	case malware:
		return "spreading malware"
	case socialEngineering:
		return "phishing"
	case unwantedSoftware:
		return "spreading unwanted software"
	case harmfulApplication:
		return "spreading a harmful app"
	}
	return ""
}

func (t threatType) category() domain.ReportCategory {
	if t == socialEngineering {
		return domain.CategoryPhishing
	}
	return domain.CategoryMalware
}

// A threat is one thing that Google holds against one expression.
type threat struct {
	hash fullHash
	kind threatType
}

// finding never blocks: Google's terms bar acting on an answer that is over 30 minutes old.
func (t threat) finding() domain.Finding {
	return domain.Finding{
		Evidence: domain.HashedEvidence(domain.EvidenceSafeBrowsing, fmt.Sprintf("%x:%d", t.hash, t.kind)),
		Reason:   domain.Reason("Google Safe Browsing suspects it of " + t.kind.suspicion()),
		Source:   domain.SourceScanner,
		Category: t.kind.category(),
	}
}

// A listing holds the threats under each prefix that has been looked up.
type listing map[hashPrefix][]threat

// findings has a fixed order, though Google's answers have none.
func (l listing) findings(hashes []fullHash) []domain.Finding {
	var findings []domain.Finding
	for _, hash := range hashes {
		for kind := malware; kind <= harmfulApplication; kind++ {
			if t := (threat{hash, kind}); slices.Contains(l[hash.prefix()], t) {
				findings = append(findings, t.finding())
			}
		}
	}
	return findings
}

func (l listing) findingsOfEach(hashes [][]fullHash) [][]domain.Finding {
	findings := make([][]domain.Finding, len(hashes))
	for i := range findings {
		findings[i] = l.findings(hashes[i])
	}
	return findings
}
