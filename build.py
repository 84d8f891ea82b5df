"""Build the site: `python build.py --help` lists the commands."""

from lecturepages.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
