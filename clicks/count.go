package clicks

import (
	"strconv"

	"linkledger/domain"
)

// A Dimension is a way of dividing clicks.
type Dimension string

// The dimensions of time. Quarter and Day together hold every click once. Their keys are Unix seconds.
const (
	// Quarter is the quarter of an hour of a click after the boundary. Every zone's hours begin between two.
	Quarter Dimension = "quarter"
	// Day is the UTC day of a click before the boundary.
	Day Dimension = "day"
	// Hour divides the clicks of Day by their UTC hour, where that was kept. It is counted only in an Hourly scope.
	Hour Dimension = "hour"
)

// The dimensions that divide people's clicks. Each is also the name of a column.
const (
	ByReferrer Dimension = "referrer_host"
	ByCountry  Dimension = "country"
	ByCity     Dimension = "city"
	ByDevice   Dimension = "device"
	ByBrowser  Dimension = "browser"
	ByOS       Dimension = "os"
	ByTarget   Dimension = "target"
	ByLink     Dimension = "code"
)

// The dimensions that no store counts. They follow from the counts by version.
const (
	ByTag      Dimension = "tag"
	ByCampaign Dimension = "campaign"
)

// The dimensions that count something other than clicks.
const (
	// Refused counts people's refused visits, by the link's status.
	Refused Dimension = "refused"
	// Visitors counts distinct VisitorIDs, under the empty key.
	Visitors Dimension = "visitors"
)

// Top is how many keys of a dimension an answer names.
const Top = 100

// A Count is the clicks that have one key in one dimension.
type Count struct {
	Dimension Dimension
	Key       string
	// Clicks leaves out bots.
	Clicks int64
	// Bots, and how many of the Clicks have a VisitorID, need only be counted for Quarter and Day.
	Bots, Identified int64
}

// A Version is a link as it was after one of its events.
type Version struct {
	Code     domain.Code
	Revision domain.Revision
}

// A VersionCount is some of people's clicks on a version.
type VersionCount struct {
	Version
	Clicks int64
}

// Key gives the key that clicks of this kind have in a dimension that is a column.
func (k *TotalKey) Key(dimension Dimension) string {
	switch dimension {
	case ByReferrer:
		return string(k.ReferrerHost)
	case ByCountry:
		return string(k.Country)
	case ByCity:
		return string(k.City)
	case ByDevice:
		return string(k.Device)
	case ByBrowser:
		return string(k.Browser)
	case ByOS:
		return string(k.OS)
	case ByTarget:
		return strconv.Itoa(int(k.Target))
	default:
		return string(k.Code)
	}
}
