"""`python -m evaluator_ros` is the `evaluator` command."""

from evaluator_ros.cli.main import main

raise SystemExit(main())
