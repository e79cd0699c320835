package commands

import (
	"context"
	"errors"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

const courtOrder = "By order of the court"

func bannedRow(code, url string) wire.ImportLink {
	return wire.ImportLink{Code: code, URL: url, Blocks: []wire.ImportBlock{{Reason: courtOrder, Ground: "law"}}}
}

// hostScreen refuses the destinations on one host.
type hostScreen string

func (s hostScreen) LookUp(context.Context, domain.AccountID, []domain.Destination) DestinationCheck {
	return func(_ context.Context, destination domain.Destination) error {
		if destination.Host() == string(s) {
			return domain.ErrShortener
		}
		return nil
	}
}

func TestAnOwnersBlocksArriveAsADisabledLinkWithNoneOfTheirWords(t *testing.T) {
	log := testlog.New(t)
	service := newService(t, log)
	rows := []wire.ImportLink{bannedRow("banned", "https://example.org/"), bannedRow("locked", "https://example.org/")}
	rows[1].Protected = true
	rows[1].Blocks[0].Ground = "no such ground"
	for _, result := range must(service.Import(t.Context(), owner, wire.ImportOptions{}, rows)) {
		link := must(eventstore.LoadLink(t.Context(), log, result.Code))
		if result.Err != nil || link.Standing() != domain.StatusDisabled || !strings.Contains(result.Notice, "off") {
			t.Errorf("got %+v and %+v", result, link)
		}
	}
	for _, record := range log.All(eventstore.Position{}) {
		if record.Type.IsTakedown() || strings.Contains(string(record.Data), courtOrder) {
			t.Errorf("the log has %s %s", record.Type, record.Data)
		}
	}
	for _, again := range must(service.Import(t.Context(), owner, wire.ImportOptions{}, rows)) {
		if again.Err != nil || !again.Existed || again.Notice != "" {
			t.Errorf("a repeat gave %+v", again)
		}
	}
}

func TestABannedRowIsNoWayPastTheScreen(t *testing.T) {
	service := newService(t, testlog.New(t), func(c *Config) { c.Screen = hostScreen("bad.example") })
	rows := []wire.ImportLink{bannedRow("good", "https://example.org/"), bannedRow("listed", "https://bad.example/")}
	for _, result := range must(service.Import(t.Context(), owner, wire.ImportOptions{}, rows)) {
		if result.Err != nil {
			t.Fatalf("%s was lost: %v", result.Code, result.Err)
		}
	}
	if link, err := service.Enable(t.Context(), owner, Change{Code: "good"}); err != nil || link.Disabled {
		t.Errorf("enabling a good link gave %+v, %v", link, err)
	}
	must(service.Disable(t.Context(), owner, Change{Code: "listed"}))
	if _, err := service.Enable(t.Context(), owner, Change{Code: "listed"}); !errors.Is(err, domain.ErrShortener) {
		t.Errorf("enabling a listed link gave %v", err)
	}
}

func TestAModeratorAnswersForTheBlocksThatTheyImportUnlessMarkedUnverified(t *testing.T) {
	log := testlog.New(t)
	moderator := domain.Caller{Account: "desk", Roles: []domain.Role{domain.RoleOwner, domain.RoleReviewer}}
	row := bannedRow("banned", "https://example.org/")
	row.Blocks = append(row.Blocks, wire.ImportBlock{Reason: "An owner's words", Unverified: true})
	result := must(newService(t, log).Import(t.Context(), moderator, wire.ImportOptions{}, []wire.ImportLink{row}))[0]
	blocks := must(eventstore.LoadLink(t.Context(), log, "banned")).Blocks
	if result.Notice != "" || len(blocks) != 2 || blocks[0].Reason != courtOrder || blocks[0].Unverified() ||
		!blocks[1].Unverified() {
		t.Errorf("got %+v and %+v", result, blocks)
	}
}
