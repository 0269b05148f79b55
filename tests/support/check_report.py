#!/usr/bin/python3
"""Checks that each file is strict JSON in UTF-8, and that the schema accepts it and knows all its members.

usage: check_report.py SCHEMA FILE...
"""
import json
import pathlib
import sys

import jsonschema


def refuse(word):
    raise ValueError(f"{word} is not JSON")


def unique(members):
    if len(dict(members)) != len(members):
        raise ValueError("a member occurs twice")
    return dict(members)


def closed(node):
    """The published schema lets later releases add members. Here it must list those of this one."""
    return {**node, "additionalProperties": False} if "properties" in node and "type" in node else node


schema = json.loads(pathlib.Path(sys.argv[1]).read_bytes(), object_hook=closed)
jsonschema.Draft202012Validator.check_schema(schema)
for path in sys.argv[2:]:
    report = json.loads(pathlib.Path(path).read_text(encoding="utf-8"), parse_constant=refuse, object_pairs_hook=unique)
    error = jsonschema.exceptions.best_match(jsonschema.Draft202012Validator(schema).iter_errors(report))
    if error:
        sys.exit(f"{path}: {error.json_path}: {error.message[:300]}")
