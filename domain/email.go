package domain

import (
	"net/mail"
	"regexp"
	"strings"
)

// An EmailAddress is where notices are sent. It is never in the log, so that it can be erased.
type EmailAddress string

// AccountEmailChanged notes that an account's e-mail address was set, replaced or removed, without saying what it is.
type AccountEmailChanged struct {
	Removed bool   `json:"removed,omitempty"`
	Reason  Reason `json:"reason,omitempty"`
}

func (AccountEmailChanged) Type() EventType { return "AccountEmailChanged" }

// maxEmailLength is the most that SMTP allows.
const maxEmailLength = 254

// emailPattern leaves out quoted names, address literals, and the % and ! that ask a server to pass mail on.
var emailPattern = regexp.MustCompile(`^[\w#$&'*+/=?^{|}~-]+(\.[\w#$&'*+/=?^{|}~-]+)*@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*$`)

// ParseEmailAddress checks one plain address. It may be empty.
func ParseEmailAddress(text string) (EmailAddress, error) {
	address, err := parseText[EmailAddress]("email", text, maxEmailLength, oneLine)
	if err == nil && address != "" && !emailPattern.MatchString(string(address)) {
		return "", InvalidValue("email", "must be one address in ASCII, such as ada@example.org")
	}
	return address, err
}

// contactPattern is stricter, since anyone can type a contact. It leaves out what a relay could take for a local user,
// a program or an option, and what a mail client could decode into words.
var contactPattern = regexp.MustCompile(`^\w[\w.'+-]{0,63}@.+\..+$`)

// EmailAddress gives the contact's address, if it is a single, ordinary one. A name beside the address is dropped.
func (c Contact) EmailAddress() (EmailAddress, bool) {
	named, err := mail.ParseAddress(string(c))
	if err != nil || !contactPattern.MatchString(named.Address) {
		return "", false
	}
	address, err := ParseEmailAddress(named.Address)
	return address, err == nil
}

// Mailbox is the same for the spellings of an address that commonly reach one person: in any case, with any dots, and
// with any +tag or -tag. It is for counting mail, and is not an address to send to.
func (a EmailAddress) Mailbox() string {
	name, host, _ := strings.Cut(strings.ToLower(string(a)), "@")
	name, _, _ = strings.Cut(name, "+")
	name, _, _ = strings.Cut(name, "-")
	if host == "googlemail.com" {
		host = "gmail.com"
	}
	return strings.ReplaceAll(name, ".", "") + "@" + host
}

// SeesEmailOf reports whether the caller may read an account's e-mail address. Reviewers and auditors need none.
func (c Caller) SeesEmailOf(id AccountID) bool { return id == c.Account || c.Administers() }
