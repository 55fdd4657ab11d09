# Values that RFC 8785 has a rule for. TestHash holds this file's hash.
name: "Zoë's <robot> & \"co\"\t\u2028\x01/"
boards: [{id: main}]
numbers: [1.0, -0.0, 1e21, 1e-7, 0.000001, 0x3C, 0o17, 010, 333333333.33333329, 9007199254740993]
others: [true, False, null, ~, yes, "50", 2024-01-02, {}, []]
keys: {"\U0001F916": emoji, "\uFB33": hebrew, é: accent, b: 1, B: 2, 10: ten, 9: nine}
defaults: &defaults {volts: 5, pin: 1}
merged: {<<: *defaults, pin: 2}
sim: {ideal: true}
