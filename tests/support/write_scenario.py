#!/usr/bin/python3
"""Writes one MPI run as a trace of any format, with all that the format's tracer would record of it.

usage: write_scenario.py tau|otf2|paraver|rastro FOLDER <SCENARIO
A line is a state, "RANK ENTER LEAVE NAME ACTION...", in microseconds; each rank's come in the order of their enters.
At the enter:  send:PEER[:BYTES[:REQUEST]]  post:REQUEST
At the leave:  recv:PEER[:REQUEST]  done:REQUEST
In a collective:  root:RANK  among:RANK,RANK...  unsent:1, for no bytes sent
In MPI_Iallreduce, and in the call that completes it:  start:REQUEST  finish:REQUEST
"""
import collections
import os
import pathlib
import re
import struct
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
COLLECTIVES = ("MPI_Barrier", "MPI_Allreduce", "MPI_Bcast", "MPI_Reduce", "MPI_Scan", "MPI_Alltoallv")
OTF2_OPERATIONS = dict(zip(COLLECTIVES, (0, 11, 1, 12, 14, 9)))
Record = collections.namedtuple("Record", "time kind name numbers")


def collective(rank, name, actions, ranks):
    """Its communicator's id (a bit for each member), size and root, and the bytes sent and received."""
    given = dict(actions)
    members, root = given.get("among", range(ranks)), given.get("root", [None])[0]
    sends = name != "MPI_Barrier" and "unsent" not in given and (name != "MPI_Bcast" or rank == root)
    receives = {"MPI_Barrier": False, "MPI_Bcast": rank != root, "MPI_Reduce": rank == root}.get(name, True)
    return [sum(1 << member for member in members), len(members), root, 8 * sends, 8 * receives]


def records_of(rank, states, ranks):
    records, pending = [], []
    for enter, leave, name, actions in states:
        while pending and pending[-1][-1].time <= enter:
            records += pending.pop()
        records.append(Record(enter, "enter", name, []))
        records += [Record(enter, kind, name, numbers) for kind, numbers in actions if kind in ("send", "post", "start")]
        last = [Record(leave, kind, name, numbers) for kind, numbers in actions if kind in ("recv", "done", "finish")]
        if name in COLLECTIVES:
            last.append(Record(leave, "collective", name, collective(rank, name, actions, ranks)))
        pending.append([*last, Record(leave, "leave", name, [])])
    return records + [record for last in reversed(pending) for record in last]


def read_scenario():
    states = collections.defaultdict(list)
    for rank, enter, leave, name, *words in (line.split() for line in sys.stdin if line.strip()):
        actions = [(kind, [int(n) for n in numbers]) for kind, *numbers in (re.split("[:,]", word) for word in words)]
        states[int(rank)].append((int(enter), int(leave), name, actions))
    return [records_of(rank, states[rank], len(states)) for rank in range(len(states))]


def numbered_names(run):
    return {name: n for n, name in enumerate(sorted({record.name for records in run for record in records}), 1)}


def size_of(send):
    return send.numbers[1] if len(send.numbers) > 1 else 8


def communicators(run):
    ids = {record.numbers[0] for records in run for record in records if record.kind == "collective"}
    return {comm: [rank for rank in range(len(run)) if comm >> rank & 1] for comm in sorted(ids)}


def write_tau(run, folder):
    names = numbered_names(run)
    lines = [f'{n} TAU_USER 0 "{name} " EntryExit' for name, n in names.items()]
    lines += ['60000 TRACER 0 "EV_INIT" none', '60003 TRACER 0 "FLUSH_CLOSE" none',
              '60007 TAU_MESSAGE -7 "MESSAGE_SEND" par', '60008 TAU_MESSAGE -8 "MESSAGE_RECV" par']
    for rank, records in enumerate(run):
        (folder / f"events.{rank}.edf").write_text("\n".join([f"{len(lines)} dynamic_trace_events", *lines, ""]))
        rows = [(60000, 3, records[0].time)]
        for record in records:
            if record.kind in ("enter", "leave"):
                rows.append((names[record.name], 1 if record.kind == "enter" else -1, record.time))
            elif record.kind == "send":
                size = size_of(record)
                rows.append((60007, size >> 16 << 32 | record.numbers[0] << 24 | size & 0xffff, record.time))
            elif record.kind == "recv":
                rows.append((60008, record.numbers[0] << 24, record.time))
        rows.append((60003, 0, records[-1].time))
        packed = (struct.pack("=iHHqQ", event, rank, 0, value, 10**15 + time) for event, value, time in rows)
        (folder / f"tautrace.{rank}.0.0.trc").write_bytes(b"".join(packed))


def otf2_event(record, names, comms):
    kind, numbers = record.kind, record.numbers
    if kind in ("enter", "leave"):
        return f"{kind.title()} {names[record.name] - 1}"
    if kind == "send":
        return f"MpiIsend {numbers[0]} 0 0 {numbers[1]} {numbers[2]}" if numbers[2:] else f"MpiSend {numbers[0]} 0 0 {size_of(record)}"
    if kind == "recv":
        return f"MpiIrecv {numbers[0]} 0 0 0 {numbers[1]}" if numbers[1:] else f"MpiRecv {numbers[0]} 0 0 0"
    if kind == "collective":
        comm, _, root, sent, received = numbers
        return f"MpiCollectiveEnd {list(comms).index(comm) + 1} {OTF2_OPERATIONS[record.name]} {'-' if root is None else comms[comm].index(root)} {sent} {received}"
    if kind == "start":
        return f"NonBlockingCollectiveRequest {numbers[0]}"
    if kind == "finish":
        return f"NonBlockingCollectiveComplete 0 {OTF2_OPERATIONS['MPI_Allreduce']} - 8 8 {numbers[0]}"
    return f"{'MpiIrecvRequest' if kind == 'post' else 'MpiIsendComplete'} {numbers[0]}"


def write_otf2(run, folder):
    names, comms, ranks = numbered_names(run), communicators(run), range(len(run))
    lines = ["ClockProperties 1000000", "SystemTreeNode 0 host node -"]
    lines += [f"LocationGroup {rank} process{rank} PROCESS 0 -\nLocation {rank} master CPU {rank}" for rank in ranks]
    lines += [f"Region {n - 1} {name} FUNCTION USER" for name, n in names.items()]
    lines.append(f"Group 0 LOCATIONS MPI {' '.join(map(str, ranks))}")
    for n, members in enumerate([ranks, *comms.values()]):
        lines.append(f"Group {n + 1} RANKS MPI {' '.join(map(str, members))}\nComm {n} {n + 1}")
    lines += [f"{rank} {record.time} {otf2_event(record, names, comms)}" for rank in ranks for record in run[rank]]
    subprocess.run([f"{os.environ['BUILD']}/tests/otf2/write_archive", folder], input="\n".join([*lines, ""]), text=True, check=True)


def paraver_messages(run):
    sends, receives = collections.defaultdict(list), collections.defaultdict(list)
    for rank, records in enumerate(run):
        posted = {}
        for order, record in enumerate(records):
            if record.kind in ("enter", "post"):
                posted[tuple(record.numbers)] = order, record.time
            elif record.kind == "send":
                sends[rank, record.numbers[0]].append(record)
            elif record.kind == "recv":
                receives[record.numbers[0], rank].append((*posted[tuple(record.numbers[1:])], record.time))
    for (source, target), queue in sends.items():
        for send, (_, posting, arrival) in zip(queue, sorted(receives[source, target])):
            yield send.time, f"3:0:1:{source + 1}:1:{send.time}:{send.time}:0:1:{target + 1}:1:{posting}:{arrival}:{size_of(send)}:0"


def paraver_lines(rank, records, names):
    where, since = f"0:1:{rank + 1}:1", records[0].time
    for index, record in enumerate(records):
        mpi = record.name.startswith("MPI_")
        if record.kind not in ("enter", "leave"):
            continue
        if record.time > since and (mpi or index == len(records) - 1):
            yield since, f"1:{where}:{since}:{record.time}:{15 if mpi and record.kind == 'leave' else 1}"
        since = record.time if mpi else since
        event = 50000002 if record.name in COLLECTIVES else 50000001 if mpi else 60000019
        line = f"2:{where}:{record.time}:{event}:{names[record.name] if record.kind == 'enter' else 0}"
        if record.kind == "enter" and record.name in COLLECTIVES:
            comm, _, root, sent, received = records[index + 1].numbers
            line += f":50100001:{sent}:50100002:{received}{':50100003:1' * (root == rank)}:50100004:{comm}"
        yield record.time, line


def write_paraver(run, folder):
    names, comms = numbered_names(run), communicators(run)
    types = "0 50000001 MPI\n0 50000002 MPI collective\n0 60000019 User function"
    values = "".join(f"{n} {name}\n" for name, n in names.items())
    (folder / "run.pcf").write_text(f"STATES\n1 Running\n15 Others\n\nEVENT_TYPE\n{types}\nVALUES\n{values}")
    timed = [line for rank, records in enumerate(run) for line in paraver_lines(rank, records, names)]
    timed = sorted([*timed, *paraver_messages(run)], key=lambda line: line[0])
    lines = [f"#Paraver (01/01/27 at 00:00):{timed[-1][0]}:0:1:{len(run)}({','.join(['1:0'] * len(run))}),{len(comms)}"]
    lines += [f"c:1:{comm}:{len(members)}:{':'.join(str(rank + 1) for rank in members)}" for comm, members in comms.items()]
    (folder / "run.prv").write_text("\n".join([*lines, *(line for _, line in timed), ""]))


def rastro_record(kind, time, codes="", *values):
    """No record here has more than eleven fields, or any after a string."""
    digits = "".join(str("_sdflwci".index(code)) for code in codes).ljust(11, "0")
    data = struct.pack("=I", kind << 18 | (len(codes) <= 4) << 17 | (kind == 16383) << 16 | int(digits[:4], 16))
    data += struct.pack("=QQ", 0, 10**9) * (kind == 16383) + struct.pack("=Q", 10**18 + 1000 * time)
    data += struct.pack("=I", 1 << 29 | int(digits[4:], 16)) * (len(codes) > 4)
    for code, value in zip(codes, values):
        data += value.encode() + b"\0" if code == "s" else struct.pack("=" + {"l": "Q", "i": "I", "w": "H"}[code], value)
    return data + bytes(-len(data) % 4)


def rastro_fields(record, calls, mark, ranks):
    kind, numbers = record.kind, record.numbers
    if kind in ("enter", "leave") and record.name not in calls:
        return 6005 + (kind == "leave"), "s", record.name
    if kind in ("enter", "leave"):
        return (calls[record.name] + (kind == "leave"),)
    if kind == "send":
        return 5000, "liiw", numbers[2] if numbers[2:] else mark, numbers[0], size_of(record), 0
    if kind == "recv":
        return (5001, "liii", numbers[1], numbers[0], 0, 0) if numbers[1:] else (5001, "iii", numbers[0], 0, 0)
    if kind == "collective":
        comm, size, root, sent, received = numbers
        return 6010, "llliiww", comm, sent, received, size, 2**32 - 1 if root is None else root, calls[record.name], 0
    if kind == "start":
        return 6010, "lllliiww", 2**ranks - 1, 8, 8, numbers[0], ranks, 2**32 - 1, calls["MPI_Allreduce"], 0
    return {"post": 6002, "finish": 6011, "done": 6012}[kind], "l", numbers[0]


def write_rastro(run, folder):
    calls = {name: int(n) for n, name in re.findall(r"^CALL\((\d+), (\w+)\)", (ROOT / "libaky/calls.def").read_text(), re.MULTILINE)}
    for rank, records in enumerate(run):
        start = records[0].time
        data = [rastro_record(16383, start, "lls", rank, 0, "host"), rastro_record(1000, start),
                rastro_record(6000, start, "liiis", 1, 2, len(run), 0, "libaky"), rastro_record(6001, start, "llll", 0, 0, 0, 0)]
        for index, record in enumerate(records):
            kind, *fields = rastro_fields(record, calls, 10**9 + index, len(run))
            following = records[min(index + 1, len(records) - 1)]
            if record.kind == "enter" and record.name == "MPI_Isend":
                fields = ["li", following.numbers[2], size_of(following)]
            data.append(rastro_record(kind, record.time, *fields))
        (folder / f"rastro-{rank}-0.rst").write_bytes(b"".join([*data, rastro_record(16382, records[-1].time)]))


if __name__ == "__main__":
    destination = pathlib.Path(sys.argv[2])
    destination.mkdir(exist_ok=True)
    {"tau": write_tau, "otf2": write_otf2, "paraver": write_paraver, "rastro": write_rastro}[sys.argv[1]](read_scenario(), destination)
