package main

import (
	"fmt"
	"math"
	"strings"
)

// The layout of a drawing, in pixels.
const (
	panelWidth  = 290
	plotWidth   = 226
	leftMargin  = 48
	titleHeight = 26
	chartHeight = 110
	chartGap    = 14
	footHeight  = 42
)

const (
	modelColour = "#1f6fb2"
	errorColour = "#c8501e"
)

type point struct{ x, y float64 }

// axis runs from low to high, with a label at every multiple of step.
type axis struct {
	label           string
	low, high, step float64
}

func (a axis) share(value float64) float64 {
	return (min(max(value, a.low), a.high) - a.low) / (a.high - a.low)
}

func (a axis) ticks() (values []float64) {
	for i := math.Ceil(a.low / a.step); i*a.step <= a.high+a.step/1000; i++ {
		values = append(values, i*a.step+0)
	}
	return values
}

// axisTo runs from 0 to high, with three to six round labels.
func axisTo(label string, high float64) axis {
	step := math.Pow(10, math.Floor(math.Log10(high/5)))
	for _, factor := range []float64{2, 2.5, 2} {
		if high/step > 5.5 {
			step *= factor
		}
	}
	return axis{label, 0, high, step}
}

// chart is one curve. Values beyond its axis are drawn at the edge.
type chart struct {
	y       axis
	colour  string
	curve   []point
	band    []point // an outline, shaded behind the curve
	marks   []point
	allowed float64 // if not 0, the range from minus to plus this is tinted
}

// panel is two charts that share an x axis.
type panel struct {
	title  string
	x      axis
	charts [2]chart
}

// drawSVG draws panels in rows.
func drawSVG(panels []panel) string {
	const panelHeight = titleHeight + 2*chartHeight + chartGap + footHeight
	columns := min(len(panels), 3)
	width, height := columns*panelWidth, (len(panels)+columns-1)/columns*panelHeight
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="10" fill="#333" text-anchor="middle">`+"\n", width, height)
	svg.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	for i, p := range panels {
		fmt.Fprintf(&svg, `<g transform="translate(%d %d)">`+"\n", i%columns*panelWidth+leftMargin, i/columns*panelHeight+titleHeight)
		fmt.Fprintf(&svg, `<text x="%d" y="-9" font-size="11" font-weight="bold">%s</text>`+"\n", plotWidth/2, p.title)
		for row, c := range p.charts {
			c.draw(&svg, p.x, float64(row*(chartHeight+chartGap)))
		}
		const bottom = 2*chartHeight + chartGap
		for _, tick := range p.x.ticks() {
			fmt.Fprintf(&svg, `<text x="%.0f" y="%d">%.4g</text>`, p.x.share(tick)*plotWidth, bottom+13, tick)
		}
		fmt.Fprintf(&svg, `<text x="%d" y="%d">%s</text>`+"\n</g>\n", plotWidth/2, bottom+27, p.x.label)
	}
	return svg.String() + "</svg>\n"
}

func (c chart) draw(svg *strings.Builder, x axis, top float64) {
	place := func(p point) point { return point{x.share(p.x) * plotWidth, top + (1-c.y.share(p.y))*chartHeight} }
	trace := func(style string, points ...point) {
		svg.WriteString(`<polyline points="`)
		for _, p := range points {
			fmt.Fprintf(svg, "%.1f,%.1f ", place(p).x, place(p).y)
		}
		fmt.Fprintf(svg, `" %s/>`+"\n", style)
	}
	if c.allowed > 0 {
		trace(`fill="#e3f1e0"`, point{x.low, -c.allowed}, point{x.high, -c.allowed}, point{x.high, c.allowed}, point{x.low, c.allowed})
	}
	for _, tick := range c.y.ticks() {
		trace(`stroke="#ddd"`, point{x.low, tick}, point{x.high, tick})
		fmt.Fprintf(svg, `<text x="-5" y="%.0f" text-anchor="end">%.4g</text>`, place(point{y: tick}).y+3, tick)
	}
	fmt.Fprintf(svg, `<rect y="%.0f" width="%d" height="%d" fill="none" stroke="#999"/>`, top, plotWidth, chartHeight)
	fmt.Fprintf(svg, `<text transform="translate(-34 %.0f) rotate(-90)" fill="%s">%s</text>`+"\n", top+chartHeight/2, c.colour, c.y.label)
	if c.band != nil {
		trace(`fill="`+c.colour+`" opacity=".25"`, c.band...)
	}
	trace(`fill="none" stroke-width="1.5" stroke-linejoin="round" stroke="`+c.colour+`"`, c.curve...)
	for _, mark := range c.marks {
		fmt.Fprintf(svg, `<circle cx="%.1f" cy="%.1f" r="3.5" fill="none" stroke="#000"/>`, place(mark).x, place(mark).y)
	}
}

// downsample cuts points, in order of x, into stretches of equal width. It returns
// the mean of each, and an outline of their extremes.
func downsample(points []point) (means, band []point) {
	const stretches = 75
	width := points[len(points)-1].x / stretches
	var lows []point
	for len(points) > 0 {
		var sum point
		count, low, high := 0, points[0].y, points[0].y
		for ; count < len(points) && points[count].x < points[0].x+width; count++ {
			p := points[count]
			sum, low, high = point{sum.x + p.x, sum.y + p.y}, min(low, p.y), max(high, p.y)
		}
		mean := point{sum.x / float64(count), sum.y / float64(count)}
		means, band, lows = append(means, mean), append(band, point{mean.x, high}), append([]point{{mean.x, low}}, lows...)
		points = points[count:]
	}
	return means, append(band, lows...)
}
