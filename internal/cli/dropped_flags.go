package cli

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/alecthomas/kong"
)

// BeforeResolve is a hook that kong calls once it has read the command line. It refuses any flag whose value kong
// would drop without a word.
func (*commandLine) BeforeResolve(parsed *kong.Context) error {
	taken := parsed.Flags()
	given := map[*kong.Flag]bool{}
	for _, step := range parsed.Path {
		flag := step.Flag
		if flag == nil {
			continue
		}
		// A group accepts the flags of its default subcommand, even if another subcommand is named after them.
		if !slices.Contains(taken, flag) {
			return fmt.Errorf("--%s must come after the name of the command that takes it", flag.Name)
		}
		if given[flag] && !takesList(flag) {
			return fmt.Errorf("--%s is given more than once, but takes one value", flag.Name)
		}
		given[flag] = true
	}
	return nil
}

// takesList reports whether each use of a flag adds to its value. A pointer to a slice does not: kong replaces it.
func takesList(flag *kong.Flag) bool { return flag.Target.Kind() == reflect.Slice }
