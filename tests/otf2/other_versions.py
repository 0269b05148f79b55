"""usage: other_versions.py FOLDER little|big old|new

Writes FOLDER/traces.otf2 byte by byte, as the installed OTF2 library cannot: in either byte order, and either with
the short records of OTF2 1.0 or with fields and kinds that no version has yet.
"""

import pathlib
import sys

folder, order, version = pathlib.Path(sys.argv[1]), sys.argv[2], sys.argv[3]
NEW = version == "new"
START = b"\x03" + (b"\x23" if order == "big" else b"\x42")
UNDEFINED = b"\xff"


def fixed(number, size=8):
    return number.to_bytes(size, order, signed=number < 0)


def packed(*numbers):
    sizes = [8 if number < 0 else (number.bit_length() + 7) // 8 for number in numbers]
    return b"".join(bytes([size]) + fixed(number, size) for number, size in zip(numbers, sizes))


def record(kind, fields, later=b""):
    """`later` holds the fields that versions after 1.0 have added."""
    fields += later + b"\x09future" if NEW else b""
    return bytes([kind]) + (bytes([len(fields)]) if len(fields) < 255 else b"\xff" + fixed(len(fields))) + fields


def write(path, records, events=0):
    (folder / path).write_bytes(START + fixed(1) + fixed(events) + b"".join(records) + b"\x02\x01")


def global_definitions():
    yield record(5, packed(10**9, 0, 0), UNDEFINED)
    for number, text in enumerate(["host", "node", "thread", "work", "exchange", "power", "x" * 300]):
        yield record(10, packed(number) + text.encode() + b"\0")
    yield record(11, packed(0, 5) + b"\x02", UNDEFINED)
    yield record(12, packed(0, 0, 1) + UNDEFINED)
    for rank in range(3):
        yield record(13, packed(rank, 2) + b"\x01" + packed(0), UNDEFINED)
        yield record(14, packed(rank, 2) + b"\x01" + packed(1, rank))
    # A function, and a call that is one of MPI's by its old type or by its paradigm.
    for number, old_type, paradigm in (0, 1, 1), (1, 0 if NEW else 25, 4):
        later = UNDEFINED + bytes([1, paradigm, 0])
        yield record(15, packed(number, 3 + number, 3) + bytes([old_type]) + packed(3, 0, 0), later)
    # All locations, and the members of a communicator.
    for number, old_type, new_type, members in (0, 6, 4, (0, 1, 2)), (1, 4, 5, (2, 0, 1)):
        fields = packed(number, 2) + bytes([0 if NEW else old_type]) + packed(3, *members)
        yield record(18, fields, bytes([new_type, 4, 0]))
    yield record(19, packed(0, 5, 5) + bytes([0, 17, 4, 1]) + packed(0, 5))
    yield record(20, packed(0) + b"\x01" + packed(0) + b"\0", b"\0")
    yield record(22, packed(0, 2, 1) + UNDEFINED, b"\0")
    if NEW:
        yield record(200, b"")


def local_definitions(rank):
    yield record(5, b"\x03" + packed(2) + b"\x01" + packed(300, 0, 70000, 1))
    for time, offset in (2**40, -1000 * rank), (2**40 + 900, 333):
        yield record(6, fixed(time) + packed(offset) + bytes(8))
    if NEW:
        yield record(5, b"\x63" + packed(1) + b"\0" + packed(0))


def events(rank):
    yield b"\x0c" + packed(300)
    yield attribute() + b"\x0c" + packed(70000)
    yield record(14, packed((rank + 2) % 3, 0, 258, 2**33 + 5))
    yield record(18, packed(rank, 0, 258, 0))
    yield record(23, b"\x01" + packed(0, 1, 513, 65537))
    yield record(31, packed(0) + b"\x01\x08" + packed(-2))
    yield record(10, fixed(2**40 + 650))
    if NEW:
        yield record(201, bytes(300))
    yield b"\x0d" + packed(70000)
    yield b"\x0d" + packed(300)


def attribute():
    fields = packed(1, 0) + b"\x02" + fixed(515, 2)
    return bytes([6, len(fields)]) + fields


(folder / "traces").mkdir(parents=True)
definitions = list(global_definitions())
write("traces.def", definitions)
for rank in range(3):
    write(f"traces/{rank}.def", local_definitions(rank))
    timed = [b"\x05" + fixed(2**40 + 100 * step) + event for step, event in enumerate(events(rank))]
    write(f"traces/{rank}.evt", timed, len(timed))
versions = bytes([3, 2, 9, 0, 0] if NEW else [1, 1, 1, 0, 0])
anchor = START + b"OTF2\0" + versions + 2 * fixed(2**18) + b"\1\1" + fixed(3) + fixed(len(definitions)) + bytes(3)
(folder / "traces.otf2").write_bytes(anchor + (bytes(20) if NEW else b"") + b"\x02\x01")
