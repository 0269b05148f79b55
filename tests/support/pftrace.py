"""usage: pftrace.py FILE | pftrace.py --equal STEM...

Reads a Perfetto trace as Perfetto does: it sorts the events by time, nests the slices and joins the flows. Prints
what it holds, with | between the fields. With --equal, fails unless STEM.pftrace holds the rows of STEM.csv.
"""
import collections
import dataclasses
import pathlib
import re
import struct
import sys
from collections.abc import Iterator
from typing import Any

BEGIN, END, INSTANT, COUNTER = range(1, 5)
Message = dict[int, list[Any]]


def varint(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while data[at] > 127:
        value, shift, at = value | (data[at] & 127) << shift, shift + 7, at + 1
    return value | data[at] << shift, at + 1


def decode(data: bytes) -> Message:
    message: Message = collections.defaultdict(list)
    at = 0
    while at < len(data):
        key, at = varint(data, at)
        value, at = (8, at) if key & 7 == 1 else varint(data, at)
        message[key >> 3].append(data[at : at + value] if key & 7 else value)
        at += value if key & 7 else 0
    assert at == len(data)
    return message


def number(message: Message, whole: int, signed: int, real: int) -> int | float:
    if message[real]:
        return float(struct.unpack("<d", message[real][0])[0])
    return int(message[whole][0] if message[whole] else (message[signed][0] + 2**63) % 2**64 - 2**63)


@dataclasses.dataclass
class Slice:
    track: str
    name: str
    start: int
    end: int | None
    depth: int
    notes: list[str]

    def __str__(self) -> str:
        return f"{self.track}|{self.name}|{self.start}|{self.end}"


class Trace:
    def __init__(self, path: str) -> None:
        self.tracks: dict[int, str] = {}
        self.tree: list[str] = []
        self.interned: dict[tuple[int, int], str] = {}
        self.slices: list[Slice] = []
        self.instants: list[Slice] = []
        self.samples: list[str] = []
        self.flows: dict[int, list[Slice]] = {}
        self.stacks: dict[int, list[Slice]] = collections.defaultdict(list)
        events = []
        for packet in map(decode, decode(pathlib.Path(path).read_bytes())[1]):
            assert packet[10] == [1]
            for table in (2, 3):
                for entry in map(decode, decode(b"".join(packet[12]))[table]):
                    self.interned[table, entry[1][0]] = entry[2][0].decode(errors="replace")
            if packet[60]:
                self.describe(decode(packet[60][0]))
            if packet[11]:
                event = decode(packet[11][0])
                assert event[11][0] in self.tracks and (packet[13] == [2] or not event[10])
                events.append((packet[8][0], event))
        for time, event in sorted(events, key=lambda pair: pair[0]):
            self.take(time, event)
        assert not any(self.stacks.values()), "a slice never ends"

    def describe(self, track: Message) -> None:
        assert track[1][0] not in self.tracks
        name = self.tracks[track[1][0]] = track[2][0].decode(errors="replace")
        self.tree.append(f"{track[12][0]}|{self.tracks[track[5][0]] if track[5] else ''}|{name}")

    def notes(self, annotations: list[bytes], prefix: str = "") -> Iterator[str]:
        for note in map(decode, annotations):
            name = prefix + (self.interned[3, note[1][0]] if note[1] else note[10][0].decode())
            if note[11]:
                yield from self.notes(note[11], f"{name}.")
            else:
                yield f"{name}={note[6][0].decode(errors='replace') if note[6] else number(note, 3, 4, 5)}"

    def take(self, time: int, event: Message) -> None:
        kind, track, stack = event[9][0], self.tracks[event[11][0]], self.stacks[event[11][0]]
        if kind == COUNTER:
            self.samples.append(f"{track}|{time}|{number(event, 0, 30, 44)}")
            return
        if kind == END:
            current = stack.pop()
        else:
            name = self.interned[2, event[10][0]] if event[10] else event[23][0].decode()
            current = Slice(track, name, time, None, len(stack), [])
            (self.slices if kind == BEGIN else self.instants).append(current)
        if kind == BEGIN:
            stack.append(current)
        current.end = time if kind == END else None
        current.notes += self.notes(event[4])
        for flow in event[47]:
            assert self.flows.setdefault(int.from_bytes(flow, "little"), [current])[0] is current
        for flow in event[48]:
            self.flows[int.from_bytes(flow, "little")].append(current)

    def lines(self) -> Iterator[str]:
        yield from (f"Track|{track}" for track in self.tree)
        yield from ("|".join(["Slice", str(one), str(one.depth), *one.notes]) for one in self.slices)
        yield from ("|".join(["Instant", str(one), str(one.depth), *one.notes]) for one in self.instants)
        yield from (f"Counter|{sample}" for sample in self.samples)
        yield from (f"Flow|{source}|{target}" for source, target in self.flows.values())


def nanoseconds(seconds: str) -> int:
    return int(seconds.replace(".", ""))


def holds(one: Slice, container: str, time: str) -> bool:
    is_rank = re.fullmatch(r"rank[0-9.]+", container)
    on_track = not is_rank or re.sub(r"(?<=rank)0+(?=\d)", "", one.track) == container
    return on_track and one.start <= nanoseconds(time) <= (one.end or one.start)


def differences(stem: str) -> Iterator[str]:
    trace, rows = Trace(f"{stem}.pftrace"), collections.defaultdict(list)
    for line in pathlib.Path(f"{stem}.csv").read_bytes().decode(errors="replace").split("\n"):
        rows[line.partition(",")[0]].append(line.split(", "))
    states = [(nanoseconds(row[3]), nanoseconds(row[4]), int(float(row[6]))) for row in rows["State"]]
    if sorted(states) != sorted((one.start, one.end, one.depth) for one in trace.slices):
        yield "the slices are not the states"
    links = [row for row in rows["Link"] if nanoseconds(row[5]) >= 0]
    if len(links) != len(trace.flows):
        yield f"{len(trace.flows)} flows for {len(links)} links"
    on_instants = set()
    for flow, row in enumerate(links, 1):
        source, target = trace.flows[flow]
        on_instants |= {id(one) for one in (source, target) if one.end is None}
        if not holds(source, row[7], row[3]) or not holds(target, row[8], row[4]):
            yield f"the flow from {source} to {target} is not {row}"
    if len(trace.instants) - len(on_instants) != len(rows["Event"]) or len(trace.samples) < len(rows["Variable"]):
        yield "instants or samples are missing"


if __name__ == "__main__":
    if sys.argv[1] == "--equal":
        sys.exit("\n".join(f"{stem}: {text}" for stem in sys.argv[2:] for text in list(differences(stem))[:3]) or None)
    print(*Trace(sys.argv[1]).lines(), sep="\n")
