package cli

import (
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

// parse reads a command line, and runs nothing.
func parse(args ...string) (*commandLine, error) {
	line := &commandLine{}
	_, err := newParser(line, terminal{out: io.Discard, log: io.Discard}, func() {}).Parse(args)
	return line, err
}

// commandWords gives the words that name a command, such as "audit" and "verify".
func commandWords(command *kong.Node) []string {
	if command.Parent == nil {
		return nil
	}
	return append(commandWords(command.Parent), command.Name)
}

// trace reads a command line as far as its values, so arguments and required flags may be missing.
func trace(t *testing.T, parser *kong.Kong, args ...string) *kong.Context {
	t.Helper()
	parsed, err := kong.Trace(parser, args)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// validUses gives ways to use a flag that its type accepts.
func validUses(t *testing.T, parser *kong.Kong, words []string, flag *kong.Flag) []string {
	t.Helper()
	var uses []string
	values := []string{
		"10.0.0.1", "10.0.0.2", "1", "1s", "1/s", "true", "a=owner", "2030-01-01T00:00:00Z", flag.Default,
	}
	for _, value := range values {
		use := "--" + flag.Name + "=" + value
		if trace(t, parser, append(slices.Clone(words), use)...).Error == nil {
			uses = append(uses, use)
		}
	}
	if len(uses) == 0 {
		t.Fatalf("%s: this test knows no value for --%s", words, flag.Name)
	}
	return uses
}

func TestEveryRepeatedFlagIsKeptOrRefused(t *testing.T) {
	t.Parallel()
	parser := newParser(&commandLine{}, terminal{out: io.Discard, log: io.Discard}, func() {})
	var lists, refused int
	for _, command := range parser.Model.Leaves(false) {
		words := commandWords(command)
		for _, flag := range slices.Concat(command.AllFlags(false)...) {
			if flag.Name == "help" || flag.Name == "version" {
				continue // They answer at once, and no command runs.
			}
			uses := validUses(t, parser, words, flag)
			args := append(slices.Clone(words), uses[0], uses[min(1, len(uses)-1)])
			_, err := parser.Parse(args)
			wasRefused := err != nil && strings.Contains(err.Error(), "--"+flag.Name+" is given more than once")
			value := reflect.Indirect(reflect.ValueOf(trace(t, parser, args...).FlagValue(flag)))
			isList := value.Kind() == reflect.Slice
			switch {
			case isList && !wasRefused && value.Len() == 2:
				lists++
			case !isList && wasRefused:
				refused++
			default:
				t.Errorf("%s gave the value %v, and the error %v", args, value, err)
			}
		}
	}
	if lists == 0 || refused == 0 {
		t.Errorf("the walk met %d lists and %d flags of one value", lists, refused)
	}
	t.Logf("%d lists, %d flags of one value", lists, refused)
}

func TestAFlagIsNotDroppedHoweverItIsSpeltOrPlaced(t *testing.T) {
	t.Parallel()
	for line, complaint := range map[string]string{
		"serve --roles api --roles=worker":                        "--roles is given more than once",
		"serve --trusted-proxies=10.0.0.1 --trusted-proxies=none": "none cannot be combined",
		"serve --trusted-proxies=none --trusted-proxies=10.0.0.1": "none cannot be combined",
		"links -q a --search b":                                   "--search is given more than once",
		"links --status=active list --status=blocked":             "--status is given more than once",
		"links --server=a show menu --server=b":                   "--server is given more than once",
		"links --status=active show menu":                         "--status",
	} {
		if _, err := parse(strings.Fields(line)...); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("%s: %v", line, err)
		}
	}
	line, err := parse("accounts", "edit", "me", "--role=owner", "--roles=auditor,analyst")
	if got := line.Accounts.Edit.Roles; err != nil || !slices.Equal(got, []string{"owner", "auditor", "analyst"}) {
		t.Errorf("the roles are %v: %v", got, err)
	}
}

func TestARepeatedFlagIsStatus2(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	status := Main(strings.Fields("linkledger audit verify --public-key=k --log=a --log=b"), io.Discard, &log)
	if status != 2 || !strings.Contains(log.String(), "--log is given more than once") {
		t.Errorf("status %d: %s", status, log.String())
	}
}

func TestAnEmptyFileOrTimeIsNotTakenForNone(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{
		{"audit", "verify", "--public-key=k", "--log"},
		{"audit", "verify", "--public-key=k", "--evidence"},
		{"links", "--at"},
	} {
		if _, err := parse(append(args, "")...); err == nil || !strings.Contains(err.Error(), "is empty") {
			t.Errorf("%v with an empty value gives %v", args, err)
		}
		if _, err := parse(append(args, "x")...); err != nil {
			t.Errorf("%v with a value gives %v", args, err)
		}
	}
}
