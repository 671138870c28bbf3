#!/usr/bin/env python3
"""Checks reports, case files and card files against schemas/.

usage: schemas_test.py WARPCOST
"""
import json
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

SKIPPED = 77
ROOT = Path(__file__).resolve().parents[2]

try:
    import jsonschema
    import yaml
except ImportError:
    print("skipped: these tests need python3-jsonschema and python3-yaml")
    sys.exit(SKIPPED)


def closed(schema: Any) -> Any:
    """The schema with no room for keys that it does not describe."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    shut = {"additionalProperties": False} if "properties" in schema else {}
    return {**shut, **{key: closed(value) for key, value in schema.items()}}


def schema_of(name: str) -> Any:
    schema = json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return schema


def printed(*words: str) -> str:
    return subprocess.run([WARPCOST, *words], stdout=subprocess.PIPE, text=True, check=False).stdout


def faults(schema: Any, document: Any) -> list[str]:
    return [f"{error.json_path}: {error.message}"
            for error in jsonschema.Draft202012Validator(schema).iter_errors(document)]


class Schemas(unittest.TestCase):
    def test_every_key_of_every_commands_report_is_described(self) -> None:
        schema = closed(schema_of("report"))
        for words in (["predict", "-e", "out[i] = in[32*i]", "--grid", "4096"],
                      ["predict", "-e", "a[i]", "-e", "a[i/0]", "--grid", "1"],
                      ["explain", "-e", "a[i+1]", "--grid", "1", "--gpu", "cc1.3,t4"],
                      ["explain", "0,128", "--space", "shared"],
                      ["compare", "-e", "a[i]", "--grid", "1", "--block", "1024", "--gpu", "all"],
                      ["sweep", "-e", "a[i*s]", "--grid", "1", "--vary", "s=1,2"]):
            with self.subTest(words):
                self.assertEqual([], faults(schema, json.loads(printed(*words, "--format", "json"))))

    def test_a_report_with_a_wrong_count_is_refused(self) -> None:
        report = json.loads(printed("-e", "a[i]", "--grid", "1", "--format", "json"))
        report["results"][0]["sites"][0]["requests"] = -1
        self.assertEqual(1, len(faults(schema_of("report"), report)))

    def assert_files_follow(self, name: str, *patterns: str) -> None:
        files = [file for pattern in patterns for file in ROOT.glob(pattern)]
        self.assertTrue(files)
        schema = schema_of(name)
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        for file in files:
            with self.subTest(file.name):
                self.assertEqual([], faults(schema, yaml.load(file.read_text(), loader)))
        self.assertTrue(faults(schema, {"no_such_key": 1}))

    def test_cards_follow_their_schema(self) -> None:
        self.assert_files_follow("card", "arch/cards/*.yaml", "arch/generations/*.yaml")
        self.assertEqual([], faults(schema_of("card"), yaml.safe_load(printed("gpus", "h100", "--yaml"))))

    def test_cases_follow_their_schema(self) -> None:
        self.assert_files_follow("case", "examples/*.yaml", "validate/cases/*/*.yaml")


if __name__ == "__main__":
    WARPCOST = sys.argv[1]
    unittest.main(argv=sys.argv[:1])
