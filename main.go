// Linkledger is a self-hosted link shortener whose every change is an event.
package main

import (
	"os"

	"linkledger/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args, os.Stdout, os.Stderr))
}
