package scenario

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/firmware"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// The allowances: what a scenario may do to a device only if the user allows it.
const (
	Motion = "motion"
	Store  = "store"
)

// Allowances describes each allowance, in words that follow "it".
var Allowances = map[string]string{Motion: "may move an actuator", Store: "may change stored data"}

// Unmet is the error that Load returns for a scenario that is meant for another
// kind of board, or that needs an allowance which Options.Allowed lacks.
type Unmet struct {
	Place     string // "file:line"
	Text      string
	Allowance string // the one that is lacking, if that is the cause
}

func (u Unmet) Error() string { return u.Place + ": " + u.Text }

func unmet(node *yamlfile.Node, format string, args ...any) error {
	return Unmet{Place: node.String(), Text: fmt.Sprintf(format, args...)}
}

// feature is something that a body may have. find returns the id of the first
// part or board that is one, or "".
type feature struct {
	name, text string
	find       func(*bodies.Body) string
}

func features() []feature {
	role := func(role bodies.BoardRole) feature {
		return feature{string(role), "a " + string(role), primaryWith(func(b *bodies.Body) bool { return b.Boards[0].HasRole(role) })}
	}
	isMotor := func(a bodies.Actuator) bool { return a.Kind == bodies.DCMotor && a.Encoder }
	isSteady := func(s bodies.Sensor) bool { return sensors.Of(s.Class).Continuous }
	return []feature{
		role(bodies.Display), role(bodies.Speaker), role(bodies.Microphone),
		{"identity", "an identity", primaryWith(func(b *bodies.Body) bool { return firmware.Of(b, 0).Identity })},
		{"network", "a network to configure", primaryWith(func(b *bodies.Body) bool { return firmware.Of(b, 0).Network })},
		{"motor", "a DC motor with an encoder", actuatorWith(isMotor)},
		{"sensor", "a sensor that always reports", sensorWith(isSteady)},
		{"imu", "a motion sensor", sensorWith(func(s bodies.Sensor) bool { return s.Class == bodies.Motion })},
		{"far_motor", "a DC motor with an encoder on a secondary board", actuatorWith(func(a bodies.Actuator) bool { return a.Board > 0 && isMotor(a) })},
		{"far_sensor", "a sensor on a secondary board", sensorWith(func(s bodies.Sensor) bool { return s.Board > 0 && isSteady(s) })},
	}
}

// FeatureNames lists what `needs` can ask a board to have, or not to have.
func FeatureNames() (names []string) {
	for _, f := range features() {
		names = append(names, f.name)
	}
	return names
}

func primaryWith(fits func(*bodies.Body) bool) func(*bodies.Body) string {
	return func(b *bodies.Body) string {
		if fits(b) {
			return b.Boards[0].ID
		}
		return ""
	}
}

func actuatorWith(fits func(bodies.Actuator) bool) func(*bodies.Body) string {
	return func(b *bodies.Body) string {
		if at := slices.IndexFunc(b.Actuators, fits); at >= 0 {
			return b.Actuators[at].ID
		}
		return ""
	}
}

func sensorWith(fits func(bodies.Sensor) bool) func(*bodies.Body) string {
	return func(b *bodies.Body) string {
		if at := slices.IndexFunc(b.Sensors, fits); at >= 0 {
			return b.Sensors[at].ID
		}
		return ""
	}
}

// readNeeds returns Unmet unless every robot has what the file needs. It replaces
// each name such as $motor with the id of that part in the first body.
func (l *loader) readNeeds(roster Roster) error {
	if err := l.checkDevice(roster); err != nil {
		return err
	}
	var names map[string]string
	for _, body := range slices.Backward(roster.Bodies) {
		body = body.With(roster.Override)
		names = map[string]string{"board_id": body.Boards[0].ID, "body_hash": fmt.Sprintf("0x%x", body.Hash)}
		names["stream_hz"] = fmt.Sprint(l.options.Profile.StreamHz)
		for _, need := range l.root.Get("needs").OneOrList() {
			if err := checkNeed(need, body, names); err != nil {
				return err
			}
		}
	}
	if l.IsScripted() {
		fillNames(l.root, names, partKeys(roster.Bodies[0]))
	}
	// These come last, so that no allowance is asked for a check that cannot run.
	for _, need := range l.root.Get("needs").OneOrList() {
		if Allowances[need.Text] != "" && l.options.OnDevice && !slices.Contains(l.options.Allowed, need.Text) {
			return Unmet{Place: need.String(), Text: "it " + Allowances[need.Text], Allowance: need.Text}
		}
	}
	return nil
}

// checkNeed returns Unmet if body does not meet a need, and adds the id of the
// part that meets it to names.
func checkNeed(need *yamlfile.Node, body *bodies.Body, names map[string]string) error {
	word, rest, _ := strings.Cut(need.Str(), " ")
	if word == "since" || word == "before" {
		revision, err := bodies.ParseRevision(rest)
		if has := body.Boards[0].Revision; err != nil {
			need.Errorf("%v", err)
		} else if has >= revision != (word == "since") {
			return unmet(need, "it is for revisions %s, and the board has %s", need.Text, has)
		}
		return nil
	}
	name, absent := *need, word == "no"
	known := []string{Motion, Store}
	if absent {
		name.Text, known = rest, nil
	}
	chosen := yamlfile.Choice(&name, "need", append(known, FeatureNames()...))
	all, at := features(), slices.Index(FeatureNames(), chosen)
	if at < 0 {
		return nil
	}
	switch names[chosen] = all[at].find(body); {
	case absent && names[chosen] != "":
		return unmet(need, "it is for a board without %s, which %s has", all[at].text, body.File)
	case !absent && names[chosen] == "":
		return unmet(need, "it needs %s, which %s lacks", all[at].text, body.File)
	}
	return nil
}

// checkDevice returns Unmet unless a real board has the firmware, revision and
// transport that the file would give a simulated robot.
func (l *loader) checkDevice(roster Roster) error {
	if !l.options.OnDevice {
		return nil
	}
	l.refuseSimulated(l.root, simulatedKeys)
	if roster.Count*len(roster.Bodies) > 1 {
		l.needsSimulator(l.root, "more than one robot")
	}
	board := roster.Bodies[0].With(l.options.Override).Boards[0]
	if node := l.root.Get("firmware"); node != nil && yamlfile.Choice(node, "firmware", bodies.Firmwares) != board.Firmware {
		return unmet(node, "it is for the firmware %s, and the board has %s", node.Text, board.Firmware)
	}
	if node := l.root.Get("revision"); node != nil {
		if revision, _ := bodies.ParseRevision(node.Text); revision != board.Revision {
			return unmet(node, "it is for revision %s, and the board has %s", revision, board.Revision)
		}
	}
	link := l.options.Links(nil)[0].Name
	if named, _ := l.readTransports(); slices.ContainsFunc(named, func(name string) bool { return name != link }) {
		return unmet(l.root.Get("transport"), "it needs %s, and the board is reached by %s", strings.Join(named, " and "), link)
	}
	return nil
}

var partName = regexp.MustCompile(`\$[a-z_]+`)

// fillNames replaces each $name that has an id, except in the arguments of an exec step.
func fillNames(node *yamlfile.Node, ids, keys map[string]string) {
	node.Text = partName.ReplaceAllStringFunc(node.Text, func(name string) string {
		switch id := ids[name[1:]]; {
		case id == "":
			return name
		case name == node.Text || name == "$stream_hz":
			return id
		default: // an id inside an expression
			return cmp.Or(keys[id], bodies.Identifier(id))
		}
	})
	for _, item := range node.Items {
		fillNames(item, ids, keys)
	}
	for _, field := range node.Fields {
		fillNames(field.Key, ids, keys)
		if field.Key.Text != "exec" {
			fillNames(field.Value, ids, keys)
		}
	}
}

// partKeys gives the key of each part of a body, by its id.
func partKeys(body *bodies.Body) map[string]string {
	keys := map[string]string{}
	for _, part := range body.Actuators {
		keys[part.ID] = part.Key
	}
	for _, part := range body.Sensors {
		keys[part.ID] = part.Key
	}
	return keys
}
