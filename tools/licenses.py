"""Adds to an installation the licence of each library that it holds or was compiled from.

The texts come from the conda packages that the environment was made of.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path
from typing import Any

# These leave no library file of their own.
COMPILED_IN = {"cli11", "glm", "indicators", "libvulkan-headers", "nlohmann_json"}


def texts_of(package: dict[str, Any], environment: Path) -> dict[str, Path]:
    """By the name to give each."""
    folder = Path(package["extracted_package_dir"], "info/licenses")
    texts = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
    return texts | {Path(name).name: environment / name for name in package["files"] if "share/licenses/" in name}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path)
    parser.add_argument("prefix", type=Path, help="where Tripod is installed")
    options = parser.parse_args()

    libraries = {f"lib/{path.name}" for path in (options.prefix / "lib/tripod/lib").iterdir()}
    folder = options.prefix / "share/doc/tripod/third-party"
    index = ["Package\tVersion\tLicence"]
    unclaimed = set(libraries)
    for record in sorted((options.environment / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if package["name"] not in COMPILED_IN and libraries.isdisjoint(package["files"]):
            continue
        texts = texts_of(package, options.environment)
        if not texts:
            sys.exit(f"{package['name']}: no licence in {package['extracted_package_dir']}; install the package again")
        for name, source in texts.items():
            target = folder / package["name"] / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        index.append("\t".join(package[key] for key in ("name", "version", "license")))
        unclaimed -= set(package["files"])
    if unclaimed:
        sys.exit(f"no package of the environment has {', '.join(sorted(unclaimed))}")
    (folder / "index.tsv").write_text("\n".join(index) + "\n")


if __name__ == "__main__":
    main()
