package app

import (
	"linkledger/clicks/kafka"
	"linkledger/domain"
	"linkledger/internal/recovery"
)

func (s Settings) usesKafka() bool { return kafka.IsAddress(s.ClickStream) }

func (s Settings) kafkaAddress() (kafka.Address, error) {
	address, err := kafka.ParseAddress(s.ClickStream)
	return address, flagError("--click-stream", err)
}

// checkKafka refuses an address that cannot work, or that leaves a redirect process nowhere for the visitors' key.
func (s Settings) checkKafka() error {
	if !s.usesKafka() {
		return nil
	}
	address, err := s.kafkaAddress()
	if err != nil || !s.recordsClicks() {
		return err
	}
	_, err = s.visitorKeyPlace(address)
	return err
}

// openKafka makes a client without connecting: a process starts, and serves, while Kafka is down.
func (in *installation) openKafka() (*kafka.Topics, error) {
	address, err := in.settings.kafkaAddress()
	if err != nil {
		return nil, err
	}
	topics, err := kafka.Open(address)
	return topics, flagError("--click-stream", in.closeLater(topics, err))
}

// openKafkaStream gives a stream that is used only once it has passed the monitor's check, if there is a monitor.
func (in *installation) openKafkaStream(ledger domain.Ledger, monitor *recovery.Monitor) (*kafka.Stream, error) {
	topics, err := in.openKafka()
	if err != nil {
		return nil, err
	}
	config := kafka.Config{Log: ledger.ID, MaxBytes: int64(in.settings.ClickStreamMB) << 20, Logger: in.logger}
	if monitor != nil {
		config.Check = monitor.ConnectionCheck(recovery.ClickStream)
	}
	return kafka.NewStream(topics, config), nil
}
