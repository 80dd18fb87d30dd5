"""Checks as the JUnit XML that CI servers show."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from evaluator_ros.errors import listing
from evaluator_ros.files.output import atomic_output
from evaluator_ros.gate.checks import Check


def write_junit(path: Path, name: str, checks: Sequence[Check]) -> None:
    """An undecided check is a failure of its own type: as a skip, it would show green."""
    name, root = listing([name]), Element("testsuites")
    failures = sum(check.outcome != "passed" for check in checks)
    suite = SubElement(root, "testsuite", name=name, tests=str(len(checks)), failures=str(failures), errors="0")
    for check in checks:
        case = SubElement(suite, "testcase", classname=f"evaluator.{name}", name=check.name)
        if check.outcome != "passed":
            SubElement(case, "failure", type=check.outcome, message=check.message)
        SubElement(case, "system-out").text = check.message
    indent(root)
    with atomic_output(path) as partial:
        ElementTree(root).write(partial, encoding="utf-8", xml_declaration=True)
