# Everything runs in the sandbox. All the examples share this account.
people: [colleague]
mail:
  smtp: true
faults: true
