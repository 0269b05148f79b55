"""usage: tables_equal_csv.py STEM...

Fails unless the tables in the folder STEM are rectangular, and hold the rows of STEM.csv with all their extra fields.
"""
import collections
import csv
import functools
import pathlib
import re
import sys
from collections.abc import Iterator
from decimal import Decimal

Row = tuple[tuple[str, ...], list[str]]  # What both outputs must agree on, and the extra fields.


@functools.lru_cache(maxsize=1 << 16)
def plain(text: str) -> str:
    """A text as both outputs can have it. The CSV escapes nothing, and marks names that it has made equal."""
    if text.replace(".", "").isdigit():
        return text
    text = re.sub(r"\\x[0-9a-f]{2}|[^!-~]|[\"',;]", "", text)
    return text.rstrip("~^*!")[:1000].replace("@", "").strip("_")


def number(text: str) -> str:
    return str(Decimal(text).normalize())


def rows_of_csv(path: pathlib.Path) -> Iterator[Row]:
    for line in path.read_bytes().decode(errors="replace").split("\n")[:-1]:
        kind, *cells = line.split(", ")
        names = [plain(cell) for cell in cells]
        if kind == "Container" and names[1] != "0":
            yield (kind, names[5], names[0], names[1], cells[2], cells[3]), names[6:]
        elif kind == "State":
            yield (kind, names[0], names[1], names[6], *cells[2:5], cells[5].partition(".")[0]), names[7:]
        elif kind == "Link":
            yield (kind, names[1], *names[5:8], *cells[2:5]), names[9:]
        elif kind == "Variable":
            yield (kind, *names[:2], *cells[2:4], number(cells[5])), names[6:]
        elif kind == "Event":
            yield (kind, *names[:2], names[3], cells[2]), names[4:]


def read_table(path: pathlib.Path) -> Iterator[tuple[list[str], list[str]]]:
    with path.open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file, strict=True)
    if len(set(header)) < len(header) or any(len(row) != len(header) for row in rows):
        sys.exit(f"{path} is not rectangular, or repeats a column")
    return ((row, [plain(cell) for cell in row]) for row in rows)


def rows_of_tables(folder: pathlib.Path) -> Iterator[Row]:
    for cells, names in read_table(folder / "containers.csv"):
        if names[2] != "0":
            times = (f"{float(cell):g}" for cell in cells[3:5])
            yield ("Container", names[0], names[1] if cells[1] else "0", names[2], *times), names[6:]
    for cells, names in read_table(folder / "states.csv"):
        yield ("State", *names[:3], *cells[3:7]), names[7:]
    for cells, names in read_table(folder / "links.csv"):
        yield ("Link", *names[:4], *cells[4:7]), names[7:]
    for cells, names in read_table(folder / "variables.csv"):
        yield ("Variable", *names[:2], *cells[2:4], number(cells[4])), names[5:]
    for cells, names in read_table(folder / "events.csv"):
        yield ("Event", *names[:3], cells[3]), names[4:]


def differences(stem: str) -> Iterator[str]:
    tables = collections.defaultdict(list)
    for row, extras in rows_of_tables(pathlib.Path(stem)):
        tables[row].append(extras)
    if not tables:
        yield "no rows"
    for row, extras in rows_of_csv(pathlib.Path(f"{stem}.csv")):
        # The CSV gives a link with a size and no mark the mark 0.
        wanted = set(extras[:1] if row[0] == "Link" and extras[1:] == ["0"] else extras) - {""}
        match = next((cells for cells in tables[row] if wanted <= set(cells)), None)
        if match is None:
            yield f"only in the CSV: {row} {extras}, where the tables have {tables[row][:2]}"
        else:
            tables[row].remove(match)
    yield from (f"only in the tables: {row}" for row, left in tables.items() if left)


if __name__ == "__main__":
    sys.exit("\n".join(f"{stem}: {text}" for stem in sys.argv[1:] for text in list(differences(stem))[:3]) or None)
