package cli_test

import (
	"slices"
	"testing"
)

// It does not run in parallel, since it gives the process a configuration folder.
func TestASweepThatHasGrownSinceItsDryRunAsksAgain(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	admin := newServer(t, "").admin
	start := func(flags ...string) outcome {
		return admin.try(slices.Concat([]string{"sweeps", "start", "--domain=example.org", "--reason=Spam"}, flags)...)
	}
	expectStarted := func(flags ...string) {
		t.Helper()
		contains(t, start(flags...).out, "running")
	}
	admin.run("shorten", lunch)
	contains(t, start().log, "blocked: 1", "with --yes to")
	admin.run("shorten", dinner)
	refused := start("--yes")
	contains(t, refused.out, dinner)
	contains(t, refused.log, "from 1 to 2", "--any-number")
	if refused.status != 1 || admin.run("sweeps") != "" {
		t.Fatalf("a sweep that had grown gave %+v", refused)
	}
	expectStarted("--yes")

	// That dry run has been used, so this is a sweep with none.
	admin.run("shorten", lunch)
	expectStarted("--yes")

	start()
	admin.run("shorten", lunch)
	expectStarted("--yes", "--any-number")

	start()
	first := start("--yes", "--idempotency-key=k")
	admin.run("shorten", lunch)
	if again := start("--yes", "--idempotency-key=k"); again != first || first.status != 0 {
		t.Errorf("a keyed sweep gave %+v, and then %+v", first, again)
	}
}

func TestADryRunThatCannotBeNotedGivesItsCountAsAFlag(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	start := []string{"sweeps", "start", "--domain=example.org", "--reason=Spam"}
	admin.run("shorten", lunch)
	contains(t, admin.try(start...).log, "--yes --max-links 1")
	admin.run("shorten", dinner)
	contains(t, admin.try(append(start, "--yes", "--max-links=1")...).log, "from 1 to 2", "--yes --max-links 2")
}

func TestARepeatedRuleFailsAndNamesWhoWasFirst(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	admin.run("rules", "add", "bad.example", "--reason=Spam")
	again := admin.try("rules", "add", "bad.example", "--reason=Malware")
	contains(t, again.log, "already added by admin", "Spam")
	if again.status != 1 {
		t.Errorf("the repeat gave %+v", again)
	}
}
