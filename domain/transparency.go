package domain

// Transparency is the figures of moderation for one period. An item is counted by the time of each thing that happened
// to it, so a report can be filed in one period and decided in the next, and the figures of a past period never change.
type Transparency struct {
	// Reports are the public's, and Findings those of rules, feeds and scanners.
	Reports  ReportFigures `json:"reports"`
	Findings ReportFigures `json:"findings"`
	Blocks   BlockFigures  `json:"blocks"`
	Appeals  AppealFigures `json:"appeals"`
}

// ReportFigures count the reports that were filed in a period, and those that were decided in it.
type ReportFigures struct {
	Filed     int `json:"filed"`
	Blocked   int `json:"blocked"`
	Dismissed int `json:"dismissed"`
	// Open counts those of Filed that were not decided by the period's end.
	Open int `json:"open"`
	// ByCategory divides Filed.
	ByCategory map[ReportCategory]int `json:"byCategory"`
	// MedianSecondsToDecision is over Blocked and Dismissed, and is nil if there are none.
	MedianSecondsToDecision *float64 `json:"medianSecondsToDecision"`
}

// BlockFigures count the blocks that were made in a period, and those that were lifted in it.
type BlockFigures struct {
	Total int `json:"total"`
	// Automatic and Manual divide Total. So do BySource and ByGround.
	Automatic int                 `json:"automatic"`
	Manual    int                 `json:"manual"`
	BySource  map[BlockSource]int `json:"bySource"`
	ByGround  map[Ground]int      `json:"byGround"`
	Lifted    int                 `json:"lifted"`
}

// AppealFigures count the appeals that were filed in a period, and those that ended in it.
type AppealFigures struct {
	Filed    int `json:"filed"`
	Upheld   int `json:"upheld"`
	Rejected int `json:"rejected"`
	Closed   int `json:"closed"`
	// Open counts those of Filed that had not ended by the period's end.
	Open int `json:"open"`
	// MedianSecondsToDecision is over Upheld and Rejected, and is nil if there are none.
	MedianSecondsToDecision *float64 `json:"medianSecondsToDecision"`
}

// NewTransparency gives the figures of a period in which nothing happened.
// Every category, source and ground is there, so that all periods have the same figures.
func NewTransparency() Transparency {
	return Transparency{
		Reports:  ReportFigures{ByCategory: zeroCounts(ReportCategories()...)},
		Findings: ReportFigures{ByCategory: zeroCounts(ReportCategories()...)},
		Blocks: BlockFigures{
			BySource: zeroCounts(SourceReviewer, SourceReport, SourceRule, SourceScanner, SourceSweep, SourceImport),
			ByGround: zeroCounts(GroundLaw, GroundPolicy),
		},
	}
}

func zeroCounts[K comparable](keys ...K) map[K]int {
	counts := make(map[K]int, len(keys))
	for _, key := range keys {
		counts[key] = 0
	}
	return counts
}

// MayReadTransparency refuses a caller who cannot read the figures of moderation. They name no link and no person.
func (c Caller) MayReadTransparency() error {
	if err := c.requireRole(RoleReviewer, RoleAuditor, RoleAnalyst); err != nil {
		return err
	}
	return c.requireScope(ScopeReview, ScopeAudit, ScopeStatsRead)
}
