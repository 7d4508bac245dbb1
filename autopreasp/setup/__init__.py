"""The installation itself: the Praat plugin, the extras, and what is wrong. It loads even where a library does not."""
