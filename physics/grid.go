package physics

import "math"

// noDisc is the number of no disc. It ends a cell's list.
const noDisc = -1

// disc is a robot as an obstacle to the others.
type disc struct {
	centre     Vector
	radius     float64
	cell, next int32
	absent     bool // lifted or fallen
}

// grid finds moving discs by the square cell that each one's centre is in. The
// cells wrap round both ways, so a world needs no bounds: distant discs that
// share a cell only cost a test.
type grid struct {
	discs    []disc
	first    []int32 // of each cell
	side     int     // cells in a row: a power of two
	widest   float64 // radius
	cellSize float64
	perMetre float64 // 1/cellSize
}

// add returns the new disc's number.
func (g *grid) add(centre Vector, radius float64) int32 {
	const (
		cellsPerDisc = 8
		radiiPerCell = 8
	)
	number := int32(len(g.discs))
	g.discs = append(g.discs, disc{centre: centre, radius: radius})
	if radius <= g.widest && len(g.discs)*cellsPerDisc <= len(g.first) {
		g.link(number)
		return number
	}
	g.widest = max(g.widest, radius)
	g.cellSize = g.widest * radiiPerCell
	g.perMetre = 1 / g.cellSize
	for g.side*g.side < len(g.discs)*cellsPerDisc {
		g.side = max(2*g.side, 1)
	}
	g.first = make([]int32, g.side*g.side)
	for cell := range g.first {
		g.first[cell] = noDisc
	}
	for i := range g.discs {
		g.link(int32(i))
	}
	return number
}

// line returns the column of an x, or the row of a y, before wrapping.
func (g *grid) line(coordinate float64) int { return int(math.Floor(coordinate * g.perMetre)) }

func (g *grid) cell(column, row int) int32 {
	return int32(row&(g.side-1)*g.side + column&(g.side-1))
}

func (g *grid) cellAt(p Vector) int32 { return g.cell(g.line(p.X), g.line(p.Y)) }

func (g *grid) link(number int32) {
	d := &g.discs[number]
	d.cell = g.cellAt(d.centre)
	d.next, g.first[d.cell] = g.first[d.cell], number
}

func (g *grid) move(number int32, centre Vector, absent bool) {
	d := &g.discs[number]
	d.centre, d.absent = centre, absent
	if g.cellAt(centre) == d.cell {
		return
	}
	pointer := &g.first[d.cell]
	for *pointer != number {
		pointer = &g.discs[*pointer].next
	}
	*pointer = d.next
	g.link(number)
}

// each visits the discs that reach into an area, and perhaps a few others. It
// skips the disc numbered except.
func (g *grid) each(area box, except int32, visit func(*disc)) {
	area = area.grown(g.widest)
	left, bottom := g.line(area.low.X), g.line(area.low.Y)
	columns, rows := min(g.line(area.high.X)-left+1, g.side), min(g.line(area.high.Y)-bottom+1, g.side)
	for row := range rows {
		for column := range columns {
			for number := g.first[g.cell(left+column, bottom+row)]; number != noDisc; {
				d := &g.discs[number]
				if number != except && !d.absent && area.overlaps(box{d.centre, d.centre}) {
					visit(d)
				}
				number = d.next
			}
		}
	}
}

// cast returns the distance along a ray to the first disc other than except, or
// limit if none is nearer. It searches a stretch at a time, to stop at the first hit.
func (g *grid) cast(r ray, except int32, limit float64) float64 {
	stretch := 2 * g.cellSize
	for from := 0.0; from < limit; from += stretch {
		g.each(boxOf(r.at(from), r.at(min(from+stretch, limit))), except, func(d *disc) {
			limit = r.hitDisc(d.centre, d.radius, limit)
		})
	}
	return limit
}
