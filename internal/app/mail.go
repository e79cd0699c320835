package app

import (
	"errors"
	"time"

	"linkledger/domain"
	"linkledger/internal/metrics/gauges"
	"linkledger/internal/reactions/mail"
	"linkledger/queries"
)

// MailSettings are the settings of notices by e-mail.
type MailSettings struct {
	SMTP     string `name:"smtp" env:"LINKLEDGER_SMTP" placeholder:"URL" help:"The server that mails notices: smtp://USER:PASSWORD@HOST:587 or smtps://... (default: no mail)."`
	MailFrom string `env:"LINKLEDGER_MAIL_FROM" placeholder:"ADDRESS" help:"Who notices are from, such as \"Links <links@example.org>\"."`
}

func (s Settings) checkMail() error {
	if s.SMTP == "" {
		return nil
	}
	if s.Roles.Worker && !s.Roles.API && s.BaseURL == "" {
		return errors.New("--smtp needs --base-url in a process without the api role, for the links in its mail")
	}
	_, err := mail.ParseServer(s.SMTP, s.MailFrom)
	return err
}

// mailConfig has no server, which only sending needs.
func (b *builder) mailConfig(log servedLog, svc services) mail.Config {
	return mail.Config{
		Log:        log.guard,
		Side:       svc.side,
		Owners:     svc.jobLists,
		Ledger:     log.ledger.LogStarted,
		Start:      log.head,
		Receipts:   b.receipts(log),
		BaseURL:    b.baseURL,
		ShortURL:   func(code domain.Code) string { return svc.domains.Knowing(code.ShortDomain()).Of(code) },
		ConsoleURL: b.consoleURL(),
		Contact:    b.settings.Contact,
		Logger:     b.logger,
		Now:        time.Now,
	}
}

// addMail adds the jobs that queue and send mail, if there is an SMTP server.
func (b *builder) addMail(log servedLog, svc services) (err error) {
	if b.settings.SMTP == "" {
		return nil
	}
	config := b.mailConfig(log, svc)
	if config.Server, err = mail.ParseServer(b.settings.SMTP, b.settings.MailFrom); err != nil {
		return err
	}
	b.follow("mail", polledLog{log.guard}, b.guardReserve(log.disk, mail.NewCollector(config)))
	sender := &mail.Sender{Config: config}
	b.addJobs(sender.Run)
	return nil
}

func (b *builder) mailGauge(log servedLog, svc services) queries.Gauge {
	if b.settings.SMTP == "" {
		return gauges.MailOff()
	}
	return gauges.Mail(b.mailConfig(log, svc))
}
