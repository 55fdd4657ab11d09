// Command reference writes docs/reference.md and docs/parts.md from the
// definitions in the code. Run it from the repository's root.
package main

import (
	"fmt"
	"os"
)

const pagePath = "docs/reference.md"

func main() {
	text, err := generate()
	if err == nil {
		err = os.WriteFile(pagePath, text, 0o644)
	}
	if err == nil {
		err = os.WriteFile(partsPath, generateParts(), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "reference:", err)
		os.Exit(1)
	}
}

func generate() ([]byte, error) {
	var p page
	p.paragraph("# Reference")
	p.paragraph("All that a [scenario](scenarios.md) can name. `go run ./internal/dev/reference` writes this page from the code, so do not edit it.")
	p.steps()
	p.faults()
	if err := p.values(); err != nil {
		return nil, err
	}
	p.metrics()
	p.messages()
	return p.text[1:], nil
}
