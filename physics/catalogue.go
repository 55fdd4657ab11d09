package physics

// ActuatorModel returns the named model of a kind, or its default for "". The
// caller sets Name and Wheel.
func ActuatorModel(kind ActuatorKind, name string) (ActuatorSpec, bool) {
	for _, model := range actuatorModels {
		if model.Kind == kind && (name == "" || name == model.Model) {
			return model, true
		}
	}
	return ActuatorSpec{}, false
}

// ActuatorModels names the models of a kind, the default first.
func ActuatorModels(kind ActuatorKind) []string {
	var names []string
	for _, model := range actuatorModels {
		if model.Kind == kind {
			names = append(names, model.Model)
		}
	}
	return names
}

// SensorModel returns the named model of a kind, or its default for "". The
// caller sets Name.
func SensorModel(kind SensorKind, name string) (SensorSpec, bool) {
	for _, model := range kind.physics().models {
		if name == "" || name == model.Model {
			model.Kind = kind
			return model, true
		}
	}
	return SensorSpec{}, false
}

// SensorModels names the models of a kind, the default first.
func SensorModels(kind SensorKind) []string {
	var names []string
	for _, model := range kind.physics().models {
		names = append(names, model.Model)
	}
	return names
}

// CellModel returns the named cell, or the default for "".
func CellModel(name string) (CellSpec, bool) {
	for _, model := range cellModels {
		if name == "" || name == model.Model {
			return model, true
		}
	}
	return CellSpec{}, false
}

// CellModels names the cells, the default first.
func CellModels() []string {
	var names []string
	for _, model := range cellModels {
		names = append(names, model.Model)
	}
	return names
}
