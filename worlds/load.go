package worlds

import (
	"io/fs"
	"math"

	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/physics"
)

// Limits on one world, in addition to yamlfile's limits on its file.
const (
	maxPoints      = 100_000 // of all shapes, with their curves drawn
	maxTablePoints = 256     // each is tested at every step
	maxLights      = 64      // each is tested at every reading
	maxStarts      = 1000

	// In m.
	shortest = 0.001
	furthest = 1000
)

// Keys lists the top-level keys of a world file.
func Keys() []string {
	return []string{
		"walls", "obstacles", "table", "lines", "lights", "dock", "starts",
		"floor", "ambient_light", "temperature", "shared", "spacing",
	}
}

// loader holds the state of one Load.
type loader struct {
	yamlfile.Reader
	layout physics.Layout
	points int // drawn so far
	solids []solid
}

// solid is an obstacle, which nothing may start inside.
type solid struct {
	outline physics.Path
	line    int
}

// Load reads the world file name, or else the built-in of that name. fsys is
// given slash-separated paths that may be absolute or hold "..", and is nil for
// built-ins only. The error lists the file's mistakes, one a line.
func Load(fsys fs.FS, name string) (*physics.World, error) {
	source, err := builtIns.Find(fsys, name, name)
	if err != nil {
		return nil, err
	}
	var l loader
	root := l.Parse(source.Shown(), source.Data)
	if root != nil && !root.Present() {
		root.Errorf(`the file is empty; add a key such as "walls", or write {} for an endless floor`)
	}
	root.Only(Keys()...)
	l.readConditions(root)
	l.readBarriers(root)
	l.readTable(root.Get("table"))
	l.readLines(root.Get("lines"))
	l.readLights(root.Get("lights"))
	l.readDock(root.Get("dock"))
	l.readStarts(root.Get("starts"))
	if l.Count() > 0 {
		return nil, l.Err()
	}
	world := physics.NewWorld(l.layout)
	l.checkPoses(root, world)
	if l.Count() > 0 {
		return nil, l.Err()
	}
	return world, nil
}

// quantity reads a key that may be absent.
func quantity(entry *yamlfile.Node, key, unit string, low, high, otherwise float64) float64 {
	if value := entry.Get(key); value != nil {
		return value.Quantity(unit, low, high)
	}
	return otherwise
}

func fraction(entry *yamlfile.Node, key string, otherwise float64) float64 {
	return quantity(entry, key, "%", 0, 1, otherwise)
}

func length(entry *yamlfile.Node, key string, otherwise float64) float64 {
	return quantity(entry, key, "m", shortest, furthest, otherwise)
}

func angle(entry *yamlfile.Node, key string) float64 {
	return quantity(entry, key, "rad", -2*math.Pi, 2*math.Pi, 0)
}

// atMost returns the entries of a list, or of a single one, within a limit.
func atMost(list *yamlfile.Node, what string, limit int) []*yamlfile.Node {
	entries := list.OneOrList()
	if len(entries) > limit {
		entries[limit].Errorf("more than the limit of %d %s; remove some", limit, what)
		return nil
	}
	return entries
}

func (l *loader) readConditions(root *yamlfile.Node) {
	layout, room := &l.layout, physics.DefaultWorld()
	layout.Floor = fraction(root, "floor", room.Floor)
	layout.Light = fraction(root, "ambient_light", room.Light)
	layout.Temperature = quantity(root, "temperature", "K", units.ZeroCelsius-40, units.ZeroCelsius+85, 0)
	layout.Shared = root.Get("shared").Bool()
	layout.Spacing = length(root, "spacing", 0)
}

func (l *loader) readBarriers(root *yamlfile.Node) {
	for _, entry := range root.Get("walls").OneOrList() {
		path, closed := l.readStroke(entry)
		l.layout.Walls = append(l.layout.Walls, path.Segments(closed)...)
	}
	for _, entry := range root.Get("obstacles").OneOrList() {
		outline := l.readShape(entry, true)
		l.layout.Walls = append(l.layout.Walls, outline.Segments(true)...)
		l.layout.Solids = append(l.layout.Solids, outline)
		l.solids = append(l.solids, solid{outline, entry.Line})
	}
}

func (l *loader) readTable(entry *yamlfile.Node) {
	if !entry.Present() {
		return
	}
	l.layout.Table = physics.Table{Outline: l.readShape(entry, true, "height"), Height: quantity(entry, "height", "m", shortest, 10, 0.75)}
	if points := len(l.layout.Table.Outline); points > maxTablePoints {
		entry.Errorf("the table's outline has %d points, over the limit of %d; use fewer corners, or no rounding", points, maxTablePoints)
	}
}

func (l *loader) readLines(list *yamlfile.Node) {
	for _, entry := range list.OneOrList() {
		line := physics.FloorLine{Width: quantity(entry, "width", "m", shortest, 10, 0.019), Shade: fraction(entry, "shade", 0.9)}
		line.Path, line.Closed = l.readStroke(entry, "width", "shade")
		l.layout.Lines = append(l.layout.Lines, line)
	}
}

func (l *loader) readLights(list *yamlfile.Node) {
	for _, entry := range atMost(list, "lights", maxLights) {
		entry.Only("at", "brightness", "reach")
		l.layout.Lamps = append(l.layout.Lamps, physics.Lamp{
			At: readPoint(entry.Require("at")), Brightness: fraction(entry, "brightness", 0.5), Reach: length(entry, "reach", 0.5),
		})
	}
}

func (l *loader) readDock(entry *yamlfile.Node) {
	if entry.Present() {
		l.layout.Dock = physics.Dock{
			Pose:      readPose(entry, "reach", "alignment"),
			Reach:     length(entry, "reach", 0.04),
			Alignment: quantity(entry, "alignment", "rad", 0.01, math.Pi, math.Pi),
		}
	}
}

func (l *loader) readStarts(list *yamlfile.Node) {
	for _, entry := range atMost(list, "starts", maxStarts) {
		l.layout.Starts = append(l.layout.Starts, readPose(entry))
	}
	if l.layout.Starts == nil {
		l.layout.Starts = []physics.Pose{{}}
	}
}

func readPose(entry *yamlfile.Node, otherKeys ...string) physics.Pose {
	entry.Only(append([]string{"at", "heading"}, otherKeys...)...)
	at := readPoint(entry.Require("at"))
	return physics.Pose{X: at.X, Y: at.Y, Heading: angle(entry, "heading")}
}

// checkPoses refuses starts and a dock where no robot of any size could stand.
func (l *loader) checkPoses(root *yamlfile.Node, world *physics.World) {
	starts := root.Get("starts").OneOrList()
	for i, entry := range starts {
		l.checkPose(entry, world, world.Starts[i], "this start", "move it")
	}
	if len(starts) == 0 {
		l.checkPose(root, world, world.Start(0), "the default start, [0, 0],", `add one like "starts: [{at: [1m, 1m]}]"`)
	}
	if dock := root.Get("dock"); dock.Present() {
		l.checkPose(dock, world, world.Dock.Pose, "the dock", "move it")
	}
}

func (l *loader) checkPose(entry *yamlfile.Node, world *physics.World, pose physics.Pose, what, fix string) {
	at := pose.Position()
	if !world.Table.Holds(at) {
		entry.Errorf("%s is off the table; %s", what, fix)
	}
	if world.WallDistance(at) < shortest {
		entry.Errorf("%s is on a wall; %s", what, fix)
		return
	}
	for _, obstacle := range l.solids {
		if obstacle.outline.Encloses(at) {
			entry.Errorf("%s is inside the obstacle of line %d; %s, or list that shape under walls, which are hollow", what, obstacle.line, fix)
			return
		}
	}
}
