"""The one thing that pyproject.toml cannot say: find the packages, and carry templates/ inside `grading`."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["grading*", "scoring*", "translator*", "language*"]), "grading.templates"],
    package_dir={"grading.templates": "templates"},
)
