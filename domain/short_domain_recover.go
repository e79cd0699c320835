package domain

import "slices"

// Recover repairs one short domain from settings that a read model knows and the log has lost. Until it has its hosts
// again, they serve the default domain's links. It is safe to repeat.
func (s ShortDomains) Recover(known ShortDomain) Repair {
	var repair Repair
	var lostHosts []ShortHost
	var hostTaken bool
	for _, host := range known.Hosts {
		if holder, isRegistered := s.WithHost(host.Name()); !isRegistered {
			lostHosts = append(lostHosts, host)
		} else if holder.Name != known.Name {
			hostTaken = true
		}
	}
	repair.note(hostTaken, RemedyHostTaken)
	current, exists := s.Named(known.Name)
	if !exists {
		if len(lostHosts) > 0 {
			known.Hosts = lostHosts
			repair.add(RemedyBroughtBack, []Event{ShortDomainAdded{ShortDomain: known, Reason: reasonLost}})
		}
		return repair
	}

	mended := current
	mended.Hosts = withNew([]ShortHost{}, slices.Concat(current.Hosts, lostHosts)...)
	mended.IgnoreCase = current.IgnoreCase || known.IgnoreCase
	mended.Accounts = stricterAccounts(current.Accounts, known.Accounts)
	caseRestored := mended.IgnoreCase != current.IgnoreCase
	restricted := !slices.Equal(mended.Accounts, current.Accounts)
	if len(lostHosts) > 0 || caseRestored || restricted {
		repair.Events = []Event{ShortDomainChanged{ShortDomain: mended, Reason: reasonLost}}
	}
	repair.note(len(lostHosts) > 0, RemedyHostsRestored)
	repair.note(caseRestored, RemedyIgnoreCaseRestored)
	repair.note(restricted, RemedyRestrictedAgain)
	repair.note(mended.lacksOtherChanges(known), RemedyChangesLost)
	return repair
}

// stricterAccounts gives the accounts that both lists admit. An empty list admits everyone, so if the two have none in
// common, it gives the known ones.
func stricterAccounts(current, known []OwnerID) []OwnerID {
	if len(known) == 0 {
		return current
	}
	common := slices.DeleteFunc(slices.Clone(current), func(id OwnerID) bool { return !slices.Contains(known, id) })
	if len(common) == 0 {
		return known
	}
	return common
}

// lacksOtherChanges reports whether the known settings differ in a way that a recovery leaves alone.
func (d ShortDomain) lacksOtherChanges(known ShortDomain) bool {
	reordered := len(known.Hosts) > 0 && len(d.Hosts) > 0 && d.Hosts[0] != known.Hosts[0]
	opened := len(d.Accounts) != len(known.Accounts)
	return reordered || opened || d.WideAliases != known.WideAliases || d.RootRedirect != known.RootRedirect
}
