package scenario_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
)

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

func TestBoardsBusesAndReadingsWithLikeIDsHaveTheirOwnValues(t *testing.T) {
	mustPass(t, `
body:
  boards: [{id: base}, {id: b-1}, {id: b_1}]
  buses: [{id: l-1, type: uart, peer: b-1}, {id: l_1, type: uart, peer: b_1}]
  actuators: [{id: m-1, kind: dc_motor, encoder: true}, {id: m_1, kind: dc_motor, encoder: true}]
steps:
  - `+teleop+`
  - drive: {m-1: 1000}
  - wait: 500ms
  - expect: host.m_1_.ticks > 0 and host.m_1.ticks == 0
  - fault: {on: l-1, do: disconnect}
  - expect: l_1.connected and not l_1_.connected
  - fault: {on: b-1, do: reboot}
  - expect: {that: b_1_.boots == 2 and b_1.boots == 1, within: 5s}
`)
}

func TestASkillFileThatIsNotJSONIsRefused(t *testing.T) {
	files := fstest.MapFS{"s.json": {Data: []byte("{\n\"rules\": [],}")}}
	_, err := scenario.Load("t.yaml", []byte(script("skill: s.json")), scenario.Options{FS: files})
	if !strings.Contains(fmt.Sprint(err), "s.json:2: not valid JSON") {
		t.Error(err)
	}
}
