package domain

import "testing"

func TestARecoveredLinkHasOnlyItsLastOwnersExternalID(t *testing.T) {
	evolve := func(link Link, events ...Event) Link {
		for _, event := range events {
			link = link.Evolve(Fact{Event: event, Revision: link.Revision + 1, At: noon})
		}
		return link
	}
	moved := evolve(Link{}, LinkCreated{Code: "menu", Owner: "olive"},
		LinkExternalIDChanged{ExternalID: "hers"}, LinkTransferred{From: "olive", To: "sam"})
	named := evolve(moved, LinkExternalIDChanged{ExternalID: "his"})
	for want, known := range map[ExternalID]Link{"": moved, "his": named} {
		if got := evolve(Link{}, Link{}.Recover(known).Events...); got.ExternalID != want || got.Owner != "sam" {
			t.Errorf("it came back as %s's %q, want sam's %q", got.Owner, got.ExternalID, want)
		}
	}
}
