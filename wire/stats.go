package wire

// Stats describe the clicks of a link or an account in a period.
type Stats struct {
	Clicks           int64 `json:"clicks"`
	BotClicks        int64 `json:"botClicks"`
	Visitors         int64 `json:"visitors"`
	VisitorsMayBeLow bool  `json:"visitorsMayBeLow"`
	// ImportedClicks is given only for a link.
	ImportedClicks *int64   `json:"importedClicks,omitempty"`
	TimeZone       string   `json:"timeZone"`
	UTCDays        []string `json:"utcDays"`
	CutDays        []string `json:"cutDays"`
	ByDay          []Share  `json:"byDay"`
	// ByHour and DaysWithoutHours are given only if hours were asked for.
	ByHour           []Share  `json:"byHour,omitzero"`
	DaysWithoutHours []string `json:"daysWithoutHours,omitzero"`
	ByReferrer       []Share  `json:"byReferrer"`
	ByCountry        []Share  `json:"byCountry"`
	ByCity           []Share  `json:"byCity"`
	ByDevice         []Share  `json:"byDevice"`
	ByBrowser        []Share  `json:"byBrowser"`
	ByOS             []Share  `json:"byOs"`
	ByTag            []Share  `json:"byTag"`
	ByCampaign       []Share  `json:"byCampaign"`
	ByTarget         []Share  `json:"byTarget"`
	Refused          []Share  `json:"refused"`
	// TopLinks is given only for an account.
	TopLinks []Share `json:"topLinks,omitzero"`
}

// A Share is the clicks with one key, such as a day or a country.
type Share struct {
	Key    string `json:"key"`
	Clicks int64  `json:"clicks"`
}
