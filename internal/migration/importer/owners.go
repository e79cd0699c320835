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

// An OwnerMap gives the account here for each owner that a file names.
type OwnerMap map[string]domain.AccountID

// ParseOwnerMap reads entries of the form OLD=NEW.
func ParseOwnerMap(entries []string) (OwnerMap, error) {
	owners := OwnerMap{}
	for _, entry := range entries {
		// An account's ID has no equals sign, but what another product calls an owner may.
		cut := strings.LastIndex(entry, "=")
		account, valid := domain.ParseAccountID(strings.TrimSpace(entry[cut+1:]))
		if cut <= 0 || !valid {
			return nil, ownersRefusal("--owner-map %.100q must be OLD=NEW, where NEW is an account's ID", entry)
		}
		old := strings.TrimSpace(entry[:cut])
		if _, twice := owners[old]; twice {
			return nil, ownersRefusal("--owner-map names %.100q twice", old)
		}
		owners[old] = account
	}
	return owners, nil
}

func ownersRefusal(format string, values ...any) error {
	return &domain.Refusal{
		Kind: domain.Invalid, Cause: "owners-unmapped", Field: "ownerMap", Message: fmt.Sprintf(format, values...),
	}
}

// resolveOwners decides who gets the links of each owner in the file, before anything is imported. A link is never
// given to another later, so an owner with no account here stops the import and does not fall to whoever runs it.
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
			wanted[old] = domain.AccountID(old)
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
		return nil, j.checkAllGoTo(caller.Account, wanted)
	}
	return wanted, j.checkAccountsExist(ctx, wanted)
}

// checkAllGoTo lets someone who is no admin import for themselves alone. A file with
// a single owner is taken to be their own export, made where they had another ID.
func (j Job) checkAllGoTo(caller domain.AccountID, wanted OwnerMap) error {
	if len(j.File.Owners) == 1 && len(j.OwnerMap) == 0 {
		return nil
	}
	for _, account := range wanted {
		if account != caller {
			return ownersRefusal("nothing was imported, since only an admin can give links to other accounts. "+
				"To take all of the file's links yourself, pass --owner %s", caller)
		}
	}
	return nil
}

// checkAccountsExist refuses the import if any link would go to an account that is not here.
func (j Job) checkAccountsExist(ctx context.Context, wanted OwnerMap) error {
	var missing []string
	for _, old := range slices.Sorted(maps.Keys(wanted)) {
		exists, err := j.hasAccount(ctx, wanted[old])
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

func (j Job) hasAccount(ctx context.Context, id domain.AccountID) (bool, error) {
	if _, valid := domain.ParseAccountID(string(id)); !valid {
		return false, nil
	}
	ask := func(ctx context.Context) (bool, error) { return j.Server.HasAccount(ctx, id) }
	return retry(ctx, j.newRetryPolicy(), ask)
}
