package audit_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"linkledger/audit"
)

// shown is what a person who opens an evidence file reads, apart from its signed notes.
func shown(file []byte) map[string]any {
	var fields map[string]any
	_ = json.Unmarshal(file, &fields) // Nothing, if it is not JSON.
	delete(fields, "checkpoint")
	delete(fields, "statement")
	return fields
}

// The input is an edit and not a file, since each fuzzing process signs with a key of its own.
func FuzzNoChangedEvidenceVerifiesWithOtherContents(f *testing.F) {
	made := setUp(f)
	made.story()
	file := must(json.Marshal(must(made.Evidence(f.Context(), "menu", everything))))
	want := must(audit.VerifyEvidence(file, made.key))

	replace := func(old, with string) {
		at := bytes.Index(file, []byte(old))
		if at < 0 {
			f.Fatalf("%s is not in %s", old, file)
		}
		f.Add(uint16(at), uint16(len(old)), []byte(with))
	}
	replace(`{`, "{\n  ")
	replace(`\u0026`, `&`)
	replace(`example.org`, `example.net`)
	replace(`phishing`, `phishin\u0067`)
	replace(`"code":"menu"`, `"code":"other"`)
	replace(`"code":"menu"`, `"code":"other","code":"menu"`)
	replace(`"code":"menu"`, `"code":"menu","Code":"menu"`)
	replace(`"data":{`, `"data":{"reason":"fraud",`)
	replace(`"actors":{`, `"actors":{"shop":"Someone else"`)
	replace(`"index":`, `"index":1`)
	replace(`last revision 2`, `last revision 1`)
	replace(`\n"}`, `\n— stranger AAAAAAAAAAAA\n"}`)
	f.Add(uint16(0), uint16(len(file)), []byte("null"))

	f.Fuzz(func(t *testing.T, at, length uint16, with []byte) {
		from := int(at) % (len(file) + 1)
		changed := slices.Concat(file[:from], with, file[min(len(file), from+int(length)):])
		got, err := audit.VerifyEvidence(changed, made.key)
		if err == nil && (!reflect.DeepEqual(got, want) || !reflect.DeepEqual(shown(changed), shown(file))) {
			t.Errorf("this verifies:\n%s\nbut the server wrote:\n%s", changed, file)
		}
	})
}
