package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	xterm "golang.org/x/term"
)

// askPassword prompts on a terminal, without echo. Otherwise it takes the first line of standard input.
func askPassword(term terminal) (string, error) {
	read := readPasswordLine
	if xterm.IsTerminal(int(os.Stdin.Fd())) {
		read = func() (string, error) { return promptForPassword(term) }
	}
	password, err := read()
	switch {
	case errors.Is(err, io.EOF):
		return "", errors.New("no password was entered, so nothing was done")
	case err != nil:
		return "", fmt.Errorf("read the password: %w", err)
	case password == "":
		return "", errors.New("--ask-password was given an empty password")
	}
	return password, nil
}

func promptForPassword(term terminal) (string, error) {
	// In raw mode Ctrl-C arrives as a key, so it ends the prompt and the echo is still restored.
	input := int(os.Stdin.Fd())
	before, err := xterm.MakeRaw(input)
	if err != nil {
		return "", err
	}
	screen := struct {
		io.Reader
		io.Writer
	}{os.Stdin, term.bars}
	password, err := xterm.NewTerminal(screen, "").ReadPassword("Password for visitors: ")
	return password, errors.Join(err, xterm.Restore(input, before))
}

func readPasswordLine() (string, error) {
	lines := bufio.NewScanner(os.Stdin)
	lines.Scan()
	// Windows PowerShell may put a byte order mark before what it pipes.
	return strings.TrimPrefix(lines.Text(), "\ufeff"), lines.Err()
}
