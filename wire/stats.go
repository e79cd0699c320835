package wire

// Stats describe the clicks of a link or an account in a period.
type Stats struct {
	Clicks    int64 `json:"clicks"`
	BotClicks int64 `json:"botClicks"`
	// ImportedClicks is given only for a link.
	ImportedClicks *int64   `json:"importedClicks,omitempty"`
	TimeZone       string   `json:"timeZone"`
	UTCDays        []string `json:"utcDays"`
	ByDay          []Share  `json:"byDay"`
	ByReferrer     []Share  `json:"byReferrer"`
	ByCountry      []Share  `json:"byCountry"`
	ByDevice       []Share  `json:"byDevice"`
	ByBrowser      []Share  `json:"byBrowser"`
	ByOS           []Share  `json:"byOs"`
	// TopLinks is given only for an account.
	TopLinks []Share `json:"topLinks,omitzero"`
}

// A Share is the clicks with one key, such as a day or a country.
type Share struct {
	Key    string `json:"key"`
	Clicks int64  `json:"clicks"`
}
