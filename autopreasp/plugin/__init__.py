"""The Python side of the Praat plugin: installing it, and running the jobs that its scripts send."""
