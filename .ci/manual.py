"""Runs the commands in the `sh` blocks of Markdown pages, as written.

Each page starts in a new folder that holds only `examples`. A command must exit with 0, or with N if
it ends in `# exits N`. Blocks that start with `cargo` build the project itself, and are left out.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def commands(page: Path) -> list[str]:
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    text = "".join(block for block in blocks if not block.startswith("cargo"))
    return [line for line in text.replace("\\\n", " ").splitlines() if line.strip() and not line.startswith("#")]


def passes(command: str, folder: str) -> bool:
    stated = re.search(r"# exits (\d)", command)
    wanted = int(stated[1]) if stated else 0
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, capture_output=True, check=False)
    if done.returncode != wanted:
        print(f"FAIL {command}\nexit {done.returncode}, expected {wanted}\n{done.stderr.decode(errors='replace')}")
    return done.returncode == wanted


def main(pages: list[str]) -> int:
    results: list[bool] = []
    for page in pages:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "examples").symlink_to(EXAMPLES)
            results += [passes(command, folder) for command in commands(Path(page))]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
