package mail

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"linkledger/domain"
)

// A message is a mail in plain text.
type message struct {
	// id is the same each time that the same mail is tried.
	id            string
	subject, body string
	// hidesRecipient keeps the address out of the headers. A reporter could have written words into its tag.
	hidesRecipient bool
}

func (c Config) compose(l *letter) message {
	subject, paragraphs := c.toReporter(l)
	if l.Owner != "" {
		subject, paragraphs = c.toOwner(l)
	}
	if c.Contact != "" {
		paragraphs = append(paragraphs, "Contact: "+c.Contact)
	}
	return message{
		id:      fmt.Sprintf("%s.%d", l.ID, l.count()),
		subject: subject,
		body:    strings.Join(paragraphs, "\n\n") + "\n",

		hidesRecipient: l.Owner == "",
	}
}

// site names the service.
func (c Config) site() string {
	_, rest, _ := strings.Cut(c.BaseURL, "://")
	return rest
}

func (c Config) toOwner(l *letter) (subject string, paragraphs []string) {
	subject = fmt.Sprintf("%d notices about your links at %s", l.count(), c.site())
	if l.count() == 1 {
		subject = l.Notices[0].Heading() + " at " + c.site()
	}
	for _, notice := range l.Notices {
		paragraphs = append(paragraphs, c.describe(notice))
	}
	if l.Unlisted > 0 {
		paragraphs = append(paragraphs, fmt.Sprintf("Not listed here: %d more.", l.Unlisted))
	}
	return subject, append(paragraphs, "All your notices: "+c.ConsoleURL+"/notices")
}

func (c Config) describe(notice domain.Notice) string {
	lines := []string{
		notice.Heading() + " on " + notice.At.UTC().Format("2 January 2006 at 15:04 MST") + ".",
		"Short link: " + cmp.Or(c.ShortURL(notice.Code), string(notice.Code)),
	}
	if notice.Reason != "" {
		lines = append(lines, "Reason: "+strings.Map(blankLayoutControl, string(notice.Reason)))
	}
	if advisory := notice.Evidence.Advisory(); advisory != nil {
		lines = append(lines, advisory.Text())
	}
	lines = append(lines, notice.Explanation(), "The link's page: "+c.ConsoleURL+"/links/"+string(notice.Code))
	return strings.Join(lines, "\n")
}

// blankLayoutControl replaces the characters that reverse text or break a line.
func blankLayoutControl(r rune) rune {
	if unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
		return ' '
	}
	return r
}

// toReporter uses only our own words, because the address may be a stranger's. It does not even name the link, whose
// alias and destination its owner chose. The receipt's page does.
func (c Config) toReporter(l *letter) (subject string, paragraphs []string) {
	subject = "The outcome of your report at " + c.site()
	if l.count() > 1 {
		subject = fmt.Sprintf("The outcomes of %d reports of yours at %s", l.count(), c.site())
	}
	for _, told := range l.Outcomes {
		paragraphs = append(paragraphs, fmt.Sprintf("Report %s: %s\nIts receipt: %s",
			told.Report, told.Status.ForReporter(), c.Receipts.Of(told.Report).URL))
	}
	if l.Unlisted > 0 {
		paragraphs = append(paragraphs, fmt.Sprintf("Not listed here: %d more. See their receipts.", l.Unlisted))
	}
	return subject, append(paragraphs,
		"This address was given as the contact when a short link was reported. If that was not you, ignore this mail.")
}
