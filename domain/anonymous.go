package domain

// AnonymousOwner owns the links that were made with no account. No account has this ID.
const AnonymousOwner OwnerID = "anonymous"

// AnonymousCaller stands for whoever makes such a link. It has no role.
func AnonymousCaller() Caller { return Caller{Account: AccountID(AnonymousOwner), Name: "Anonymous"} }

// ManageKeyAdded gives an anonymous link the one key that can read it, delete it and appeal for it.
type ManageKeyAdded struct {
	Hash KeyHash `json:"-"`
}

func (ManageKeyAdded) Type() EventType { return "ManageKeyAdded" }

// Refusals to do with anonymous links.
var (
	ErrAnonymousOff = &Refusal{
		Kind:    NotFound,
		Cause:   "anonymous-off",
		Message: "this service makes links only for accounts",
	}
	ErrManageKeyOnly = &Refusal{
		Kind:    Forbidden,
		Cause:   "manage-key",
		Message: "a manage key can only read its own link, delete it, and appeal for it",
	}
	ErrAlreadyDone       = &Refusal{Kind: Conflict, Cause: "nothing-to-do", Message: "that has been done already"}
	ErrChallengeUnsolved = invalid("challenge-invalid", "challenge",
		"is not the solution of a challenge from GET /challenge, or that has expired; solve a new one")
	ErrChallengeUsed = invalid("challenge-used", "challenge", "has been used already; solve a new one")
)

// NewManageKey makes the key of an anonymous link, whose code is generated and so holds no underscore.
func NewManageKey(code Code, random string) APIKey {
	return NewAPIKey(AccountID(AnonymousOwner), KeyID(code), random)
}

// ManagedLink gives the link whose manage key this says it is.
func (k APIKey) ManagedLink() (Code, bool) {
	account, id, _ := k.Claims()
	if account.Owner() != AnonymousOwner {
		return "", false
	}
	return ParseCode(string(id))
}

// Sender names whose limits a caller's requests count against. Each manage key has its own.
func (c Caller) Sender() AccountID {
	if c.OnlyLink != "" {
		return c.Account + "/" + AccountID(c.OnlyLink)
	}
	return c.Account
}

// Authenticate gives the holder of the link's manage key. The key ends if the link is purged, or given to someone.
func (l Link) Authenticate(secret APIKey) (Caller, error) {
	if l.Owner != AnonymousOwner || l.Purged || !l.ManageKey.Equal(secret.Hash()) {
		return Caller{}, ErrBadKey
	}
	holder := AnonymousCaller()
	holder.Key = KeyID(l.Code)
	holder.OnlyLink = l.Code
	return holder, nil
}

// CheckAnonymous refuses what a link with no account behind it cannot have. Browsers keep a permanent redirect, so
// that could outlast a takedown.
func (n NewLink) CheckAnonymous() error {
	switch {
	case n.Alias != "":
		return NeedsAccount("alias")
	case n.Permanent:
		return NeedsAccount("permanent")
	case n.ShortDomain != DefaultShortDomain:
		return NeedsAccount("shortDomain")
	case !n.IsPlain():
		return NeedsAccount(n.firstField())
	}
	return nil
}

// NeedsAccount refuses a field in a request for an anonymous link.
func NeedsAccount(field string) error { return InvalidValue(field, "needs an account's API key") }
