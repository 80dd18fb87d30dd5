"""Reports: self-contained HTML pages that need no network and run no script."""
