package domain_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"linkledger/domain"
)

func TestJobsListsEveryJob(t *testing.T) {
	files, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	declaration := regexp.MustCompile(`\bJob += "(.+)"`)
	var declared []domain.Job
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range declaration.FindAllSubmatch(source, -1) {
			declared = append(declared, domain.Job(found[1]))
		}
	}
	slices.Sort(declared)
	if !slices.Equal(declared, domain.Jobs()) {
		t.Errorf("Jobs gives %v, but these are declared: %v", domain.Jobs(), declared)
	}
}
