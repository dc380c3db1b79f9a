"""Timing whole processes side by side, on simulated leagues."""

import csv
import os
import resource
import shutil
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from tabulate import tabulate

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
WORK = ROOT / ".bench"
PEER_SECONDS, PEER_BYTES = 180, 8 << 30
# Another library that is this slow is timed once: its noise no longer decides a ratio.
SLOW_SECONDS = 3
PANDAS = "pandas"


@dataclass
class Timing:
    command: list[str]
    capped: bool = False
    environment: dict[str, str] = field(default_factory=dict)
    times: list[float] = field(default_factory=list)
    megabytes: float = 0
    failure: str = ""
    writes: str = ""  # a folder, which each run starts without

    @property
    def output(self) -> Path:
        return WORK / f"output-{id(self)}.txt"

    @property
    def seconds(self) -> float:
        """The best run: whatever else the machine is doing can only add time."""
        return min(self.times)

    def run(self) -> None:
        def cap() -> None:
            resource.setrlimit(resource.RLIMIT_DATA, (PEER_BYTES, PEER_BYTES))

        if self.writes:
            shutil.rmtree(WORK / self.writes, ignore_errors=True)
        with self.output.open("w") as output:
            started = time.perf_counter()
            process = subprocess.Popen(
                self.command,
                stdout=output,
                stderr=subprocess.DEVNULL,
                cwd=WORK,
                env=os.environ | self.environment,
                preexec_fn=cap if self.capped else None,
            )
            alarm = threading.Timer(PEER_SECONDS if self.capped else 3600, process.kill)
            alarm.start()
            _, status, usage = os.wait4(process.pid, 0)
            self.times.append(time.perf_counter() - started)
            alarm.cancel()
        process.returncode = status
        self.megabytes = max(
            self.megabytes, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
        )
        if status and not self.capped:
            sys.exit(f"{' '.join(self.command)} failed")
        if status:
            self.failure = f"over {PEER_SECONDS} s" if self.times[-1] >= PEER_SECONDS else "failed"

    def ratings(self) -> dict[str, float]:
        with self.output.open() as output:
            return {row["team"]: float(row["rating"]) for row in csv.DictReader(output)}


def measure(timings: dict[object, Timing], repeats: int) -> dict[object, Timing]:
    """Round by round, so that a busy moment on the machine falls on all alike."""
    for _ in range(repeats):
        for timing in timings.values():
            if not timing.capped or not (timing.failure or min(timing.times, default=0) > SLOW_SECONDS):
                timing.run()
    return timings


def league(name: str) -> str:
    # In a process of its own: a child's peak memory starts from its parent's.
    if not (path := WORK / f"{name}.csv").exists():
        subprocess.run([sys.executable, HERE / "leagues.py", name, path], check=True)
    return str(path)


def yardstick(code: str = "import pandas") -> dict[object, Timing]:
    """In rank's own environment, where pyarrow makes pandas several times faster on a large file."""
    return {PANDAS: Timing([sys.executable, "-c", code])}


def show(title: str, rows: list[list[object]], headers: list[str]) -> None:
    print(f"\n### {title}\n\n{tabulate(rows, headers, 'pipe', floatfmt='.2f', intfmt=',')}", flush=True)


def against_pandas(timings: dict[object, Timing], name: object) -> list[object]:
    timing = timings[name]
    return [name, timing.seconds, round(timing.megabytes), timing.seconds / timings[PANDAS].seconds]


HEADERS = ["", "seconds", "MB", "× pandas"]
