package physics

import "testing"

// onBoom is an ideal robot whose one sensor is mounted a distance ahead of its outline.
func onBoom(sensor SensorSpec, overhang float64) *Spec {
	spec := idealIsaac()
	sensor.X = spec.Chassis.Radius + overhang
	spec.Sensors = []SensorSpec{sensor}
	return spec
}

func TestASensorBeyondTheOutlineDoesNotSeeThroughAWall(t *testing.T) {
	const wallX = 0.3
	layout := Layout{
		Walls: []Segment{{Vector{wallX, -1}, Vector{wallX, 1}}},
		Table: Table{Outline: Path{{-1, -1}, {wallX + 0.001, -1}, {wallX + 0.001, 1}, {-1, 1}}, Height: 0.7},
		Lamps: []Lamp{{At: Vector{0.5, 0}, Brightness: 1, Reach: 1}},
		Floor: 0.1,
	}
	level, down := sensorPart(Distance, "", "level"), sensorPart(Distance, "", "down")
	down.Distance.Gaze, down.Distance.Height = Downward, 0.05
	for _, overhang := range []float64{0, 0.005, 0.1} {
		for _, test := range []struct {
			sensor SensorSpec
			want   float64
		}{{level, level.Distance.MinRange}, {down, 0.05}, {sensorPart(Light, "", "light"), 0}, {sensorPart(Line, "", "line"), 0.1}} {
			r := inLayout(onBoom(test.sensor, overhang), layout)
			drive(r, 0.6, 0.6)
			runUntil(t, r, r.Bumping)
			run(r, 1)
			near(t, test.sensor.Name, read(r, 0)[0], test.want, 0.002)
		}
	}
}

func TestASensorBeyondTheOutlineMeasuresFromItsMount(t *testing.T) {
	spec := onBoom(sensorPart(Distance, "", "front"), 0.1)
	near(t, "range", read(inRoom(spec), 0)[0], 1.8-spec.Sensors[0].X, 0.001)
}

func TestASensorBeyondTheOutlineDoesNotSeeThroughARobot(t *testing.T) {
	spec := onBoom(sensorPart(Distance, "", "front"), 0.1)
	world := NewWorld(Layout{Starts: []Pose{{}, {X: 2*spec.Chassis.Radius + 0.01}}})
	_, robots := crowd(t, world, spec, idealIsaac())
	near(t, "range", read(robots[0], 0)[0], spec.Sensors[0].Distance.MinRange, 0.001)
}
