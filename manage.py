#!/usr/bin/env python
"""Zhupi's commands, from a checkout. The installed package offers the same ones as `zhupi`."""

from grading.cli import main

if __name__ == "__main__":
    main()
