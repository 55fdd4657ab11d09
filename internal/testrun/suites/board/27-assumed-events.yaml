# Section 2.5, assumed.
name: Buttons and knocks give events
body: isaac.yaml
needs: imu
steps:
  - press: a
  - expect: {frame: {type: EVENT, event_id: button_a}}
  - press: talk
  - expect: {frame: {type: EVENT, event_id: talk_start}}
  - expect: {frame: {type: EVENT, event_id: talk_end}}
  - tap: chassis
  - expect: {frame: {type: EVENT, event_id: tap}}
