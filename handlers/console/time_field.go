package console

import (
	"slices"
	"time"

	"linkledger/domain"
)

const (
	// inputLayout is what a datetime-local control holds.
	inputLayout = "2006-01-02T15:04:05"
	// offsetSuffix ends the name of the field that picks one of two instants, for a time that the clocks repeat.
	offsetSuffix = "Offset"
	offsetLayout = "-07:00"
)

func inputTime(t time.Time, zone *time.Location) string {
	if t.IsZero() {
		return ""
	}
	return t.In(zone).Format(inputLayout)
}

// formZone gives the zone that a form was shown in. The session's may have been changed in another tab since.
func (r *request) formZone() *time.Location {
	if zone, err := parseZone(r.form.get("zone")); err == nil && r.form.get("zone") != "" {
		return zone
	}
	return r.zone
}

// time reads a field, giving the zero time if it is empty. Of a time that the clocks repeat it gives the first instant,
// unless the form picks the second.
func (r *request) time(name string) (time.Time, error) {
	text := r.form.get(name)
	if text == "" {
		return time.Time{}, nil
	}
	zone := r.formZone()
	instants, isLocal := instantsOf(text, zone)
	if !isLocal {
		return domain.ParseTime(name, text)
	}
	if len(instants) == 0 {
		return time.Time{}, domain.InvalidValue(name, "is a time that the clocks skip in "+zone.String())
	}
	isPicked := func(t time.Time) bool { return t.Format(offsetLayout) == r.form.get(name+offsetSuffix) }
	picked := instants[max(0, slices.IndexFunc(instants, isPicked))]
	return domain.ParseTime(name, picked.UTC().Format(time.RFC3339Nano))
}

// editedTime is time, for a field that is compared with what its page showed. It rewrites the field as a page would
// have it, since browsers leave out seconds that are zero.
func (r *request) editedTime(name string) (time.Time, error) {
	t, err := r.time(name)
	if err == nil {
		r.form.values.Set(name, inputTime(t, r.formZone()))
	}
	return t, err
}

// queryTime is time, for a page's address, which may come from someone in another zone. It rewrites the field in the
// viewer's zone, since that is what the form is labelled with and will be sent in.
func (r *request) queryTime(name string) (time.Time, error) {
	if _, err := parseZone(r.form.get("zone")); err != nil && r.form.get(name) != "" {
		return time.Time{}, domain.InvalidValue(name, "came with a zone that is not an IANA name, such as UTC")
	}
	t, err := r.time(name)
	if err == nil && !t.IsZero() {
		r.showTime(name, t)
	}
	return t, err
}

// showTime puts a time into a field of the form, in the viewer's zone.
func (r *request) showTime(name string, t time.Time) {
	r.form.values.Set(name, inputTime(t, r.zone))
	r.form.values.Set(name+offsetSuffix, t.In(r.zone).Format(offsetLayout))
}

// instantsOf gives the instants at which a zone's clocks show a time, earliest first. There are none if the clocks
// skip it, and two if they repeat it. It reports false for text that is not a date and a time with no zone.
func instantsOf(text string, zone *time.Location) (instants []time.Time, isLocal bool) {
	typed, err := time.Parse(inputLayout, text)
	if err != nil {
		// Browsers leave out seconds that are zero.
		typed, err = time.Parse("2006-01-02T15:04", text)
	}
	if err != nil {
		return nil, false
	}
	for _, near := range []time.Time{typed.AddDate(0, 0, -1), typed.AddDate(0, 0, 1)} {
		_, offset := near.In(zone).Zone()
		instant := typed.Add(-time.Duration(offset) * time.Second).In(zone)
		if instant.Format(inputLayout) == typed.Format(inputLayout) {
			instants = append(instants, instant)
		}
	}
	return slices.CompactFunc(instants, time.Time.Equal), true
}

// RepeatedTime gives the choice between two instants, if a field of the query holds a time that the clocks repeat.
func (s screen) RepeatedTime(name string) *field {
	query := s.Form("")
	instants, _ := instantsOf(query.get(name), s.Zone)
	if len(instants) < 2 {
		return nil
	}
	choice := query.Field(name+offsetSuffix, "Which "+instants[0].Format("15:04"))
	choice.Hint = "The clocks went back, so it came twice."
	for i, ordinal := range []string{"The first, ", "The second, "} {
		label := ordinal + s.text(instants[i], "15:04")
		choice.Options = append(choice.Options, option{Value: instants[i].Format(offsetLayout), Label: label})
	}
	return &choice
}
