package erasing_test

import (
	"strings"
	"testing"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
)

func TestAnErasureDoesNotWaitForTheDashboardToApplyIt(t *testing.T) {
	isFollowed := true
	f := newFixture(t, func(config *commands.Config) {
		follow := config.Appended
		config.Appended = func(records []eventstore.Record) {
			if isFollowed {
				follow(records)
			}
		}
	})
	isFollowed = false
	must(f.erase(commands.EraseLink{}))
	f.expectSecrets(0)
}

func TestAReportFiledWhileItsLinkIsBeingErasedGoesToo(t *testing.T) {
	f := newFixture(t)
	f.store.before[domain.LinkErased{}.Type()] = func() error {
		_, err := f.Commands.FileReport(t.Context(), "menu", commands.FileReport{Reason: "secret and just in time"})
		return err
	}
	must(f.erase(commands.EraseLink{}))
	if filed := strings.Count(f.exported(), `"type":"ReportFiled"`); filed != 2 {
		t.Errorf("%d reports were filed", filed)
	}
	f.expectSecrets(0)
}
