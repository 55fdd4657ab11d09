package bodies

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/isaac-tools/isaac-sim/physics"
)

var nearly = cmpopts.EquateApprox(0, 1e-9)

func TestFirmware(t *testing.T) {
	// The CRCs are zlib's.
	for text, want := range map[string]Board{
		oneBoard:                               {Firmware: ESP32Scaffold, Revision: Rev12, FirmwareCRC: 0x023af78c},
		"boards: [{id: a, roles: [identity]}]": {Firmware: Isaac, Revision: Rev12, FirmwareCRC: 0x1ac54b72},
		oneBoard + "sim: {boards: {main: {firmware: Python_Scaffold, revision: 1}}}": {
			Firmware: PythonScaffold, Revision: Rev10, FirmwareCRC: 0x6887de5a,
		},
		oneBoard + "sim: {boards: {main: {revision: 1.3, fw_crc: 0xDEADBEEF, hw_rev: 2, hw_variant: 3}}}": {
			Firmware: ESP32Scaffold, Revision: Rev13, FirmwareCRC: 0xdeadbeef, HardwareRev: 2, HardwareVariant: 3,
		},
	} {
		check(t, text, mustLoad(t, text).Boards[0], want, cmpopts.IgnoreFields(Board{}, "ID", "at", "Transports", "Roles"))
	}
}

func TestAFirmwareImageIsBesideTheFileThatNamesIt(t *testing.T) {
	body := mustLoadFrom(t, folder{
		"top.yaml":       "extends: real/base.yaml",
		"real/base.yaml": oneBoard + "sim: {boards: {main: {firmware_image: fw.bin}}}",
		"real/fw.bin":    "123456789",
	}, "top.yaml")
	check(t, "CRC", body.Boards[0].FirmwareCRC, 0xcbf43926)
}

func TestSimParameters(t *testing.T) {
	body := mustLoad(t, oneBoard+`
actuators: [{id: left, kind: dc_motor}, {id: turret, kind: stepper}]
sensors: [{id: front, role: distance}, {id: angle, role: encoder}]
sim:
  ideal: true
  chassis: {track: 12 cm}
  cell: {model: NCR18650PF, soc: 25%, ambient: 10°C}
  charger: {current: 500mA}
  gauge: {model: max17048, period: 500 ms}
  parts:
    left: {model: tt-48, no_load_speed: 60rpm}
    turret: {model: nema17, max_rate: 1.5kHz}
    front: {model: hc-sr04, yaw: 180deg}
    angle: {follows: turret}`)
	spec := body.Physics
	check(t, "models", []string{spec.Cell.Model, spec.Actuators[0].Model, spec.Actuators[1].Model, spec.Sensors[0].Model},
		[]string{"ncr18650pf", "tt-48", "nema17", "hc-sr04"})
	check(t, "figures", []float64{
		spec.Chassis.Track, spec.Cell.SoC, spec.Cell.Ambient, spec.Charger.Current, spec.Gauge.Period,
		spec.Actuators[0].Motor.NoLoadSpeed, spec.Sensors[0].Yaw,
	}, []float64{0.12, 0.25, 283.15, 0.5, 0.5, 2 * math.Pi, math.Pi}, nearly)
	check(t, "ideal", spec.Ideal, true)
	check(t, "the encoder's actuator", spec.Sensors[1].Follows, 1)
	check(t, "the stepper's limits", []int{body.Actuators[1].Min, body.Actuators[1].Max}, []int{-1500, 1500})
}

func TestPowerSensorsTakeTheFiguresOfTheirChip(t *testing.T) {
	spec := mustLoad(t, `
extends: isaac.yaml
sim:
  gauge: {period: 2s, voltage_offset: 1mV}
  parts: {vbat: {period: 1s}, soc: {soc_error: 10%}, charger: {current: 300mA}}`).Physics
	check(t, "figures", []float64{spec.Gauge.Period, spec.Gauge.VoltageOffset, spec.Gauge.SoCError, spec.Charger.Current},
		[]float64{1, 0.001, 0.1, 0.3}, nearly)
}

func TestCalibration(t *testing.T) {
	const text = threeParts + `calibration:
  imu: {accel_offset: [0.5, "-1", 0]}
  display: {offset_px: 3, rotation: }
  motors: {left: {ticks_per_rev: 1440, reverse: yes, gain: 2}}
  servos: {neck: {min_us: 900}}
`
	body := mustLoad(t, text)
	check(t, "tree", body.Calibration, map[string]any{
		"imu":     map[string]any{"accel_offset": []any{0.5, -1.0, 0.0}},
		"display": map[string]any{"offset_px": 3.0},
		"motors":  map[string]any{"left": map[string]any{"ticks_per_rev": 1440.0, "reverse": true}},
		"servos":  map[string]any{"neck": map[string]any{"min_us": 900.0}},
	})
	check(t, "place", body.CalibrationAt, "robot.yaml:5")
	check(t, "the servo's limits", []int{body.Actuators[1].Min, body.Actuators[1].Max}, []int{900, 2500})
	check(t, "true ticks", body.Physics.Actuators[0].Motor.TicksPerRev, 1440)

	body = mustLoad(t, text+"sim: {parts: {left: {ticks_per_rev: 1400}}}")
	check(t, "true ticks when sim gives them", body.Physics.Actuators[0].Motor.TicksPerRev, 1400)
}

func TestWheels(t *testing.T) {
	for role, want := range map[string]physics.Wheel{
		"drive_left": physics.LeftWheel, "Drive-Right": physics.RightWheel, "drive_rear_left": physics.LeftWheel,
		"arm_left": physics.NoWheel, "drive": physics.NoWheel,
	} {
		body := mustLoad(t, oneBoard+"actuators: [{id: a, kind: dc_motor, role: "+role+"}]")
		check(t, role, body.Physics.Actuators[0].Wheel, want)
	}
}

func TestMounts(t *testing.T) {
	for role, want := range map[string][3]float64{
		"distance":             {0.1, 0, 0},
		"distance_center":      {0.1, 0, 0},
		"Distance-Left":        {0, 0.1, math.Pi / 2},
		"distance_rear":        {-0.1, 0, math.Pi},
		"distance_front_right": {0.1 / math.Sqrt2, -0.1 / math.Sqrt2, -math.Pi / 4},
		"distance_down":        {0.1, 0, 0},
		"distance_cliff_left":  {0.1 / math.Sqrt2, 0.1 / math.Sqrt2, math.Pi / 4},
		"touch":                {0, 0, 0},
		"touch_rear":           {-0.12, 0, math.Pi},
		"light":                {0, 0, 0},
		"light_left":           {0, 0.1, math.Pi / 2},
		"line_center":          {0.1, 0, 0},
		"line_left":            {0.1, 0.012, 0},
		"line_far_right":       {0.1, -0.024, 0},
		"line_back":            {-0.1, 0, 0},
	} {
		sensor := mustLoad(t, oneBoard+"sim: {chassis: {radius: 120mm}}\nsensors: [{id: s, role: "+role+"}]").Physics.Sensors[0]
		check(t, role, [3]float64{sensor.X, sensor.Y, sensor.Yaw}, want, nearly)
	}
}

func TestARolesSuffixSetsTheGaze(t *testing.T) {
	for role, want := range map[string]physics.Gaze{"distance": physics.Level, "distance_floor": physics.Downward, "distance_up": physics.Upward} {
		sensor := mustLoad(t, oneBoard+"sensors: [{id: s, role: "+role+"}]").Physics.Sensors[0]
		check(t, role, sensor.Distance.Gaze, want)
	}
}

func TestTrueErrors(t *testing.T) {
	spec := mustLoad(t, threeParts+`sim:
  parts:
    left: {reversed: true, deadband: 25%}
    neck: {centre_pulse: 1540us, load: 10mNm}
    imu: {accel_bias_y: -0.3m/s^2, gyro_bias_z: 0.02rad/s}`).Physics
	left, neck := spec.Actuators[0], spec.Actuators[1]
	check(t, "reversed", []bool{left.Reversed, neck.Reversed}, []bool{true, false})
	check(t, "figures", []float64{left.Motor.Deadband, neck.Servo.CentrePulse, neck.Load}, []float64{0.25, 1540e-6, 0.01}, nearly)
	check(t, "bias", spec.Sensors[0].IMU.Bias, [6]float64{1: -0.3, 5: 0.02})
}
