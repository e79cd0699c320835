package importer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"linkledger/domain"
)

// maxListedOwners is how many owners a refusal lists.
const maxListedOwners = 20

// An OwnerMap gives the account or team here for each owner that a file names.
type OwnerMap map[string]domain.OwnerID

// ParseOwnerMap reads entries of the form OLD=NEW. find gives the owner whose name NEW is.
func ParseOwnerMap(entries []string, find func(name string) (domain.OwnerID, error)) (OwnerMap, error) {
	owners := OwnerMap{}
	for _, entry := range entries {
		// An ID has no equals sign, but what another product calls an owner may.
		cut := strings.LastIndex(entry, "=")
		name := strings.TrimSpace(entry[cut+1:])
		if cut <= 0 || name == "" {
			return nil, ownersRefusal("--owner-map %.100q must be OLD=NEW, where NEW is an account or a team", entry)
		}
		owner := domain.OwnerID(name)
		if !domain.IsPlainlyID(name) {
			var err error
			if owner, err = find(name); err != nil {
				return nil, err
			}
		}
		old := strings.TrimSpace(entry[:cut])
		if _, twice := owners[old]; twice {
			return nil, ownersRefusal("--owner-map names %.100q twice", old)
		}
		owners[old] = owner
	}
	return owners, nil
}

func ownersRefusal(format string, values ...any) error {
	return &domain.Refusal{
		Kind: domain.Invalid, Cause: "owners-unmapped", Field: "ownerMap", Message: fmt.Sprintf(format, values...),
	}
}

// resolveOwners decides who gets the links of each owner in the file, before anything is imported. An owner with
// no account here stops the import, so that their links do not fall to whoever runs it.
func (j Job) resolveOwners(ctx context.Context) (OwnerMap, error) {
	for _, old := range slices.Sorted(maps.Keys(j.OwnerMap)) {
		if j.File.Owners[old] == 0 {
			return nil, ownersRefusal("--owner-map names %.100q, who has no link in the file", old)
		}
	}
	wanted := OwnerMap{}
	for old := range j.File.Owners {
		if account, mapped := j.OwnerMap[old]; mapped {
			wanted[old] = account
		} else if j.Owner == "" {
			wanted[old] = domain.OwnerID(old)
		}
	}
	if len(wanted) == 0 || j.Mode == Verify {
		return wanted, nil
	}
	caller, err := retry(ctx, j.newRetryPolicy(), j.Server.Caller)
	if err != nil {
		return nil, err
	}
	if !caller.Has(domain.RoleAdmin) {
		return j.ownersWithin(caller, wanted)
	}
	return wanted, j.checkAccountsExist(ctx, wanted)
}

// ownersWithin lets someone who is no admin import for themselves and their teams alone. A file with a single other
// owner is taken to be their own export, made where they had another ID.
func (j Job) ownersWithin(caller domain.Caller, wanted OwnerMap) (OwnerMap, error) {
	for _, owner := range wanted {
		switch {
		case owner == caller.Account.Owner() || caller.Teams[domain.TeamID(owner)] != "":
		case len(j.File.Owners) == 1 && len(j.OwnerMap) == 0:
			return OwnerMap{}, nil
		default:
			return nil, ownersRefusal("nothing was imported, since only an admin can give links to other accounts. "+
				"To take all of the file's links yourself, pass --owner %s", caller.Account)
		}
	}
	return wanted, nil
}

// checkAccountsExist refuses the import if any link would go to an account that is not here.
func (j Job) checkAccountsExist(ctx context.Context, wanted OwnerMap) error {
	var missing []string
	for _, old := range slices.Sorted(maps.Keys(wanted)) {
		exists, err := j.hasOwner(ctx, wanted[old])
		if err != nil {
			return err
		}
		if exists {
			continue
		}
		if _, mapped := j.OwnerMap[old]; mapped {
			return ownersRefusal("--owner-map gives links to %s, which is no account here", wanted[old])
		}
		if len(missing) == maxListedOwners {
			missing = append(missing, "and more")
			break
		}
		missing = append(missing, fmt.Sprintf("%.100q (links: %d)", old, j.File.Owners[old]))
	}
	if len(missing) > 0 {
		return ownersRefusal("nothing was imported, since these owners have no account here: %s. "+
			"Give each an account with --owner-map OLD=NEW; --owner ID takes the links of all that are not mapped",
			strings.Join(missing, ", "))
	}
	return nil
}

func (j Job) hasOwner(ctx context.Context, id domain.OwnerID) (bool, error) {
	if _, valid := domain.ParseOwnerID(string(id)); !valid {
		return false, nil
	}
	if id == domain.AnonymousOwner {
		return true, nil
	}
	ask := func(ctx context.Context) (bool, error) { return j.Server.HasOwner(ctx, id) }
	return retry(ctx, j.newRetryPolicy(), ask)
}
