package fileschema

import (
	"math"
	"slices"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/calibration"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/physics"
)

// body returns the schema of a body file. Outside sim it requires no key and
// allows any, since a body may have keys and names of its own, a profile may
// respell ours, and a base file may supply them.
func body(d definitions) *schema {
	id, board := text().doc("Its name."), text().doc("The id of its board; by default the primary.")
	list := func(entry keys) *schema { return listOf(openMap(entry.with(keys{"id": id}))) }
	return openMap(keys{
		"name":    text().doc("By default, the file's."),
		"extends": suggested(bodies.BuiltInNames()...).doc("A base file, relative to this one, or a built-in."),
		"boards": list(keys{
			"transport": oneOrList(suggested(bodies.Transports...)).doc("How a host reaches it."),
			"roles":     oneOrList(suggested(bodies.BoardRoles...)).doc("Its other hardware."),
		}).doc("The microcontrollers. The first is the primary."),
		"buses": list(keys{
			"type":  suggested("uart").doc("Only a uart with a peer is simulated."),
			"board": board,
			"peer":  text().doc("The id of the board at the other end."),
			"baud":  orEmpty(number()).doc("Bits a second."),
		}).doc("One uart links each secondary to the primary."),
		"actuators": list(keys{
			"kind":    suggested(bodies.ActuatorKinds...).doc("What a command means."),
			"role":    suggested("drive_left", "drive_right").doc("The wheels that it turns, or a label."),
			"board":   board,
			"encoder": either(boolean(), ofType("object", "array", "null")).doc("true, or a description of one, puts it in ENC."),
		}).doc("The parts that CMD_ACTUATOR drives, in index order."),
		"sensors": list(keys{
			"role":    suggested(bodies.SensorClasses...).doc("What it reads. A suffix such as _front or _left places it."),
			"board":   board,
			"rate_hz": orEmpty(either(number(), d.quantity("Hz"))).doc("How often it reports."),
		}).doc("The parts that SENSE reports, in index order."),
		"calibration": calibrationTree().doc("What the primary has stored at first boot."),
		"sim":         simSection(d).doc("All that only a simulator needs."),
	}).doc("The boards, actuators and sensors of a robot.")
}

func calibrationTree() *schema {
	sections := keys{}
	for name, section := range calibration.Sections {
		values := keys{}
		for _, key := range section.Keys() {
			values[key] = orEmpty(either(oneOrList(number()), boolean()))
		}
		sections[name] = openMap(values)
		if section.Kinds != nil {
			sections[name] = mapOf(sections[name]).doc("By actuator id.")
		}
	}
	return openMap(sections)
}

func revision() *schema {
	var revisions []string
	for r := bodies.Rev10; r <= bodies.Rev13; r++ {
		revisions = append(revisions, r.String())
	}
	return either(enum(revisions), bareNumber(float64(bodies.Rev10)/10, float64(bodies.Rev13)/10))
}

func simSection(d definitions) *schema {
	spec := physics.DefaultSpec()
	modelled := func(params []physics.Param, models ...string) *schema {
		return closedMap(figures(d, params).with(keys{"model": choice(models...).doc("The product whose figures it starts from.")}))
	}
	return closedMap(keys{
		"boards": mapOf(closedMap(keys{
			"firmware":       choice(bodies.Firmwares...).doc("The program whose behaviour it follows."),
			"revision":       revision().doc("Of the protocol."),
			"fw_crc":         integer(0, math.MaxUint32).doc("HELLO's firmware CRC."),
			"firmware_image": text().doc("A file to take that CRC of."),
			"hw_rev":         integer(0, math.MaxUint8).doc("HELLO's hardware revision."),
			"hw_variant":     integer(0, math.MaxUint8).doc("HELLO's hardware variant."),
		})).doc("Firmware, by board id."),
		"chassis":   closedMap(figures(d, spec.Chassis.Params())).doc("The frame and its wheels."),
		"parts":     mapOf(part(d, &spec)).doc("A model and its figures, by part id."),
		"cell":      modelled(spec.Cell.Params(), physics.CellModels()...).doc("The battery."),
		"charger":   modelled(spec.Charger.Params(), spec.Charger.Model).doc("The charger chip."),
		"gauge":     modelled(spec.Gauge.Params(), spec.Gauge.Model).doc("The fuel gauge chip."),
		"ideal":     boolean().doc("Turns off noise and the differences between units."),
		"body_hash": ofType("string", "number").doc("64 hex digits, in place of the computed hash."),
	})
}

func figures(d definitions, params []physics.Param) keys {
	known := keys{}
	for _, param := range params {
		known[param.Name] = d.figure(param.Doc, param.Unit, param.Min, param.Max)
	}
	return known
}

// part takes the figures of every kind of part, since its id does not tell its kind.
func part(d definitions, spec *physics.Spec) *schema {
	var models []string
	kinds := [][]physics.Param{spec.Charger.Params(), spec.Gauge.Params()}
	for _, kind := range bodies.ActuatorKinds {
		actuator, _ := physics.ActuatorModel(kind.Physics(), "")
		models, kinds = append(models, physics.ActuatorModels(kind.Physics())...), append(kinds, actuator.Params())
	}
	for _, kind := range sensors.Roles[physics.SensorKind]() {
		sensor, _ := physics.SensorModel(kind, "")
		models, kinds = append(models, physics.SensorModels(kind)...), append(kinds, sensor.Params())
	}
	known := keys{
		"model":    choice(models...).doc("The product whose figures it starts from."),
		"reversed": boolean().doc("Swaps an actuator's wiring."),
		"follows":  text().doc("The id of the actuator that turns an encoder."),
	}
	for _, params := range kinds {
		for name, figure := range figures(d, params) {
			if known[name] == nil {
				known[name] = either()
			}
			known[name].addMeaning(figure)
		}
	}
	return closedMap(known)
}

// addMeaning adds figure to the alternatives of s, unless it is there already.
func (s *schema) addMeaning(figure *schema) {
	if slices.ContainsFunc(s.AnyOf, func(other *schema) bool { return other.Description == figure.Description }) {
		return
	}
	s.AnyOf = append(s.AnyOf, figure)
	if s.Description != "" {
		s.Description += "; or "
	}
	s.Description += figure.Description
}
