package linkfile

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// strangers are the keys of objects whose state is not the link's.
const strangers = "user owner author creator createdby account team workspace project folder group campaign domain qr qrcode"

// flatten replaces each object that is not itself a field with its members, under keys such as meta.banned.
func (w *walker) flatten(r *record) {
	if r.problem != "" || !slices.ContainsFunc(r.cells, isObject) {
		return
	}
	var keys, cells, innerKeys, innerCells []string
	for i, key := range r.columns.headers {
		var members map[string]json.RawMessage
		isField := r.columns.used(i) && !slices.Contains(r.columns.at[fieldClicks], i)
		if isField || !isObject(r.cells[i]) || oneOf(fold(key), strangers) ||
			json.Unmarshal([]byte(r.cells[i]), &members) != nil {
			keys, cells = append(keys, key), append(cells, r.cells[i])
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(members)) {
			var text string
			if json.Unmarshal(members[name], &text) != nil {
				text = string(members[name])
			}
			innerKeys, innerCells = append(innerKeys, key+"."+name), append(innerCells, text)
		}
	}
	if len(keys)+len(innerKeys) > maxColumns {
		r.problem = tooLong
		return
	}
	// The members come last, so that a link's own count of clicks is preferred.
	r.columns, r.cells = w.columnsOf(slices.Concat(keys, innerKeys)), slices.Concat(cells, innerCells)
}

func isObject(text string) bool { return strings.HasPrefix(text, "{") }

// detailName reads meta.banned as banned, if it is a state, a limit or a count of clicks.
func detailName(header string) (string, bool) {
	outer, inner, nested := strings.Cut(header, ".")
	if !nested || oneOf(fold(outer), strangers) {
		return "", false
	}
	name := fold(inner)
	for f := range fieldCount {
		if (f.isState() && f != fieldBlocks || f.isLimit() || f == fieldClicks) && f.rank(name) >= 0 {
			return name, true
		}
	}
	return "", false
}
