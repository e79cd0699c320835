package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"linkledger/internal/testing/mailbox"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

const (
	theWebhook = "the webhook"
	theMail    = "the mail"
)

// noticeServers are a webhook's endpoint and a mail server, which a test can take down.
type noticeServers struct {
	t        *testing.T
	mail     *mailbox.Server
	endpoint *receiver
	proxy    *services.Proxy
	// reconnect ends the endpoint's outage.
	reconnect func()
	// The deliveries and mails from before the outage.
	earlierDeliveries, earlierMails int
}

func newNoticeServers(t *testing.T) *noticeServers {
	t.Helper()
	n := &noticeServers{t: t, mail: mailbox.New(t, mailbox.Options{}), endpoint: newReceiver(t)}
	n.proxy = services.StartProxy(t, n.endpoint.URL)
	return n
}

func (n *noticeServers) subscribe(c cast) {
	c.admin.expect(http.StatusCreated, "POST /webhooks", object{"url": n.proxy.URL})
	c.admin.expect(http.StatusOK, "PATCH /accounts/"+c.owner.id, object{"email": shopsEmail})
}

// since gives what the servers were sent after their first deliveries and mails.
func (n *noticeServers) since(deliveries, mails int) places {
	found := places{}
	found.add(theWebhook, fmt.Sprint(n.endpoint.all()[deliveries:]))
	found.add(theMail, fmt.Sprint(n.mail.All()[mails:]))
	return found
}

// queueBehindAnOutage leaves the webhook owed a new title, and the owner and a reporter each owed a mail.
// It first shows that such notices carry markers.
func (n *noticeServers) queueBehindAnOutage(l *plantedLink) {
	n.t.Helper()
	d := l.admin.d
	d.awaitWebhooks()
	n.mail.Await(l.contact("blocked"), 1)
	sent := n.since(0, 0)
	sent.expectAll(n.t, theWebhook, l.markers.with("title"))
	sent.expectAll(n.t, theMail, l.markers.with("blockedcontact"))

	n.reconnect = n.proxy.Cut()
	n.mail.Stop()
	n.earlierDeliveries, n.earlierMails = len(n.endpoint.all()), len(n.mail.All())
	l.edit(object{"title": l.mark(live, "queuedtitle")})
	decision := object{"outcome": "blocked", "reason": "Decided in the outage", "note": l.mark(past, "queuednote")}
	l.reviewer.expect(http.StatusOK, "POST /reports/"+l.file("queued")+"/decision", decision)
	d.awaitStatusPage("The SMTP server cannot be used")
}

// deliverTheQueues ends the outage, and gives what was sent since it began.
func (n *noticeServers) deliverTheQueues(l *plantedLink) places {
	n.t.Helper()
	n.reconnect()
	n.mail.Start()
	l.admin.d.awaitWebhooks()
	testlog.Eventually(n.t, "the owner is told of the decision", func() bool {
		return slices.ContainsFunc(n.mail.For(shopsEmail), func(m mailbox.Mail) bool {
			return strings.Contains(m.Body, "Decided in the outage")
		})
	})
	sent := n.since(n.earlierDeliveries, n.earlierMails)
	contains(n.t, sent[theWebhook], "link.described", "report.decided", "link.erased")
	return sent
}
