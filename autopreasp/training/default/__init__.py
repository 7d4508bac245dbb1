"""Training the default network. Needs the `train` extra."""
