"""One recording, from its files to its measurements: the one loader and the one pipeline."""
