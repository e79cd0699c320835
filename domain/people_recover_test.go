package domain

import "testing"

func TestARecoveryRestoresOwnersAndTakesAwayWhatWasTakenAway(t *testing.T) {
	const team TeamID = "team0123456789abcdef"
	repaired := func(link Link, known Link) Link {
		for _, event := range link.Recover(known).Events {
			link = link.Evolve(Fact{Event: event, At: later, Actor: JobRecover.Actor()})
		}
		return link
	}
	known := given[Link](created, LinkTransferred{From: created.Owner, To: team.Owner()})
	known = known.Evolve(Fact{Event: LinkDescribed{}, At: noon, Actor: reviewer.Actor()})
	for name, link := range map[string]Link{"a lost link": {}, "a lost transfer": given[Link](created)} {
		got := repaired(link, known)
		if got.Owner != team.Owner() || !got.IsOwnLinkOf(owner.Account) || !got.IsOwnLinkOf(reviewer.Account) {
			t.Errorf("%s comes back as %+v", name, got)
		}
		if again := got.Recover(known).Events; len(again) > 0 {
			t.Errorf("%s is repaired twice: %+v", name, again)
		}
	}

	opened, joined := AccountCreated{AccountID: "ada"}, TeamRoleSet{TeamID: team, Role: TeamManager}
	account := given[Account](opened, joined, KeyAdded{KeyID: "k1"})
	left := given[Account](opened, joined, TeamLeft{TeamID: team}, AccountDeactivated{Reason: "Left"})
	for _, event := range account.Recover(left).Events {
		account = account.Evolve(Fact{Event: event, At: later})
	}
	if _, works := account.Key("k1"); works || !account.Deactivated() || len(account.Teams) > 0 {
		t.Errorf("the leaver comes back as %+v", account)
	}
}
