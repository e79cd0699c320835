package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCommand) Run(term terminal) error {
	_, err := io.WriteString(term.file, completionScripts[c.Shell])
	return err
}

// completeCommand answers the completion scripts from kong's model, so they know no command or flag themselves. Its
// first line is files or folders, which the shell lists, or else words, followed by a word and its help on each line.
type completeCommand struct {
	// Words are those after the program's name. The last is the one being typed, and may be empty.
	Words []string `arg:""`
}

func (c *completeCommand) Run(parsed *kong.Context, term terminal) error {
	line := partialLine{command: parsed.Model.Node}
	last := len(c.Words) - 1
	for _, word := range c.Words[:last] {
		line.advance(word)
	}
	_, err := io.WriteString(term.file, line.complete(c.Words[last]))
	return err
}

// A partialLine is what has been typed of a command line. kong itself refuses to parse one that is unfinished.
type partialLine struct {
	command *kong.Node
	// waiting is the flag whose value comes next.
	waiting    *kong.Flag
	arguments  int
	flagsEnded bool
}

func (c *partialLine) advance(word string) {
	switch {
	case c.waiting != nil:
		c.waiting = nil
	case word == "--":
		c.flagsEnded = true
	case word != "-" && c.isFlag(word):
		if flag := c.flag(word); flag != nil && !flag.IsBool() {
			c.waiting = flag
		}
	default:
		i := slices.IndexFunc(c.command.Children, func(child *kong.Node) bool { return child.Name == word })
		if i >= 0 {
			c.command = c.command.Children[i]
		} else {
			c.arguments++
		}
	}
}

func (c *partialLine) isFlag(word string) bool {
	return !c.flagsEnded && strings.HasPrefix(word, "-")
}

// flags include those of a subcommand that need not be named, as in `links --search`.
func (c *partialLine) flags() []*kong.Flag {
	command := c.command
	if command.DefaultCmd != nil && command.DefaultCmd.Tag.Default == "withargs" {
		command = command.DefaultCmd
	}
	return slices.Concat(command.AllFlags(true)...)
}

func (c *partialLine) flag(word string) *kong.Flag {
	name := strings.TrimPrefix(word, "--")
	for _, flag := range c.flags() {
		if name == flag.Name || slices.Contains(flag.Aliases, name) || word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}

func (c *partialLine) complete(typed string) string {
	words := candidates{typed: typed}
	name, value, joined := strings.Cut(typed, "=")
	switch {
	case c.waiting != nil:
		return completeValue(c.waiting.Value, typed)
	case c.isFlag(typed) && joined:
		if flag := c.flag(name); flag != nil {
			return completeValue(flag.Value, value)
		}
	case c.isFlag(typed):
		for _, flag := range c.flags() {
			words.add("--"+flag.Name, flag.Help)
		}
	case c.arguments < len(c.command.Positional):
		return completeValue(c.command.Positional[c.arguments], typed)
	case c.arguments == 0:
		for _, child := range c.command.Children {
			if !child.Hidden {
				words.add(child.Name, child.Help)
			}
		}
	}
	return words.String()
}

// completeValue knows a file or a folder by what the help calls it.
func completeValue(value *kong.Value, typed string) string {
	called := strings.ToUpper(value.Name)
	if value.Flag != nil {
		called = value.Flag.PlaceHolder
	}
	words := candidates{typed: typed}
	switch {
	case called == "DIR":
		return "folders\n"
	case value.Tag.Type == "path", slices.Contains(strings.Split(called, "|"), "FILE"):
		return "files\n"
	case value.Enum != "":
		for _, choice := range value.EnumSlice() {
			words.add(choice, "")
		}
	}
	return words.String()
}

// candidates gathers the words that begin with what was typed.
type candidates struct{ typed, lines string }

func (c *candidates) add(word, help string) {
	if strings.HasPrefix(word, c.typed) {
		c.lines += fmt.Sprintf("%s\t%s\n", word, help)
	}
}

func (c *candidates) String() string {
	return "words\n" + c.lines
}
