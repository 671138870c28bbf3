#!/usr/bin/env python3
"""Fuzzes the parsers and the interpreter, one after another, from seeds in this repository.

Each target keeps its corpus, its log and what it finds in BUILD/fuzzing/TARGET.
"""
import argparse
import hashlib
import os
import re
import signal
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LONGEST_INPUT = 4096
EXTREMES = ["-1", "0", "255", "65536", "2147483647", "2147483648", "4294967295", "4294967296",
            "9223372036854775807", "0x8000000000000000", "18446744073709551615", "1e308", "nan"]


def texts(*patterns: str) -> Iterator[str]:
    return (file.read_text() for pattern in patterns for file in sorted(ROOT.glob(pattern)))


def literals(*patterns: str) -> Iterator[str]:
    """The strings of C++ sources, with adjacent ones joined."""
    for source in texts(*patterns):
        for match in re.finditer(r'R"(\w*)\((.*?)\)\1"|(?:"(?:[^"\\\n]|\\.)*"\s*)+', source, re.S):
            parts = re.findall(r'"((?:[^"\\]|\\.)*)"', match[0])
            yield match[2] or "".join(parts).replace("\\n", "\n").replace('\\"', '"')


def compiled_kernels() -> Iterator[str]:
    """Each kernel of the examples and test cases as a module, and some with debug sections."""
    sources = [(file, "-lineinfo") for pattern in ("examples/*.cu", "validate/cases/corpus/*.cu",
                                                   "validate/results/*.cu")
               for file in sorted(ROOT.glob(pattern))]
    for file, flag in [*sources, (ROOT / "examples/gather.cu", "-G")]:
        ptx = subprocess.run(["nvcc", "-std=c++17", "-arch=sm_90", flag, "-ptx", file, "-o", "-"],
                             stdout=subprocess.PIPE, text=True, check=True).stdout
        head, *kernels = re.split(r"(?=\.visible \.entry)", re.sub(r"//.*|\n\s*(?=\n)", "", ptx))
        for kernel in kernels:
            yield head + (kernel if flag == "-G" else re.sub(r"\t\.loc.*\n", "", kernel))


def ptx_seeds() -> Iterator[str]:
    yield from texts("tests/frontend/samples/**/*.ptx", "validate/results/*.ptx")
    yield from (text for text in literals("tests/*/*.cpp") if ".entry" in text)
    yield from compiled_kernels()


def interpreter_seeds() -> Iterator[str]:
    yield from (text for text in literals("tests/decode/*_test.cpp") if ";" in text)
    yield from ptx_seeds()


def formula_seeds() -> Iterator[str]:
    return (text for text in literals("tests/frontend/formula_test.cpp") if "[" in text)


def case_seeds() -> Iterator[str]:
    yield from (text for text in literals("tests/frontend/*_test.cpp") if ":" in text)
    for page in texts("docs/case-files.md"):
        yield from re.findall(r"```yaml\n(.*?)```", page, re.S)
    for text in texts("examples/*.yaml", "validate/cases/*/*.yaml"):
        yield "- name:".join(text.split("- name:")[:2])
    values = {value for text in literals("tests/frontend/*_test.cpp")
              for value in re.findall(r"(?:=|: )([\[{].*[\]}])$", text, re.M)}
    for value in sorted(values):
        yield f"grid: 1\nblock: 32\nargs: {{in: {value}, out: {{count: 8}}, n: 1, x: 2}}"


def card_seeds() -> Iterator[str]:
    for text in texts("arch/cards/*.yaml"):
        yield re.sub(r"#.*", "", text)
    for text in texts("arch/generations/*.yaml"):
        yield "extends: t4\n" + re.sub(r"#.*|extends:.*|stand_in:.*", "", text)


def csv_seeds() -> Iterator[str]:
    yield from (text for text in literals("tests/validate/*_test.cpp") if "\n" in text)
    for text in texts("validate/measurements/*/*.csv", "validate/results/*.csv"):
        yield "\n".join(text.splitlines()[:2]) + "\n"


def npy_seeds() -> Iterator[str]:
    for kind in ("|b1", "|u1", "<i2", ">i4", "<u8", "<f2", "<f4", ">f8", "<c8"):
        for order in (False, True):
            header = repr({"descr": kind, "fortran_order": order, "shape": (2, 3)}) + "\n"
            length = struct.pack("<H", len(header)).decode("latin-1")
            yield "\x93NUMPY\1\0" + length + header + "\1" * 6 * int(kind[2])


SEEDS: dict[str, Callable[[], Iterator[str]]] = {
    "ptx": ptx_seeds, "formula": formula_seeds, "case": case_seeds, "card": card_seeds,
    "csv": csv_seeds, "npy": npy_seeds, "interpreter": interpreter_seeds}


def plant_seeds(target: str, folder: Path) -> None:
    seeds = list(SEEDS[target]())
    (folder / "corpus").mkdir(parents=True)
    for seed in seeds:
        data = seed.encode("latin-1", "replace")
        if len(data) <= 4 * LONGEST_INPUT:
            (folder / "corpus" / hashlib.sha1(data).hexdigest()).write_bytes(data)
    words = {word for seed in seeds for word in re.findall(r"[.%]?[a-z_][a-z_0-9]{1,30}", seed)}
    (folder / "words").write_text("".join(f'"{word}"\n' for word in sorted(words) + 8 * EXTREMES))


def user_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) / os.sysconf("SC_CLK_TCK")


def fuzz(binary: Path, target: str, folder: Path, seconds: float) -> bool:
    """Goes on until it has had that much processor time. False if it finds a fault."""
    if not folder.exists():
        plant_seeds(target, folder)
    with (folder / "log").open("a") as log:
        fuzzer = subprocess.Popen(
            [binary, "corpus", "-dict=words", f"-max_len={LONGEST_INPUT}", "-timeout=600",
             "-rss_limit_mb=4096", "-print_final_stats=1"],
            env={"UBSAN_OPTIONS": "print_stacktrace=1", **os.environ,
                 "WARPCOST_FUZZ_TARGET": target},
            cwd=folder, stdin=subprocess.DEVNULL, stderr=log)
    used = 0.0
    while fuzzer.poll() is None and (used := user_seconds(fuzzer.pid)) < seconds:
        time.sleep(1)
    fuzzer.send_signal(signal.SIGUSR1)  # libFuzzer then ends with status 0.
    status = fuzzer.wait()
    outcome = "nothing found" if status == 0 else f"a fault; see {folder / 'log'}"
    print(f"{target}: {used:.0f} s of user time, {outcome}", flush=True)
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(SEEDS)}; default: all")
    parser.add_argument("--build", type=Path, default=ROOT / "build-fuzz")
    parser.add_argument("--seconds", type=float, default=600, help="of processor time for each")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(SEEDS):
        parser.error(f"there is no target {', '.join(unknown)}")
    build = arguments.build.resolve()
    passed = [fuzz(build / "warpcost-fuzz", target, build / "fuzzing" / target, arguments.seconds)
              for target in arguments.targets or SEEDS]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
