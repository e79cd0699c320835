package linkfile

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// otherThings are the keys of objects whose state is not the link's: "user": {"active": false} closes no link.
const otherThings = "user owner author creator createdby account team workspace project folder group campaign " +
	"domain qr qrcode"

// flatten replaces each object that is not itself a field with its members, under keys such as meta.banned.
func (w *walker) flatten(r *record) {
	if r.problem != "" || !slices.ContainsFunc(r.cells, isObject) {
		return
	}
	var keys, cells, innerKeys, innerCells []string
	for i, key := range r.columns.headers {
		// Clicks may be an object, as in "visits": {"total": 5}.
		isField := r.columns.isUsed(i) && !slices.Contains(r.columns.at[fieldClicks], i)
		isDetails := !isField && isObject(r.cells[i]) && !oneOf(fold(key), otherThings)
		var members map[string]json.RawMessage
		if !isDetails || json.Unmarshal([]byte(r.cells[i]), &members) != nil {
			keys, cells = append(keys, key), append(cells, r.cells[i])
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(members)) {
			text, err := unescapeJSON(members[name])
			if err != nil {
				text = string(members[name]) // It is no string.
			}
			innerKeys, innerCells = append(innerKeys, key+"."+name), append(innerCells, text)
		}
	}
	if len(keys)+len(innerKeys) > maxColumns {
		r.problem = tooLong
		return
	}
	// The members come last, so that a link's own count of clicks is preferred.
	r.columns = w.columnsOf(slices.Concat(keys, innerKeys))
	r.cells = slices.Concat(cells, innerCells)
}

func isObject(text string) bool { return strings.HasPrefix(text, "{") }

// nestedName reads meta.banned as banned, if that is a state, a limit or a count of clicks.
func nestedName(header string) (string, bool) {
	outer, inner, nested := strings.Cut(header, ".")
	if !nested || oneOf(fold(outer), otherThings) {
		return "", false
	}
	for f := range fieldCount {
		mayBeNested := f.isState() && f != fieldBlocks || f.isLimit() || f == fieldClicks
		if mayBeNested && f.matches(fold(inner)) {
			return fold(inner), true
		}
	}
	return "", false
}
