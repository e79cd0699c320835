package params

import "linkledger/queries"

// StatsFilters names the parameters that StatsFilter reads.
func StatsFilters() []string {
	return []string{"tag", "campaign", "shortDomain", "referrer", "country", "city", "device", "browser", "os",
		"target"}
}

// StatsFilter reads a filter of clicks, with a function that gives a parameter by its name.
func StatsFilter(parameter func(name string) string) queries.StatsFilter {
	return queries.StatsFilter{
		Tag:         parameter("tag"),
		Campaign:    parameter("campaign"),
		ShortDomain: parameter("shortDomain"),
		Referrer:    parameter("referrer"),
		Country:     parameter("country"),
		City:        parameter("city"),
		Device:      parameter("device"),
		Browser:     parameter("browser"),
		OS:          parameter("os"),
		Target:      parameter("target"),
	}
}
