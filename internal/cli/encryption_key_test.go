package cli_test

import (
	"regexp"
	"testing"
)

func TestEncryptionKeyPrintsANewKeyAndNothingElse(t *testing.T) {
	t.Parallel()
	first, second := user{t: t}.try("encryption-key"), user{t: t}.try("encryption-key")
	isKey := regexp.MustCompile(`^linkledger-encryption-key-[\w-]{43}\n$`).MatchString(first.out)
	if first.status != 0 || !isKey || first.out == second.out {
		t.Errorf("it gave %+v, and then %+v", first, second)
	}
	contains(t, first.log, "a lost key is lost links")
}
