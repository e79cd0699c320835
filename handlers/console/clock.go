package console

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"linkledger/domain"
)

const exactLayout = "2 Jan 2006, 15:04:05"

// A clock shows times in the viewer's zone.
type clock struct {
	Zone *time.Location
	Now  time.Time
}

// parseZone refuses an unknown name, and then gives UTC as well, for callers that can go on with that.
func parseZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return time.UTC, domain.InvalidValue("zone", "must be an IANA name, such as Europe/Berlin or UTC")
	}
	return zone, nil
}

func (c clock) text(t time.Time, layout string) string {
	local := t.In(c.Zone)
	name, _ := local.Zone()
	if strings.ContainsAny(name, "+-") {
		name = "UTC" + local.Format("-07:00")
	}
	return local.Format(layout) + " " + name
}

func (c clock) element(t time.Time, text string) template.HTML {
	exact := t.UTC().Format(time.RFC3339Nano)
	markup := fmt.Sprintf(`<time datetime="%s" title="%[1]s">%s</time>`, exact, template.HTMLEscapeString(text))
	return template.HTML(markup) //nolint:gosec // Its parts are escaped.
}

// Time shows a time to the minute.
func (c clock) Time(t time.Time) template.HTML { return c.element(t, c.text(t, "2 Jan 2006, 15:04")) }

// Exact shows a time to the second.
func (c clock) Exact(t time.Time) template.HTML { return c.element(t, c.exactText(t)) }

func (c clock) exactText(t time.Time) string { return c.text(t, exactLayout) }

// Age says how long ago a time was.
func (c clock) Age(t time.Time) template.HTML {
	switch age := c.Now.Sub(t); {
	case age < time.Minute:
		return c.element(t, "under a minute")
	case age < time.Hour:
		return c.element(t, count(int(age/time.Minute), "minute"))
	case age < 48*time.Hour:
		return c.element(t, count(int(age/time.Hour), "hour"))
	default:
		return c.element(t, count(int(age/(24*time.Hour)), "day"))
	}
}
