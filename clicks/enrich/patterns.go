package enrich

import (
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

const keyBytes = 2

// A patternIndex files regular expressions under the first bytes of the literal text that
// their matches open with, so that only the few with a chance of matching are ever run.
type patternIndex map[[keyBytes]byte][]indexedPattern

type indexedPattern struct {
	opening string
	pattern *regexp.Regexp
}

// add files a pattern that is to ignore case.
func (index patternIndex) add(source string) error {
	pattern, err := regexp.Compile("(?i)" + source)
	if err != nil {
		return err
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return err
	}
	// x*y matches somewhere exactly when y does.
	if tree.Op == syntax.OpConcat && tree.Sub[0].Op == syntax.OpStar {
		tree.Sub = tree.Sub[1:]
	}
	for _, opening := range openings(tree) {
		if len(opening) < keyBytes {
			return fmt.Errorf("the pattern %s does not open with literal text", source)
		}
		key := [keyBytes]byte([]byte(opening))
		index[key] = append(index[key], indexedPattern{opening, pattern})
	}
	return nil
}

// opening yields the patterns whose matches open as the lower-case text does, in the order they were added.
func (index patternIndex) opening(text string) iter.Seq[*regexp.Regexp] {
	return func(yield func(*regexp.Regexp) bool) {
		if len(text) < keyBytes {
			return
		}
		for _, candidate := range index[[keyBytes]byte{text[0], text[1]}] {
			if strings.HasPrefix(text, candidate.opening) && !yield(candidate.pattern) {
				return
			}
		}
	}
}

// openings returns lower-case strings, one of which opens any match of the parts in sequence.
func openings(parts ...*syntax.Regexp) []string {
	if len(parts) == 0 {
		return []string{""}
	}
	first, rest := parts[0], parts[1:]
	var found []string
	switch first.Op {
	case syntax.OpLiteral:
		for _, tail := range openings(rest...) {
			found = append(found, strings.ToLower(string(first.Rune))+tail)
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpBeginText:
		found = openings(slices.Concat(first.Sub, rest)...)
	case syntax.OpQuest:
		found = append(openings(slices.Concat(first.Sub, rest)...), openings(rest...)...)
	case syntax.OpAlternate:
		for _, choice := range first.Sub {
			found = append(found, openings(slices.Insert(slices.Clone(rest), 0, choice)...)...)
		}
	default:
		found = []string{""}
	}
	return found
}
