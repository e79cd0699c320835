package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"linkledger/internal/testing/mailbox"
	"linkledger/internal/testing/testlog"
)

const (
	shopsEmail   = "shop@example.net"
	tipsterEmail = "tipster@example.net"
)

func mailSettings(server *mailbox.Server) []string {
	return []string{"LINKLEDGER_SMTP=smtp://" + server.Address, "LINKLEDGER_MAIL_FROM=links@s.example"}
}

// ownerWithEmail opens an account that has an address and the link menu.
func (d *deployment) ownerWithEmail() client {
	d.t.Helper()
	shop := d.account("Shop", "owner")
	d.run("accounts", "edit", shop.id, "--email", shopsEmail, "--server", d.api.url)
	shop.create(object{"url": lunch, "alias": "menu"})
	return shop
}

// reportMenu gives the new report's ID, and the path of its receipt.
func (d *deployment) reportMenu() (id, receiptPath string) {
	d.t.Helper()
	report := object{"link": "menu", "reason": "my statement", "category": "phishing", "contact": tipsterEmail}
	receipt := as[struct{ ID, ReceiptURL string }](client{d: d}.expect(http.StatusCreated, "POST /reports", report))
	return receipt.ID, strings.TrimPrefix(receipt.ReceiptURL, baseURL)
}

func (d *deployment) awaitStatusPage(text string) {
	d.t.Helper()
	admin, _ := d.signIn("/console", adminKey)
	testlog.Eventually(d.t, "the status page says: "+text, func() bool {
		return strings.Contains(admin.get(http.StatusOK, "/status").text, text)
	})
}

func TestEveryoneIsToldOnceThoughTheDashboardIsRebuilt(t *testing.T) {
	server := mailbox.New(t, mailbox.Options{})
	onEachProfile(t, func(t *testing.T, d *deployment) {
		// The profiles share the server, one after another.
		toShop, toTipster := len(server.For(shopsEmail)), len(server.For(tipsterEmail))
		shop := d.ownerWithEmail()
		id, receipt := d.reportMenu()
		decision := object{"outcome": "blocked", "reason": "Fake shop"}
		d.admin.expect(http.StatusOK, "POST /reports/"+id+"/decision", decision)
		contains(t, server.Await(shopsEmail, toShop+1).Body, "Fake shop", baseURL+"/console/links/menu")
		contains(t, server.Await(tipsterEmail, toTipster+1).Body, "was blocked", baseURL+receipt)

		d.run("projections", "rebuild", "dashboard")
		appeal := shop.make("/links/menu/appeals", object{"statement": "It is real"})
		d.admin.expect(http.StatusOK, "POST /appeals/"+appeal+"/decision", object{"outcome": "upheld"})
		second := server.Await(shopsEmail, toShop+2).Body
		contains(t, second, "was upheld")
		lacks(t, second, "Fake shop")
		contains(t, shop.current("/notices").text, "Fake shop", "was upheld")
	}, mailSettings(server)...)
}

func TestANoticeSurvivesAnOutageACrashAndARestore(t *testing.T) {
	t.Parallel()
	server := mailbox.New(t, mailbox.Options{})
	production := embedded(t)
	shop := production.ownerWithEmail()
	shop.create(object{"url": lunch, "alias": "earlier"})
	production.admin.ok("POST /links/earlier/block", object{"reason": "Before there was mail"})
	production.awaitStatusPage("--smtp is not set")
	production.api.stop()

	server.Stop()
	production.machine = production.with(mailSettings(server)...)
	production.startAPI()
	_, receipt := production.reportMenu()
	production.admin.ok("POST /links/menu/block", object{"reason": "Fake shop"})
	production.awaitStatusPage("The SMTP server cannot be used")
	file := filepath.Join(production.dir, "backup")
	production.run("backup", file)
	production.api.kill()
	server.Start()
	production.startAPI()
	got := server.Await(shopsEmail, 1)
	contains(t, got.Body, "Fake shop")
	lacks(t, got.Body, "Before there was mail")
	production.api.stop()

	drill := newDeployment(t, mailSettings(server))
	drill.run("restore", file)
	drill.startAPI()
	drill.awaitStatusPage("It is paused since a restore")
	contains(t, get(t, drill.api.url+receipt).text, "Your report", "phishing")
	lacks(t, drill.api.text(), receipt)
	if mails := server.For(shopsEmail); len(mails) != 1 {
		t.Errorf("the owner has had %d mails", len(mails))
	}
	drill.run("webhooks", "resume", "--server", drill.api.url)
	if again := server.Await(shopsEmail, 2); again.Header.Get("Message-Id") != got.Header.Get("Message-Id") {
		t.Errorf("the mail that waited in the backup was %v, and is now %v", got, again)
	}
}
