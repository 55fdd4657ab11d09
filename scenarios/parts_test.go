package scenarios_test

import "testing"

func TestPartsWithLikeIDsHaveTheirOwnValues(t *testing.T) {
	mustPass(t, `
body:
  boards: [{id: base}, {id: arm}]
  buses: [{id: host, type: uart, peer: arm}]
  actuators: [{id: arm-1, kind: dc_motor}, {id: arm_1, kind: dc_motor}, {id: cell, kind: dc_motor}]
steps:
  - `+teleop+`
  - drive: {arm-1: 1000}
  - wait: 500ms
  - expect: arm_1_.rpm > 100 and arm_1.rpm == 0 and cell_.current == 0 and cell.current > 0
  - fault: {on: host_, do: disconnect}
  - expect: connected and not host_.connected
`)
}

func TestAnOverloadedChargerWithAnEmptyCellBrownsOut(t *testing.T) {
	mustPass(t, `
body: {extends: isaac.yaml, sim: {cell: {soc: 0%}, charger: {input_limit: 500mA}}}
start: boot
steps:
  - plug: charger
  - expect: {that: acknowledged, within: 60s}
  - `+teleop+`
  - drive: {left: 1000, right: -1000}
  - expect: {that: boots > 1, within: 60s}
`)
}

func TestALoadBeyondTheChargerEndsInABrownoutOnceTheCellIsEmpty(t *testing.T) {
	mustPass(t, `
body: {extends: isaac.yaml, sim: {cell: {soc: 0%, idle_current: 510mA}, charger: {input_limit: 500mA}}}
start: boot
steps:
  - plug: charger
  - expect: {that: boots > 1, within: 60s}
`)
}
