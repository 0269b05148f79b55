# shellcheck shell=bash
# --fix-clocks with many processes, and with collectives alone.

# exchange RANKS PARTNERS STRIDE: in one state of 40 us, each rank sends to the next PARTNERS at that stride, and
# they answer. The clocks are up to 20 ms apart.
exchange() {
    awk -v ranks="$1" -v partners="$2" -v stride="$3" '
        function at(rank, us) { return (rank * 7919 % 20000 + us) * 1000 }
        function send(a, b) {
            printf "3:1:1:%d:1:%d:%d:1:1:%d:1:%d:%d:8:0\n", a + 1, at(a, 10), at(a, 10), b + 1, at(b, 30), at(b, 30)
        }
        BEGIN {
            for (r = 0; r < ranks; r++) {
                printf "1:1:1:%d:1:%d:%d:1\n", r + 1, at(r, 0), at(r, 40)
                for (k = 1; k <= partners; k++) {
                    send(r, (r + k * stride) % ranks)
                    send((r + k * stride) % ranks, r)
                }
            }
        }' | piped_prv "$1"
}

keeps_every_state_and_moves_nothing() {
    run 0 paraver2paje --fix-clocks --format csv t.prv
    has err 'receives moved after that: 0,'
    lacks err 'warning: messages'
    mv out rows
    same "$1" "$(count '^State, .*, 0.000040000, 0.000000000, ')"
    same 0 "$(count '^Link, [^,]*, [^,]*, [^,]*, [^,]*, (-|0.000[1-9]|0.00[1-9])')"
}

test_more_pairs_than_one_reading_keeps() {
    exchange 601 300 1
    keeps_every_state_and_moves_nothing 601
}

test_a_long_chain_of_clocks_in_no_order() {
    exchange 5003 1 1237
    keeps_every_state_and_moves_nothing 5003
}

# steps RANKS ROOT CALL...: in each of 6 steps rank 2 computes for 50 ms and the others for 5 ms, and then all make
# these calls. A ROOT of -1 is another in each step. All clocks but the first are 60 to 62 ms ahead.
steps() {
    awk -v ranks="$1" -v fixed="$2" -v calls="${*:3}" 'BEGIN {
        count = split(calls, call)
        for (rank = 1; rank <= ranks; rank++)
            members = members ":" rank
        print "c:1:1:" ranks members
        for (rank = 0; rank < ranks; rank++)
            for (step = 0; step < 6; step++) {
                start = (rank ? 60000 + rank * 7919 % 2000 : 0) + step * 50100
                root = rank == (fixed < 0 ? step * 7 % ranks : fixed)
                at = start + (rank == 2 ? 50000 : 5000)
                printf "1:1:1:%d:1:%d000:%d000:1\n", rank + 1, start, at
                for (i = 1; i <= count; i++) {
                    value = call[i] == "Reduce" ? 1 : call[i] == "Bcast" ? 2 : 3
                    printf "2:1:1:%d:1:%d000:50000002:%d:50100004:1%s\n", rank + 1, at, value, root ? ":50100003:1" : ""
                    at = value == 1 && !root ? at + 2 : start + 50000 + 4 * i
                    printf "2:1:1:%d:1:%d000:50000002:0\n", rank + 1, at
                }
            } }' | piped_prv "$1"
    printf '%s\n' '1 Running' '' EVENT_TYPE '0 50000002 MPI' VALUES '1 MPI_Reduce' '2 MPI_Bcast' '3 MPI_Allreduce' >>t.pcf
}

# places_all RANKS: afterwards the ranks start their first step within 20 us of each other.
places_all() {
    run 0 topaje --fix-clocks --format csv t.prv
    has err 'receives moved after that: 0,'
    awk -F', ' '/^State.*Running/ && !($2 in seen) { seen[$2]; print $4 }' out | sort -g >starts
    same "$1 1" "$(awk 'NR == 1 { first = $1 } END { print NR, $1 - first < 20e-6 }' starts)"
}

test_collectives_place_every_clock_whatever_their_root() {
    local rank
    for rank in 0 1 2 -1; do
        steps 4 $rank Reduce Bcast
        places_all 4
    done
    steps 4 0 Allreduce
    places_all 4
}

test_collectives_place_thousands_of_clocks() {
    steps 4099 1 Reduce Bcast
    places_all 4099
    steps 4099 -1 Reduce Bcast
    places_all 4099
}

# Each clock starts when its rank does, as EZTrace's do. Only that of rank 1 breaks a bound.
test_all_members_that_wait_in_a_barrier_leave_it_together() {
    printf '%s\n' '0 40 60 MPI_Barrier' '1 90 9000 MPI_Barrier' '2 10 7000 MPI_Barrier' |
        "$ROOT/tests/support/write_scenario.py" paraver t
    run 0 topaje --fix-clocks t
    has err 'rank 1: offset -0.0089'
    has err 'rank 2: offset -0.0069'
}

# slow_member CALL SLOW AHEAD: all enter the call together, and rank SLOW needs 5 ms for it. Then rank 3, whose clock
# is AHEAD us ahead, exchanges messages with rank 2.
slow_member() {
    awk -v call="$1" -v slow="$2" -v ahead="$3" 'BEGIN {
        for (rank = 0; rank < 4; rank++)
            for (step = 1; step <= 5; step++) {
                at = step * 100000 + (rank == 3) * ahead
                print rank, at, at + (rank == slow ? 5000 : 100), call, call == "MPI_Alltoall" ? "" : "root:0"
                if (rank < 2)
                    continue
                print rank, at + 6000, at + 6010, rank == 2 ? "MPI_Send send:3" : "MPI_Recv recv:2"
                print rank, at + 7000, at + 7010, rank == 2 ? "MPI_Recv recv:3" : "MPI_Send send:2"
            } }' | "$ROOT/tests/support/write_scenario.py" rastro "t$1$2$3"
    run 0 topaje --fix-clocks "t$1$2$3"
    has err 'receives moved after that: 0,'
    has err 'offset'
    lacks err 'rank 1:'
    same '' "$(awk -v ahead="$3" '/offset/ && ($8 * 1e6) ^ 2 > (2 * ahead) ^ 2' err)"
}

test_a_slow_member_of_a_collective_is_not_taken_for_a_wrong_clock() {
    local ahead
    for ahead in -30 30 -20000 20000; do
        slow_member MPI_Reduce 0 $ahead
        slow_member MPI_Bcast 1 $ahead
    done
    slow_member MPI_Alltoall 1 -30
    slow_member MPI_Alltoall 3 30
}
