package domain

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// An Evidence names one thing that speaks against a link, such as report:ID or rule:ID. The
// link's owner can read it, and it outlives a purge, so it holds no reporter and no destination.
type Evidence string

// HashedEvidence names something that must not be shown, such as a feed's entry, by its kind and a digest.
func HashedEvidence(kind, text string) Evidence { return Evidence(kind + ":" + shortDigest(text)) }

func shortDigest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:10])
}

// A Finding is a scanner's hit on a destination.
type Finding struct {
	// Evidence is the same each time that the same thing is found, so that a reviewer can overrule it once.
	Evidence Evidence
	// Reason is for the public: it is shown in a 422, and on the page of a blocked link.
	Reason Reason
	Source BlockSource
	// Category is empty if the source does not say what kind of harm it found.
	Category ReportCategory
	// Blocks means that the finding is enough to block a link before a person has looked.
	Blocks bool
}

// Refusal turns down a new destination because of the finding.
func (f Finding) Refusal() *Refusal { return badURL("url-listed", "is refused: "+f.warning()) }

// warning gives the reason, with the advisory that its source asks for.
func (f Finding) warning() string {
	if advisory := f.Evidence.Advisory(); advisory != nil {
		return string(f.Reason) + ". " + advisory.Text()
	}
	return string(f.Reason)
}

// ErrShortener refuses a link to another shortener, behind which a destination could change unseen.
var ErrShortener = badURL("url-shortener", "leads to another link shortener; give the final destination")

// ErrResolvesPrivately refuses a host whose address is not public.
var ErrResolvesPrivately = badURL(
	"url-private-address", "has a host that resolves to a loopback, private or link-local address",
)

// Report gives the event that queues a finding on a link. The same finding always makes the same report and the same
// block, and a lifted block never applies again: that is how a reviewer overrules a piece of evidence for good.
func (f Finding) Report(code Code) ReportFiled {
	filed := ReportFiled{
		ReportID:  findingID(code, f.Evidence),
		Code:      code,
		Source:    f.Source,
		Category:  f.Category,
		Evidence:  f.Evidence,
		Statement: Statement(f.warning()),
	}
	if f.Blocks {
		filed.BlockID = BlockID(scanBlockPrefix + shortDigest(string(f.Evidence)))
	}
	return filed
}

func findingID(code Code, evidence Evidence) ReportID {
	return ReportID(shortDigest(string(code) + " " + string(evidence)))
}

const scanBlockPrefix = "scan-"

func (id BlockID) isScanners() bool { return strings.HasPrefix(string(id), scanBlockPrefix) }

// Block gives the automatic block of a finding that Blocks.
func (f Finding) Block(code Code) LinkBlocked {
	return LinkBlocked{
		BlockID:   f.Report(code).BlockID,
		Source:    f.Source,
		Automatic: true,
		Ground:    GroundPolicy,
		Reason:    f.Reason,
		Evidence:  f.Evidence,
	}
}
