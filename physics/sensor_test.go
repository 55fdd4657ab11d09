package physics

import (
	"math"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/seeded"
)

func spread(count int, sample func() float64) (mean, deviation float64) {
	var sum, squares float64
	for range count {
		x := sample()
		sum += x
		squares += x * x
	}
	mean = sum / float64(count)
	return mean, math.Sqrt(squares/float64(count) - mean*mean)
}

func TestIMUFollowsATurn(t *testing.T) {
	spec := idealIsaac()
	turned := sensorPart(IMU, "", "turned")
	turned.X, turned.Yaw = 0.04, 90*degree
	spec.Sensors = append(spec.Sensors, turned)
	r := inOpen(spec)
	drive(r, 0.4, 0.8)
	var speed, heading float64
	for range 300 {
		r.Step()
		speed += read(r, imuPart)[0] * r.dt
		heading += read(r, imuPart)[5] * r.dt
	}
	near(t, "integral of forward acceleration", speed, r.Speed(), 0.003)
	near(t, "error of the integrated gyro", math.Remainder(heading-r.Pose().Heading, turn), 0, 0.003)
	near(t, "centripetal acceleration", read(r, imuPart)[1], r.Speed()*r.YawRate(), 0.003)
	near(t, "gravity", read(r, imuPart)[2], 9.807, 0.003)
	near(t, "x of a sensor that faces left", read(r, 2)[0], r.Speed()*r.YawRate(), 0.003)
	near(t, "y of that sensor, ahead of the axle", read(r, 2)[1], 0.04*r.YawRate()*r.YawRate(), 0.003)
}

func TestIMUNoiseIsDensityTimesRootBandwidth(t *testing.T) {
	spec := isaacSpec()
	spec.Sensors[imuPart] = sensorPart(IMU, "icm-42688", "imu")
	figures := &spec.Sensors[imuPart].IMU
	figures.Bandwidth, figures.Gyro.Range, figures.Accel.Range = 100, 250*degree, 2*gravity
	r := inOpen(spec)
	_, accel := spread(5000, func() float64 { return read(r, imuPart)[0] })
	offset, gyro := spread(5000, func() float64 { return read(r, imuPart)[5] })
	nearShare(t, "accelerometer noise", accel, 0.65e-3*gravity, 0.05)
	nearShare(t, "gyro noise", gyro, 0.028*degree, 0.05)
	near(t, "size of the gyro offset", math.Abs(offset)/degree, 0.255, 0.245)
}

func TestIMUBiasWalksWithRootTime(t *testing.T) {
	spec := isaacSpec()
	spec.Sensors[imuPart].IMU.Gyro = InertialSpec{Range: 1, BiasWalk: 0.01}
	robot := 0
	_, drift := spread(300, func() float64 {
		robot++
		r := New(spec, &World{}, seeded.ForRobot(1, robot))
		run(r, 9)
		return read(r, imuPart)[5]
	})
	nearShare(t, "drift in 9 s", drift, 0.03, 0.15)
}

func TestIMUSaturatesAtItsRange(t *testing.T) {
	spec := idealIsaac()
	spec.Sensors[imuPart].IMU.Gyro.Range = 125 * degree
	r := inOpen(spec)
	drive(r, 1, -1)
	run(r, 1)
	near(t, "gyro", read(r, imuPart)[5], -125*degree, 1e-9)
}

func TestDistanceIsToTheWallAhead(t *testing.T) {
	for _, tc := range []struct {
		name, model string
		pose        Pose
		yaw, want   float64
	}{
		{"from the start", "vl53l0x", Pose{}, 0, 1.75},
		{"turned", "vl53l0x", Pose{Heading: -90 * degree}, 0, 1.35},
		{"at a slant", "vl53l0x", Pose{X: 1, Heading: 45 * degree}, 0, 0.8*math.Sqrt2 - 0.05},
		{"mounted sideways", "vl53l0x", Pose{Y: 1}, 90 * degree, 0.4},
		{"out of reach", "vl53l0x", Pose{X: -1}, 0, 8.19},
		{"sonar reaches further", "hc-sr04", Pose{X: -1}, 0, 2.751},
		{"too near for sonar", "hc-sr04", Pose{X: 1.74}, 0, 0.02},
	} {
		spec := idealIsaac()
		spec.Sensors[front] = sensorPart(Distance, tc.model, "front")
		spec.Sensors[front].Yaw = tc.yaw
		r := inRoom(spec)
		r.SetPose(tc.pose)
		near(t, tc.name, read(r, front)[0], tc.want, 0.0005)
	}
}

func TestDistanceNoiseGrowsWithDistance(t *testing.T) {
	r := inRoom(isaacSpec())
	for distance, want := range map[float64]float64{0.05: 0.0025, 1.2: 0.037} {
		r.SetPose(Pose{X: 1.75 - distance})
		mean, noise := spread(3000, func() float64 { return read(r, front)[0] })
		nearShare(t, "mean", mean, distance, 0.035)
		nearShare(t, "noise", noise, want, 0.1)
	}
}

func TestSimpleSensorsReadTheirQuantity(t *testing.T) {
	for _, tc := range []struct {
		kind         SensorKind
		want, margin float64
	}{
		{Line, 0.1, 0.05},
		{Light, 0.5, 0.05},
		{Touch, 1, 0},
		{Button, 1, 0},
		{Temperature, 298.15, 0.6},
		{BatteryVoltage, 3.992, 0.009},
		{BatterySoC, 0.8, 0.02},
		{BatteryCurrent, 0.09, 0.006},
		{BatteryTemperature, 298.15, 0.5},
	} {
		spec := DefaultSpec()
		spec.Sensors = []SensorSpec{sensorPart(tc.kind, "", "part")}
		r := inRoom(&spec)
		r.SetPressed(0, true)
		run(r, 1)
		near(t, "reading", read(r, 0)[0], tc.want, tc.margin)
	}
}

func TestGaugeHoldsItsReadingForAPeriod(t *testing.T) {
	spec := idealIsaac()
	spec.Sensors = []SensorSpec{sensorPart(BatteryVoltage, "", "vbat")}
	r := inOpen(spec)
	rested := read(r, 0)[0]
	drive(r, 1, 1)
	run(r, 0.24)
	near(t, "reading within the period", read(r, 0)[0], rested, 0)
	r.Step()
	near(t, "reading after it", read(r, 0)[0], r.Cell().Voltage, 1.25e-3/2)
}
