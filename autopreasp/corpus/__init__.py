"""People's labels, for training and evaluation."""
