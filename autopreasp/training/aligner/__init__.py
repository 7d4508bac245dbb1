"""Training the aligner's network. recipes/train_aligner.py runs it. Needs the `train` extra."""
