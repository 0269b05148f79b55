# shellcheck shell=bash
# --fix-clocks with many processes.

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
