package cli

import (
	"fmt"
	"reflect"

	"github.com/alecthomas/kong"
)

// BeforeResolve is a hook that kong calls once it has read the command line. It refuses a repeated flag that takes one
// value, since kong would keep the last and drop the others without a word. It also refuses an empty value, such as an
// unset variable gives, for a flag tagged notempty: the command would otherwise check or search for something else.
func (*commandLine) BeforeResolve(parsed *kong.Context) error {
	given := map[*kong.Flag]bool{}
	for _, step := range parsed.Path {
		flag := step.Flag
		if flag == nil {
			continue
		}
		if given[flag] && !takesList(flag) {
			return fmt.Errorf("--%s is given more than once, but takes one value", flag.Name)
		}
		if flag.Tag.Has("notempty") && parsed.Value(step).Len() == 0 {
			return fmt.Errorf("--%s is empty", flag.Name)
		}
		given[flag] = true
	}
	return nil
}

// takesList reports whether each use of a flag adds to its value. A pointer to a slice does not: kong replaces it.
func takesList(flag *kong.Flag) bool { return flag.Target.Kind() == reflect.Slice }
