// Linkledger is a self-hosted link shortener whose every change is an event.
package main

import (
	"os"
	_ "time/tzdata" // so that statistics can follow any zone on a machine with no zone files

	"linkledger/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args, os.Stdout, os.Stderr))
}
