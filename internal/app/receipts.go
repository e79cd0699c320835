package app

import (
	"cmp"
	"strings"

	"linkledger/domain"
)

// consoleURL is the console's whole address, with no final slash.
func (b *builder) consoleURL() string {
	return cmp.Or(strings.TrimRight(b.settings.ConsoleURL, "/"), b.baseURL+"/console")
}

func (b *builder) receipts(log servedLog) domain.Receipts {
	return domain.Receipts{Secret: log.ledger.PermutationKey, ConsoleURL: b.consoleURL()}
}
