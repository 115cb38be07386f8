#!/usr/bin/env python3
"""Builds the fuzzers with Clang, AddressSanitizer and UndefinedBehaviorSanitizer, and runs each.

    run.py BUILD_DIR [SECONDS [PARSER...]]

The corpora, the logs and any file that fails stay in BUILD_DIR.
"""
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True
from seeds import seeds

ROOT = Path(__file__).resolve().parents[2]
FLAGS = "-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"


def fuzz(build, parser, seconds):
    corpus = build / "corpus" / parser
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()[parser]):
        (corpus / f"seed-{number}").write_bytes(seed)
    log = build / f"{parser}.log"
    command = [build / "bin" / f"fuzz-{parser}", corpus, f"-max_total_time={seconds}", "-timeout=30", f"-artifact_prefix={parser}-"]
    with log.open("w") as output:
        done = subprocess.run(command, cwd=build, stderr=output, env={**os.environ, "OMP_NUM_THREADS": "1"})
    last_line = log.read_text(errors="replace").splitlines()[-1]
    print(f"FAILED: {parser}; see {log}" if done.returncode else f"ok: {parser}. {last_line}", flush=True)
    return done.returncode == 0


def main(folder, seconds="600", *parsers):
    build = Path(folder).resolve()
    parsers = parsers or list(seeds())
    off = [f"-DVOXHOOD_{option}=OFF" for option in ("CUDA", "VIEWER", "OPENVDB", "FCL", "WERROR")]
    compiler = ["-DCMAKE_CXX_COMPILER=clang++-22", "-DCMAKE_BUILD_TYPE=None", f"-DCMAKE_CXX_FLAGS={FLAGS}"]
    subprocess.run(["cmake", "-S", ROOT, "-B", build, *compiler, *off], check=True)
    targets = [f"fuzz-{parser}" for parser in parsers]
    subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count()), "--target", *targets], check=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return not all(list(pool.map(lambda parser: fuzz(build, parser, seconds), parsers)))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
