package queries

import "linkledger/domain"

// parseOwner reads a filter by owner: an account's ID, "me" for the caller's, or empty for any.
func parseOwner(text string, caller domain.Caller) (domain.AccountID, error) {
	if text == "me" {
		return caller.Account, nil
	}
	id, valid := domain.ParseAccountID(text)
	if !valid && text != "" {
		return "", domain.InvalidValue("owner", "must be an account's ID, or me")
	}
	return id, nil
}

// parseDomain reads a filter by domain, which may be empty.
func parseDomain(text string) (domain.Domain, error) {
	if text == "" {
		return "", nil
	}
	return domain.ParseDomain("domain", text)
}

// visibleOwner narrows a filter by owner to the links that the caller may see.
// It reports false if the filter names an account whose links the caller cannot see.
func visibleOwner(caller domain.Caller, wanted domain.AccountID) (domain.AccountID, bool) {
	if caller.SeesEveryLink() {
		return wanted, true
	}
	return caller.Account, wanted == "" || wanted == caller.Account
}
