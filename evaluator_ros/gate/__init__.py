"""A gate for a robot's CI: what must hold, the baseline that it is held against, and the report for the CI server."""
