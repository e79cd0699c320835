package domain

import (
	"strings"
	"testing"
)

func TestEveryStatusParsesAndAnyOtherNameIsRefused(t *testing.T) {
	for _, status := range Statuses() {
		if got, err := ParseStatus(string(status)); got != status || err != nil {
			t.Errorf("ParseStatus(%q) = %q, %v", status, got, err)
		}
	}
	const want = "must be active, scheduled, exhausted, disabled, expired, deleted, blocked or purged"
	if _, err := ParseStatus("Active"); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("an unknown status gave %v, want %q", err, want)
	}
}
