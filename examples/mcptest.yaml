# Empty, so everything runs in the sandbox. All the examples share this account.
