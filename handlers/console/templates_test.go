package console

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

var postedForm = regexp.MustCompile(`(?s)<form[^>]*method="post".*?</form>`)

// The part "hidden fields" holds a form's token and what its page showed.
// Without it a form could act twice, or on stale facts.
func TestEveryPostedFormCarriesItsHiddenFields(t *testing.T) {
	exempt := []string{
		`/sign-out"`,                    // Ending a session twice is ending it once.
		`enctype="multipart/form-data"`, // Each row of an import is found again by its own code.
		".Data.Unsent",                  // It sends another form again, hidden fields and all.
	}
	forms := 0
	err := fs.WalkDir(templateFiles, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := fs.ReadFile(templateFiles, path)
		for _, form := range postedForm.FindAllString(string(source), -1) {
			forms++
			covered := strings.Contains(form, `{{template "hidden fields"`)
			for _, mark := range exempt {
				covered = covered || strings.Contains(form, mark)
			}
			if !covered {
				t.Errorf("%s has a form without the part \"hidden fields\":\n%s", path, form)
			}
		}
		return err
	})
	if err != nil || forms == 0 {
		t.Fatalf("found %d forms: %v", forms, err)
	}
}
