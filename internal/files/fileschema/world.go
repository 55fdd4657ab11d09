package fileschema

func world(d definitions) *schema {
	length, angle, share := d.quantity("m"), d.quantity("rad"), d.quantity("%")
	point := tuple(2, length)
	shape := func(more keys) *schema {
		return exactlyOne(closedMap(more.with(keys{
			"size":     point.doc("A rectangle's length along x and along y."),
			"radius":   length.doc("A circle's radius."),
			"points":   listOf(point).doc("Corners, as [x, y] from `at`."),
			"at":       point.doc("Where the shape is, as [x, y]."),
			"angle":    angle.doc("How far it is turned, anticlockwise."),
			"rounding": length.doc("Turns each corner into an arc of this radius."),
		})), "size", "radius", "points")
	}
	stroke := keys{"closed": boolean().doc("Joins the last of the points to the first.")}
	pose := keys{"at": point.doc("The place, as [x, y]."), "heading": angle.doc("Anticlockwise from the x axis.")}
	return closedMap(keys{
		"walls":     oneOrList(shape(stroke)).doc("Hollow shapes that stop robots, rays and light."),
		"obstacles": oneOrList(shape(nil)).doc("Solid shapes."),
		"table":     orEmpty(shape(keys{"height": length.doc("Above the floor.")})).doc("A shape that robots can fall off."),
		"lines": oneOrList(shape(stroke.with(keys{
			"width": length.doc("Of the tape."),
			"shade": share.doc("From 0% (white) to 100% (black)."),
		}))).doc("Shapes drawn in tape."),
		"lights": oneOrList(closedMap(keys{
			"at":         pose["at"],
			"brightness": share.doc("What it adds close by."),
			"reach":      length.doc("Where half of that is left."),
		}, "at")).doc("Lamps."),
		"dock": orEmpty(closedMap(pose.with(keys{
			"reach":     length.doc("How near a robot's centre must be."),
			"alignment": angle.doc("How near its heading must be."),
		}), "at")).doc("A place that powers a robot's charger."),
		"starts":        oneOrList(closedMap(pose, "at")).doc("Where robots start."),
		"floor":         share.doc("What a line sensor sees off the tape."),
		"ambient_light": share.doc("What a light sensor sees far from any lamp."),
		"temperature":   d.quantity("K").doc("Of the air and the cell at the start."),
		"shared":        boolean().doc("Puts all robots in one world."),
		"spacing":       length.doc("Between the robots that a shared world places itself."),
	}).doc("What surrounds a robot.")
}
