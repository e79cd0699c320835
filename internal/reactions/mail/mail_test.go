package mail_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/reactions/mail"
	"linkledger/internal/sidetable"
	"linkledger/internal/testing/mailbox"
)

const soon = 3 * time.Second

func TestAnOwnerHearsOfABlockAndOfTheAppeal(t *testing.T) {
	t.Parallel()
	f := newFixture(t, mailbox.Options{})
	ada := f.owner("ada")
	f.block("ada", "menu", "Fake shop\r\nBcc: spy@example.net\r\n.\r\nRCPT TO:<spy@example.net>\r\nCafé")
	f.block("nobody", "other", "This owner has no address")
	f.log.Write("menu", domain.LinkBlocked{BlockID: "old", Source: domain.SourceImport, Reason: "from a file"})
	f.sendAfter(soon)
	got := f.expect(ada, 1)[0]
	contains(t, got.Header.Get("Subject"), "Your link menu was blocked")
	contains(t, got.Body, "Fake shop", "Café", "you can appeal", "https://s.example/console/links/menu")
	lacks(t, fmt.Sprint(got.Header, got.To), "spy")
	lacks(t, got.Body, "a private note", "from a file")

	f.log.Write("menu", domain.AppealDecided{AppealID: "menu.1", Outcome: domain.AppealRejected, Reason: "Still fake"})
	f.sendAfter(soon)
	contains(t, f.expect(ada, 2)[1].Body, "was rejected", "Still fake")
	if all, left := len(f.smtp.All()), f.status().Waiting; all != 2 || left != 0 {
		t.Errorf("%d mails were sent, and %d notices wait", all, left)
	}
}

func TestAReporterIsSentOnlyOurOwnWords(t *testing.T) {
	t.Parallel()
	f := newFixture(t, mailbox.Options{})
	id := f.dismiss(`"Cheap pills" <sam+call.us@example.net>`)
	for _, contact := range []domain.Contact{
		"", "call me", "a@example.net, b@example.net", `"x y"@example.net`, "root@localhost", "|cmd@example.net",
		"-oQ@example.net", "a+=?utf-8?q?Call?=@example.net", domain.Contact(strings.Repeat("a", 65) + "@example.net"),
	} {
		f.dismiss(contact)
	}
	f.sendAfter(soon)
	got := f.expect("sam+call.us@example.net", 1)[0]
	lacks(t, fmt.Sprint(got.Header), "call.us")
	contains(t, got.Header.Get("To"), "undisclosed")
	contains(t, got.Body, "dismissed", f.Receipts.Of(id).URL)
	lacks(t, fmt.Sprint(got), "pills", "words")
	if all := f.smtp.All(); len(all) != 1 {
		t.Errorf("these were sent: %v", all)
	}
}

func TestAnErasedAddressGetsNothingAndLeavesNoCopy(t *testing.T) {
	t.Parallel()
	f := newFixture(t, mailbox.Options{})
	f.owner("ada")
	f.block("ada", "menu", "Spam")
	id := f.dismiss("sam@example.net")
	f.collect()
	f.check(f.Side.KeepContact(t.Context(), id, ""))
	f.check(f.Side.KeepEmail(t.Context(), "ada", ""))
	f.check(f.Side.EachRow(t.Context(), func(row sidetable.Row) error {
		lacks(t, row.Key+row.Value, "example.net")
		return nil
	}))
	f.sendAfter(soon)
	if all, left := f.smtp.All(), f.status().Waiting; len(all) != 0 || left != 0 {
		t.Errorf("%d wait, and these were sent: %v", left, all)
	}
}

func TestAThousandReportsCannotFloodAStranger(t *testing.T) {
	t.Parallel()
	f := newFixture(t, mailbox.Options{})
	spellings := []string{"victim+%d@example.net", "VICTIM+%d@Example.NET", "vic.tim-%d@example.net"}
	began := f.now
	// The log's events have the real time, so the clock goes back to it for the collector.
	for today := range 20 {
		for i := range 50 {
			f.dismiss(domain.Contact(fmt.Sprintf(spellings[i%len(spellings)], i%5)))
		}
		f.now = began
		f.collect()
		f.now = began.Add(time.Duration(today)*day + time.Hour)
		f.check(f.sender.ForgetOldMail(t.Context()))
		f.check(f.sender.SendDue(t.Context()))
		if sent, most := len(f.smtp.All()), min(3*(today+1), 10); sent != most {
			t.Fatalf("by day %d the victim has had %d mails, want %d", today, sent, most)
		}
	}
	f.sendAfter(60 * day)
	f.check(f.sender.ForgetOldMail(t.Context()))
	histories := must(f.Side.Between(t.Context(), "mailed/", "mailed/z", 10))
	if sent, left := len(f.smtp.All()), f.status().Waiting; sent != 10 || left != 0 || len(histories) != 0 {
		t.Errorf("in the end %d were sent, %d wait, and %d histories are kept", sent, left, len(histories))
	}
}

func TestMailThatAStrangersServerRefusesCountsToo(t *testing.T) {
	t.Parallel()
	f := newFixture(t, mailbox.Options{})
	for i := range 10 {
		address := fmt.Sprintf("gone+%d@example.net", i)
		f.smtp.Refuse(address, 550)
		f.dismiss(domain.Contact(address))
	}
	f.sendAfter(soon)
	if tried := strings.Count(f.logged.String(), "refused a mail"); tried != 3 {
		t.Errorf("the mailbox was tried %d times, want 3", tried)
	}
}

// A countingLog counts the reads of single streams.
type countingLog struct {
	eventstore.Reader
	reads int
}

func (l *countingLog) ReadRange(
	ctx context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) ([]eventstore.Record, error) {
	l.reads++
	return l.Reader.ReadRange(ctx, stream, from, limit)
}

func TestASweepIsOneMailAndDelaysNobodyElse(t *testing.T) {
	t.Parallel()
	f := newFixture(t, mailbox.Options{})
	spammer, ada := f.owner("spammer"), f.owner("ada")
	counted := &countingLog{Reader: f.log}
	f.Log = counted
	for second := range 10 {
		for i := range 30 {
			f.block("spammer", domain.Code(fmt.Sprintf("spam-%d-%d", second, i)), "Spam")
		}
		if second == 5 {
			f.block("ada", "menu", "A mistake")
		}
		f.catchUp(f.tables)
		f.sendAfter(time.Second)
	}
	f.expect(ada, 1)
	f.expect(spammer, 0)
	f.sendAfter(soon)
	got := f.expect(spammer, 1)[0]
	contains(t, got.Header.Get("Subject"), "300 notices")
	contains(t, got.Body, "spam-0-0", "280 more", "https://s.example/console/notices")
	if counted.reads != 0 {
		t.Errorf("the collector read %d streams that the dashboard knew", counted.reads)
	}
}

func TestATeamsManagersHearOfItsLinksUntilTheyAreDeactivated(t *testing.T) {
	t.Parallel()
	f := newFixture(t, mailbox.Options{})
	const team domain.TeamID = "team0123456789abcdef"
	for id, role := range map[domain.AccountID]domain.TeamRole{"ada": "manager", "ben": "manager", "cy": "editor"} {
		f.owner(id)
		joined := domain.TeamRoleSet{TeamID: team, Role: role}
		f.log.WriteStream(eventstore.AccountStream(id), domain.AccountCreated{AccountID: id}, joined)
	}
	f.block(domain.AccountID(team), "menu", "Spam")
	f.catchUp(f.tables)
	f.collect()
	f.log.WriteStream(eventstore.AccountStream("ben"), domain.AccountDeactivated{Reason: "Left"})
	f.sendAfter(soon)
	contains(t, f.expect("ada@example.net", 1)[0].Body, "menu", "Spam")
	f.expect("ben@example.net", 0)
	f.expect("cy@example.net", 0)
}

func TestAnOwnerPastTheLimitHearsLater(t *testing.T) {
	t.Parallel()
	f := newFixture(t, mailbox.Options{})
	ada := f.owner("ada")
	for i := range 23 {
		f.block("ada", domain.Code(fmt.Sprint("link-", i)), "Spam")
		f.sendAfter(soon)
	}
	f.expect(ada, 20)
	if status := f.status(); status.Limited != 3 || status.Lag != 0 {
		t.Errorf("the status is %+v", status)
	}
	f.sendAfter(time.Hour)
	contains(t, f.expect(ada, 21)[20].Body, "link-20", "link-21", "link-22")
}

func TestARefusedAddressHoldsUpNobodyElse(t *testing.T) {
	t.Parallel()
	f := newFixture(t, mailbox.Options{})
	gone, busy, ada := f.owner("gone"), f.owner("busy"), f.owner("ada")
	f.smtp.Refuse(gone, 550)
	f.smtp.Refuse(busy, 451)
	f.check(f.Side.Put(t.Context(), "outbox/0/damaged", "{"))
	for _, owner := range []domain.AccountID{"gone", "busy", "ada"} {
		f.block(owner, domain.Code(owner), "Spam")
	}
	f.sendAfter(soon)
	f.expect(ada, 1)
	if status := f.status(); status.Refused != 2 || status.Failure != "" {
		t.Errorf("the status is %+v", status)
	}
	lacks(t, fmt.Sprint(f.status(), f.logged.String()), "example.net")
	f.smtp.Refuse(busy, 0)
	f.sendAfter(time.Minute)
	f.expect(busy, 1)
	for range 4 {
		f.sendAfter(day)
	}
	if status := f.status(); status.Waiting != 0 {
		t.Errorf("after four days of refusals the status is %+v", status)
	}
	contains(t, f.logged.String(), "a mail is dropped")
}

func TestMailOutlastsAnOutageAndAPause(t *testing.T) {
	t.Parallel()
	f := newFixture(t, mailbox.Options{})
	ada := f.owner("ada")
	f.smtp.Stop()
	f.block("ada", "menu", "Spam")
	for range 10 {
		f.sendAfter(day)
	}
	contains(t, f.status().Failure, "connection refused")
	f.smtp.Start()
	f.log.WriteStream(eventstore.DeliveryStream, domain.DeliveriesPaused{})
	f.sendAfter(time.Minute)
	f.expect(ada, 0)
	f.log.WriteStream(eventstore.DeliveryStream, domain.DeliveriesResumed{})
	f.sendAfter(time.Minute)
	f.expect(ada, 1)
	if status := f.status(); status != (mail.Status{}) {
		t.Errorf("the status is %+v", status)
	}
}

func TestThePastIsNotMailed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, mailbox.Options{})
	ada := f.owner("ada")
	f.block("ada", "before", "Mail had never been on")
	all := f.log.All(eventstore.Position{})
	f.Start = all[len(all)-1].Bookmark()
	f.sendAfter(soon)
	f.block("ada", "meanwhile", "Mail was off for long")
	f.now = f.now.Add(8 * day)
	f.sendAfter(soon)
	f.expect(ada, 0)
}

func TestWorkersTogetherSendEachMailOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t, mailbox.Options{})
	const owners = 10
	for i := range owners {
		id := domain.AccountID(fmt.Sprint("owner", i))
		f.owner(id)
		f.block(id, domain.Code(id), "Spam")
	}
	records := f.log.All(f.Start.Position)
	f.catchUp(f.tables)
	together := func(work func()) {
		var workers sync.WaitGroup
		for range 4 {
			workers.Go(work)
		}
		workers.Wait()
	}
	must(mail.NewCollector(f.Config).Progress(t.Context()))
	together(func() {
		err := mail.NewCollector(f.Config).Apply(t.Context(), f.Start, records)
		if err != nil && !errors.Is(err, eventstore.ErrBookmarkMoved) {
			t.Error(err)
		}
	})
	f.now = f.now.Add(soon)
	together(func() {
		if err := (&mail.Sender{Config: f.Config}).SendDue(t.Context()); err != nil {
			t.Error(err)
		}
	})
	for i := range owners {
		contains(t, f.expect(fmt.Sprintf("owner%d@example.net", i), 1)[0].Header.Get("Subject"), "was blocked")
	}
}
