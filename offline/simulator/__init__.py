"""Simulated robots: synthetic speech with known stresses, and gesture engines that beat to it or fail to."""
