// Package physics models a small robot's body: motors, chassis, sensors, cell
// and charger, as one coupled system in a World that it has to itself or
// shares in an Arena.
//
// A Spec describes the body, and starts from DefaultSpec and the catalogue of
// named parts. New builds a Robot from it, which the caller advances with Step.
// All values are in SI units; x is forward, y left and z up, and angles are
// anticlockwise. The same spec, streams and calls give the same numbers.
package physics
