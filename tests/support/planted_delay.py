#!/usr/bin/python3
"""Makes up an MPI run in which one rank is slow in one function, once, among random calls.

usage: planted_delay.py SEED ANSWER [--no-requests] >SCENARIO
The scenario is for write_scenario.py. The file ANSWER gets the rank and the function, as JSON. With --no-requests
there are no calls whose waits only requests tell.
"""
import json
import pathlib
import random
import sys

DELAY, CALL, POLL = 20000, 2, 200  # Microseconds.


class Run:
    def __init__(self, rng):
        self.rng = rng
        self.ranks = range(rng.randint(2, 7))
        self.now = [0 for _ in self.ranks]
        self.lines = []
        self.request = 0

    def state(self, rank, name, length=CALL, actions="", after=0):
        """It ends `length` after its own start or `after`. Returns its start."""
        start = self.now[rank]
        end = max(start, after) + length
        self.lines.append(f"{rank} {start} {end} {name} {actions}")
        self.now[rank] = end + 1
        return start

    def new_request(self):
        self.request += 1
        return self.request

    def poll(self, rank, name, until):
        while self.now[rank] <= until:
            self.state(rank, name, POLL)

    def message(self):
        sender, receiver = self.rng.sample(self.ranks, 2)
        sent = self.state(sender, "MPI_Send", actions=f"send:{receiver}")
        way = self.rng.choice(("MPI_Recv", "MPI_Probe", "MPI_Iprobe", "MPI_Wait", "MPI_Test"))
        if way in ("MPI_Wait", "MPI_Test"):
            request = self.new_request()
            self.state(receiver, "MPI_Irecv", actions=f"post:{request}")
            self.poll(receiver, way, sent if way == "MPI_Test" else -1)
            self.state(receiver, way, actions=f"recv:{sender}:{request}", after=sent)
            return
        self.poll(receiver, way, sent if way == "MPI_Iprobe" else -1)
        if way != "MPI_Recv":
            self.state(receiver, way, after=sent)
        self.state(receiver, "MPI_Recv", actions=f"recv:{sender}", after=sent)

    def synchronous_message(self):
        sender, receiver = self.rng.sample(self.ranks, 2)
        both = max(self.now[sender], self.now[receiver])
        self.state(sender, "MPI_Ssend", actions=f"send:{receiver}", after=both)
        self.state(receiver, "MPI_Recv", actions=f"recv:{sender}", after=both)

    def ring(self):
        request, sent = self.new_request(), []
        for rank in self.ranks:
            self.state(rank, "MPI_Irecv", actions=f"post:{request}")
            sent.append(self.state(rank, "MPI_Send", actions=f"send:{(rank + 1) % len(self.ranks)}"))
        for rank in self.ranks:
            self.state(rank, "MPI_Wait", actions=f"recv:{self.ranks[rank - 1]}:{request}", after=sent[rank - 1])

    def collective(self):
        members = sorted(self.rng.sample(self.ranks, self.rng.randint(2, len(self.ranks))))
        name = self.rng.choice(("MPI_Barrier", "MPI_Allreduce", "MPI_Alltoallv", "MPI_Bcast", "MPI_Reduce", "MPI_Scan"))
        root, begins = self.rng.choice(members), list(self.now)
        actions = f"among:{','.join(map(str, members))}" + f" root:{root}" * (name in ("MPI_Bcast", "MPI_Reduce"))
        for rank in members:
            needed = {"MPI_Bcast": [root], "MPI_Reduce": members if rank == root else [rank],
                      "MPI_Scan": [other for other in members if other <= rank]}.get(name, members)
            self.state(rank, name, actions=actions, after=max(begins[other] for other in needed))

    def all_ranks(self, name="MPI_Comm_dup"):
        last = max(self.now)
        for rank in self.ranks:
            self.state(rank, name, after=last)

    def nonblocking(self):
        request, way = self.new_request(), self.rng.choice(("MPI_Wait", "MPI_Test"))
        last = max(self.state(rank, "MPI_Iallreduce", actions=f"start:{request}") for rank in self.ranks)
        for rank in self.ranks:
            self.poll(rank, way, last if way == "MPI_Test" else -1)
            self.state(rank, way, actions=f"finish:{request}", after=last)


def main(seed, answer, *options):
    rng = random.Random(int(seed))
    run = Run(rng)
    steps = [run.message, run.message, run.message, run.synchronous_message, run.ring, run.collective, run.all_ranks]
    steps += [] if "--no-requests" in options else [run.nonblocking]
    count = rng.randint(5, 30)
    late_step, late_rank = rng.randrange(count), rng.choice(run.ranks)
    run.all_ranks("MPI_Init")
    for step in range(count):
        function = rng.choice(("assemble", "solve", "smooth", "update"))
        for rank in run.ranks:
            run.state(rank, function, rng.randint(100, 110) + DELAY * ((step, rank) == (late_step, late_rank)))
        if step == late_step:
            pathlib.Path(answer).write_text(json.dumps([late_rank, function], separators=(",", ":")))
        rng.choice(steps)()
    run.all_ranks("MPI_Finalize")
    print("\n".join(run.lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
