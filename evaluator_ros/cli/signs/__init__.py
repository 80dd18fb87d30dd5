"""`evaluator signs`: one module an action, each with `add_arguments` and `run`."""

import argparse

from evaluator_ros.cli.signs import node, ocr, predict, train, validate

ACTIONS = {"predict": predict, "train": train, "validate": validate, "ocr": ocr, "node": node}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", dest="action", metavar="ACTION", required=True)
    for name, action in ACTIONS.items():
        action.add_arguments(actions.add_parser(name, help=action.__doc__, description=action.__doc__))


def run(options: argparse.Namespace) -> None:
    ACTIONS[options.action].run(options)
