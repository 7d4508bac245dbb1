"""The two models of Sheena et al. (2017)."""
