"""Measures models and their peers on speakers whom they never met."""
