"""A person's labels, read from a folder, for training and evaluation."""
