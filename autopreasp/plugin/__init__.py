"""The Python side of the Praat plugin: running the jobs that its scripts send."""
