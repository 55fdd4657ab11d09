package main

import (
	"fmt"
	"strings"
)

// page is Markdown being written. A blank line comes before each block.
type page struct{ text []byte }

func (p *page) paragraph(text string) { p.text = fmt.Appendf(p.text, "\n%s\n", text) }

// table starts a table, which row continues.
func (p *page) table(headings ...string) {
	p.text = append(p.text, '\n')
	p.row(headings...)
	p.text = fmt.Appendf(p.text, "|%s\n", strings.Repeat("---|", len(headings)))
}

func (p *page) row(cells ...string) {
	for _, cell := range cells {
		p.text = fmt.Appendf(p.text, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
	}
	p.text = append(p.text, "|\n"...)
}

// code lists names, each in code type.
func code(names ...string) string { return "`" + strings.Join(names, "`, `") + "`" }
