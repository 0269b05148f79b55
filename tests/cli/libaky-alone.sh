# shellcheck shell=bash
# libaky in programs with no MPI: it must not change what they do, and their traces must survive their ends.

# shellcheck source=tests/mpi/lib.sh
. "$ROOT/tests/mpi/lib.sh"

compile_both() {
    need pj_dump
    ulimit -c 0
    cc -w -pthread -D_GNU_SOURCE -DUNTRACED -I"$BUILD/include" "$PROGRAMS/alone.c" -o untraced
    cc -w -pthread -D_GNU_SOURCE -I"$BUILD/include" "$PROGRAMS/alone.c" -o traced -L"$BUILD/lib" \
        "-Wl,-rpath,$BUILD/lib" -laky
}

# alike STATUS SCENE: it ends and prints as it does with no tracer, and has a trace in the folder SCENE.
# Nothing is saved in the background, unless AKY_SAVE_MS says so.
alike() {
    run "$1" ./untraced "$2"
    cat out err >expected
    rm -rf "$2"
    run "$1" env AKY_DIR="$2" AKY_SAVE_MS="${AKY_SAVE_MS:-0}" ./traced "$2"
    same "$(cat expected)" "$(cat out err)"
}

# has_regions FOLDER COUNT [OPTION]: the region "work", and that many "again".
has_regions() {
    rows topaje "${@:3}" "$1"
    same "1 $2" "$(count '^State.* work$') $(count '^State.* again$')"
}

test_the_programs_descriptors_are_its_own() {
    compile_both
    export RST_BUFFER_SIZE=4096
    AKY_SAVE_MS=1 alike 0 reuses_descriptors
    has out "0 wrong numbers, 0 bytes"
    has_regions reuses_descriptors 5000 --strict
    alike 0 reuses_standard_error
    has out "descriptor 2, 0 bytes"
    alike 0 takes_all_descriptors
    has_regions takes_all_descriptors 10000 --strict
}

test_an_old_kernel_has_no_file_left_open() {
    compile_both
    build_mocks
    RST_BUFFER_SIZE=4096 MOCK_OLD_KERNEL=1 LD_PRELOAD=$PWD/mocks.so alike 0 reuses_descriptors
    has_regions reuses_descriptors 5000 --strict
}

test_the_trace_survives_a_stack_overflow_and_each_fatal_signal() {
    local name
    compile_both
    for name in overflows overflows_with_a_handler; do
        alike 139 $name
        has_regions $name 0
    done
    alike 139 overflows_in_thread
    has_regions overflows_in_thread 1
    for name in HUP INT QUIT ILL ABRT BUS FPE SEGV TERM XCPU; do
        SIGNAL=$(kill -l $name) alike $((128 + $(kill -l $name))) raises
        has_regions raises 0
    done
}

test_the_programs_signal_handlers_work_as_before() {
    compile_both
    alike 0 recovers
    has_regions recovers 3 --strict
    alike 0 chains_handlers
    has_regions chains_handlers 1 --strict
}

test_the_trace_survives_exec_and_the_other_exits() {
    local name
    compile_both
    for name in execs_with_list execs_from_path exits_at_once ends_its_thread; do
        alike 0 $name
        has_regions $name 0 --strict
    done
    for name in fails_to_exec starts_a_child; do
        alike 0 $name
        has_regions $name 1 --strict
    done
    alike 3 exits_quickly
    has_regions exits_quickly 0 --strict
}

test_region_names_of_every_length_stay_apart() {
    compile_both
    alike 0 has_many_names
    has_regions has_many_names 0 --strict
    same "$(seq -f '2 %g' 63 | xargs)" "$(columns State 8 | grep x | uniq -c | awk '{ print $1, length($2) }' | xargs)"
}

# kill_one: leaves a .part file in ./trace.
kill_one() {
    run 137 env AKY_DIR=trace RST_BUFFER_SIZE=4096 ./traced is_killed
}

test_the_part_files_of_a_killed_run_are_converted() {
    local tool
    compile_both
    kill_one
    echo 'some download' >trace/film.part
    for tool in topaje rst2paje; do
        rows $tool trace
        same "rank0,work" "$(columns State 2,8 | grep work)"
        same 1 "$(wc -l <err)"
    done
    run 1 topaje --strict trace

    kill_one
    rows topaje trace
    same "rank0,work rank1,work" "$(columns State 2,8 | grep work | xargs)"
    has err "killed before they knew their rank: 2"
}

test_part_files_of_another_run_do_not_spoil_a_folder() {
    compile_both
    kill_one
    : >trace/rastro-empty-0.part
    run 0 env AKY_DIR=trace ./traced chains_handlers
    has_regions trace 1 --strict
    kill_one
    has_regions trace 1
    has err ".part files of a later run that was killed: 1"
}
