"""Publishes a recording on the topics that the node reads."""
