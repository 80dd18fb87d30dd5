"""Joins the rest, for live input and for recordings."""
