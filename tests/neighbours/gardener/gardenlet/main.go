// Command gardenlet does gardenlet's part for the tests, with Gardener's own code.
//
// It takes one verb, reads a manifest from standard input, and writes its result to standard output.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
)

func main() {
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(verb string) error {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	switch verb {
	case "validate":
		return validate(input)
	case "render":
		return render(input)
	default:
		return operate(context.Background(), verb, input)
	}
}
