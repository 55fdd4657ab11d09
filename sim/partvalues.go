package sim

import (
	"math"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func (l *valueList) addPower() {
	l.prefix, l.form = "", ""
	l.add("ambient", celsius, "The air's temperature.", func(r *Robot) float64 { return r.physics.Ambient() - units.ZeroCelsius }).
		settable(-40, 85, func(r *Robot, c float64) {
			r.ambient = c + units.ZeroCelsius
			r.applyFaults()
		})
	l.of("cell", "cell")
	l.add("voltage", volts, "At its terminals.", func(r *Robot) float64 { return r.physics.Cell().Voltage })
	l.add("current", amperes, "Positive on discharge.", func(r *Robot) float64 { return r.physics.Cell().Current })
	l.add("soc", Fraction, "Its true state of charge.", func(r *Robot) float64 { return r.physics.Cell().SoC }).
		settable(0, 1, func(r *Robot, soc float64) { r.physics.SetSoC(soc) })
	l.add("temperature", celsius, "Its temperature.", func(r *Robot) float64 { return r.physics.Cell().Temperature - units.ZeroCelsius }).
		settable(-40, 85, func(r *Robot, c float64) { r.physics.SetCellTemperature(c + units.ZeroCelsius) })
	const coulombsPerMAh = 3.6
	charge := Unit{Symbol: "mAh", SI: "C"}
	l.physical("charge_in", charge, "All that has entered it.", func(p *physics.Robot) float64 { return p.ChargeIn() / coulombsPerMAh })
	l.physical("charge_out", charge, "All that has left it.", func(p *physics.Robot) float64 { return p.ChargeOut() / coulombsPerMAh })
	l.add("speed", Plain, "How many times as fast as motion its charge and heat run.", func(r *Robot) float64 { return r.config.BatterySpeed }).
		settable(1/MaxBatterySpeed, MaxBatterySpeed, (*Robot).setBatterySpeed)
	l.of("charger", "charger")
	l.flag("plugged", "Its cable is in.", func(r *Robot) bool { return r.physics.Plugged() }).
		settable(0, 1, func(r *Robot, plugged float64) { r.physics.SetPlugged(plugged != 0) })
	l.flag("powered", "It has external power.", func(r *Robot) bool { return r.physics.Charger().ExternalPower })
	l.flag("charging", "It signals charging.", func(r *Robot) bool { return r.physics.Charger().Charging })
	l.flag("charged", "It has finished.", func(r *Robot) bool { return r.physics.Charger().Charged })
	l.flag("fault", "It signals a fault.", func(r *Robot) bool { return r.physics.Charger().Fault })
}

func (l *valueList) addActuator(index int, part *bodies.Actuator) {
	l.of(part.Key, "ACTUATOR")
	l.add("command", Plain, "The value that its board holds, after clamping; 0 while the board is off.", func(r *Robot) float64 {
		if board := r.nodes[part.Board].board; board != nil {
			return float64(board.Command(part.Local))
		}
		return 0
	})
	l.add("rpm", rpm, "Its shaft's true speed.", func(r *Robot) float64 { return r.physics.Actuator(index).Speed * 30 / math.Pi })
	l.add("angle", radians, "Its shaft's true angle; for a servo, from the middle.", func(r *Robot) float64 { return r.physics.Actuator(index).Angle })
	l.add("current", amperes, "In its winding.", func(r *Robot) float64 { return r.physics.Actuator(index).Current })
	l.add("ticks", Plain, "Its encoder's count, or a stepper's steps, since the run began.", func(r *Robot) float64 { return float64(r.physics.Ticks(index)) })
	switch part.Kind {
	case bodies.DCMotor:
		l.of(part.Key, "MOTOR")
		l.physical("deadband", Plain, "The least command that truly starts it, in thousandths.", func(p *physics.Robot) float64 {
			const roundingError = 1e-9
			return math.Ceil(1e3*p.Deadband(index) - roundingError)
		})
	case bodies.Servo:
		l.of(part.Key, "SERVO")
		l.physical("center_us", Plain, "The pulse that truly centres it.", func(p *physics.Robot) float64 { return 1e6 * p.ServoCentre(index) })
	case bodies.Stepper:
		l.of(part.Key, "STEPPER")
		l.physical("lost_steps", Plain, "Steps by which it has missed its commands.", func(p *physics.Robot) float64 { return float64(p.LostSteps(index)) })
	}
}

func (l *valueList) addSensor(index int, part *bodies.Sensor) {
	truth := func(axis int, offset float64) func(*Robot) float64 {
		return func(r *Robot) float64 {
			if !r.physics.Truth(index, &r.reading) {
				return math.NaN()
			}
			return r.reading[axis] + offset
		}
	}
	switch kind := sensors.Of(part.Class); kind.Shape {
	case sensors.None, sensors.Bits:
	case sensors.Inertial:
		l.of(part.Key, "IMU")
		for axis, name := range protocol.MotionAxes {
			l.add(name, []Unit{acceleration, turnRate}[axis/3], "What an ideal IMU would read.", truth(axis, 0))
		}
		for axis, name := range protocol.MotionAxes {
			l.physical(name+"_bias", []Unit{acceleration, turnRate}[axis/3], "Its true error at rest, which a calibration should find.",
				func(p *physics.Robot) float64 { return p.IMUBias(index)[axis] })
		}
	case sensors.Switch:
		l.of(part.Key, "BUTTON")
		l.add("pressed", Flag, "A button or touch sensor is pressed.", truth(0, 0)).
			settable(0, 1, func(r *Robot, pressed float64) { r.hold(index, pressed != 0) })
	case sensors.Scalar:
		l.of(part.Key, "SENSOR")
		unit, offset := Unit{Symbol: kind.Unit, SI: kind.Unit}, 0.0
		switch kind.Unit {
		case "K":
			unit, offset = celsius, -units.ZeroCelsius
		case "%":
			unit = Fraction
		}
		l.add("value", unit, "What an ideal sensor would read: m, V, A, °C, or a share from 0 to 1.", truth(0, offset))
	}
}
