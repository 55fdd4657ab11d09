# Faults for the simulated CPV1 helpers; see docs/cpv1.md.
#
#   ISAAC_SIM_CPV1_SCENARIO=examples/cpv1/faults.yaml isaac-sim cpv1 check -- isaac-sim cpv1 capture --platform darwin
name: The audio service restarts, and then a frame is lost
faults:
  - {at: 300ms, on: capture, do: process_set_change}
  - {at: 0.6s, on: capture, do: sequence_gap}
  - {on: output, do: slow_ready, for: 2s}
