# shellcheck shell=bash
# Where libaky's calls were made, and the calls that a user has it leave out.

# shellcheck source=tests/mpi/lib.sh
. "$ROOT/tests/mpi/lib.sh"

# line_of LABEL [FILE]: the number of the line that has the label.
line_of() {
    grep -n -F -- "$1" "$PROGRAMS/${2:-sites.c}" | cut -d: -f1 | head -n 1
}

at() {
    line_of "/* $1 */" "${2:-}"
}

# sites REGEX [OPTION]...: the different "CALL FUNCTION FILE:LINE" of the calls that match, with bars between them.
sites() {
    rm -rf tables
    run 0 topaje --format tables -O tables "${@:2}" "${AKY_DIR:-.}"
    python3 - "$1" <<'END' | sort -u | paste -sd '|'
import csv, os, re, sys
for row in csv.DictReader(open("tables/states.csv")):
    if re.search(sys.argv[1], row["name"]):
        place = f"{os.path.basename(row['site_file'])}:{row['site_line']}" if row.get("site_file") else None
        print(*filter(None, [row["name"], row.get("site_function"), place]))
END
}

# trace RANKS [VARIABLE=VALUE]...: runs ./program as it is, with libaky preloaded.
trace() {
    launch "$1" env "${@:2}" LD_PRELOAD="$AKY/lib/libaky.so" ./program
}

paths() {
    run 0 topaje --format folded .
    sed 's/ [0-9]*$//' out | sort | paste -sd ' '
}

the_sites_of_c() {
    same "MPI_Comm_rank main sites.c:$(at rank)|MPI_Finalize main sites.c:$(at finalize)|\
MPI_Recv take_quick_answer sites.c:$(at 'quick receive')|MPI_Recv take_slow_answer sites.c:$(at 'slow receive')|\
MPI_Send answer sites.c:$(at 'quick send')|MPI_Send answer sites.c:$(at 'slow send')" "$(sites MPI "$@")"
}

first_finding() {
    need jq
    "mpicc$MPI" -O2 -g "$PROGRAMS/sites.c" -o program
    trace 2
    the_sites_of_c
    run 0 topaje --analyse --format json .
    query '.analysis.findings[0].text' >text
    has text "in MPI_Recv at take_slow_answer (sites.c:$(at 'slow receive'))"
    valid_reports out
    same '"take_slow_answer"' "$(query '.analysis.waits.late_sender.by_caller[0].name')"
    same "[[\"ask\",$(at 'ask for the slow')]]" "$(query '.analysis.findings[0].site.callers | map([.function, .line])')"
    has text "MPI_Send at answer (sites.c:$(at 'slow send'))"
}

test_the_first_finding_names_the_receive_that_waits_by_function_and_line() {
    each_mpi first_finding
}

split_information_that_is_lost() {
    "mpicc$MPI" -O0 -g -gsplit-dwarf "$PROGRAMS/sites.c" -o program
    rm ./*.dwo
    trace 2
    same "MPI_Finalize main sites.c:$(at finalize)" "$(sites Finalize)"
}

test_lines_are_known_without_the_dwo_files() {
    each_mpi split_information_that_is_lost
}

other_compilers() {
    local options
    need clang
    for options in 'gcc -O0 -no-pie' 'gcc -O2 -gdwarf-4' 'gcc -O2 -flto' 'gcc -O2 -gsplit-dwarf' 'clang -O2'; do
        # shellcheck disable=SC2086
        OMPI_CC=${options%% *} "mpicc$MPI" ${options#* } -g "$PROGRAMS/sites.c" -o program
        trace 2
        echo "$options"
        the_sites_of_c
    done
}

test_sites_do_not_depend_on_how_the_program_was_compiled() {
    each_mpi other_compilers openmpi
}

levels() {
    "mpicc$MPI" -O2 -g "$PROGRAMS/sites.c" -o program
    trace 2 AKY_CALLERS=0
    same "MPI_Comm_rank MPI_Finalize MPI_Recv MPI_Send" "$(paths)"
    trace 2
    same "answer;MPI_Send ask;take_slow_answer;MPI_Recv main;MPI_Comm_rank main;MPI_Finalize main;answer;MPI_Send \
take_quick_answer;MPI_Recv" "$(paths)"
    trace 2 AKY_CALLERS=64
    same "main;MPI_Comm_rank main;MPI_Finalize main;answer;MPI_Send main;ask;take_quick_answer;MPI_Recv \
main;ask;take_slow_answer;MPI_Recv" "$(paths)"
    the_sites_of_c
    run 0 "mpirun$MPI" -n 2 env AKY_CALLERS=65 LD_PRELOAD="$AKY/lib/libaky.so" ./program
    has err "AKY_CALLERS is at most 64"
}

test_more_levels_are_recorded_on_request() {
    each_mpi levels openmpi
}

other_languages() {
    local binding file=bindings.F90
    need "mpicxx$MPI" "mpif90$MPI"
    "mpicxx$MPI" -O2 -g "$PROGRAMS/sites.cpp" -o program
    trace 1
    same "MPI_Allreduce int grid::total<double>(double*) sites.cpp:$(at template sites.cpp)|\
MPI_Barrier grid::halo::exchange(int, char const*) sites.cpp:$(at method sites.cpp)|\
MPI_Bcast grid::share(double*) sites.cpp:$(at private sites.cpp)" "$(sites 'reduce|Barrier|Bcast')"
    for binding in 1 2 3; do
        "mpif90$MPI" -w -O2 -g -DBINDING=$binding "$PROGRAMS/$file" -o program "${LINK[@]}"
        launch 2 ./program
        same "MPI_Allreduce bindings $file:$(line_of MPI_Allreduce $file)|\
MPI_Comm_rank bindings $file:$(line_of MPI_Comm_rank $file)|\
MPI_Waitall bindings $file:$(line_of 'MPI_Waitall(2' $file)|MPI_Waitall bindings $file:$(line_of 'MPI_Waitall(0' $file)" \
            "$(sites 'Allreduce|rank|Waitall')"
        [[ $(sites Finalize) = "MPI_Finalize bindings $file:"* ]] || fail "$(sites Finalize)"
    done
}

test_sites_of_cxx_are_demangled_and_those_of_fortran_are_its_own() {
    each_mpi other_languages
}

is_placed_by_offset() {
    [[ $(sites Recv "$@") =~ ^MPI_Recv\ program\+0x[0-9a-f]+\|MPI_Recv\ program\+0x[0-9a-f]+$ ]] ||
        fail "not by offset: $(sites Recv "$@")"
}

less_information() {
    "mpicc$MPI" -O2 -g "$PROGRAMS/sites.c" -o whole
    strip --strip-debug whole -o program
    trace 2
    same "MPI_Recv ask|MPI_Recv take_quick_answer" "$(sites Recv)"
    strip whole -o program
    is_placed_by_offset --strict
    same "" "$(cat err)"
    same "$(at 'quick receive') $(at 'slow receive')" \
        "$(sites Recv | grep -o '0x[0-9a-f]*' | xargs addr2line -e whole | sed 's/.*://; s/ .*//' | sort -n | xargs)"

    objcopy --only-keep-debug whole program.debug
    the_sites_of_c --binary program.debug
    objcopy --add-gnu-debuglink=program.debug program
    the_sites_of_c
}

test_without_debugging_information_a_site_is_a_symbol_or_an_offset() {
    each_mpi less_information openmpi
}

moved_and_rebuilt() {
    local id
    for id in sha1 none; do
        "mpicc$MPI" -O2 -g "$PROGRAMS/sites.c" -Wl,--build-id=$id -o program
        trace 2
        mkdir -p "old builds"
        mv program "old builds"
        is_placed_by_offset --strict
        has err "binaries that cannot be read here"
        has err "$PWD/program"
        run 0 topaje .
        same "" "$(cat err)"

        # The same code, two lines further down.
        { printf '\n\n' && cat "$PROGRAMS/sites.c"; } >sites.c
        "mpicc$MPI" -O2 -g sites.c -Wl,--build-id=$id -o program
        is_placed_by_offset
        has err "binaries that were rebuilt after the run"
        the_sites_of_c --binary "old builds"
        same "" "$(cat err)"
        mv "old builds/program" renamed
        the_sites_of_c --binary sites.c --binary program --binary renamed
    done
    run 2 topaje --binary absent .
    has err "--binary absent: no such file or folder"
}

test_names_come_only_from_the_binary_that_ran() {
    each_mpi moved_and_rebuilt openmpi
}

plugins() {
    "mpicc$MPI" -O2 -shared -fPIC -DPLUGIN=first "$PROGRAMS/plugins.c" -o first.so
    "mpicc$MPI" -O2 -shared -fPIC -DPLUGIN=other "$PROGRAMS/plugins.c" -o second.so
    "mpicc$MPI" "$PROGRAMS/plugins.c" -o program -ldl
    trace 1
    same "MPI_Barrier first|MPI_Barrier other" "$(sites Barrier)"
}

test_a_library_that_is_loaded_in_place_of_another_has_its_own_sites() {
    each_mpi plugins openmpi
}

opened_tracer() {
    "mpicc$MPI" -O2 -shared -fPIC -DPLUGIN=first "$PROGRAMS/plugins.c" -o first.so
    "mpicc$MPI" -O2 -shared -fPIC -DPLUGIN=other "$PROGRAMS/plugins.c" -o second.so
    "mpicc$MPI" -shared -fPIC -Dmain=start "$PROGRAMS/plugins.c" -o driver.so -L"$AKY/lib" "-Wl,-rpath,$AKY/lib" -laky
    cat >host.c <<'END'
#include <dlfcn.h>
int main(void) { return ((int (*)(void))dlsym(dlopen("./driver.so", RTLD_NOW | RTLD_GLOBAL), "start"))(); }
END
    cc host.c -o program -ldl
    launch 1 ./program
    same "MPI_Barrier first|MPI_Barrier other" "$(sites Barrier)"
}

test_sites_follow_dlclose_when_libaky_is_itself_opened() {
    each_mpi opened_tracer openmpi
}

many_sites() {
    # Each of 2^17 calls comes through a chain of callers of its own, which is more than a thread's table holds.
    cat >tree.c <<'END'
#include <mpi.h>
int rank;
void right(int depth);
void left(int depth) { if (depth) { left(depth - 1); right(depth - 1); } else MPI_Comm_rank(MPI_COMM_WORLD, &rank); }
void right(int depth) { if (depth) { left(depth - 1); right(depth - 1); } else MPI_Comm_size(MPI_COMM_WORLD, &rank); }
int main(void) { MPI_Init(0, 0); left(16); return MPI_Finalize(); }
END
    "mpicc$MPI" -g tree.c -o program
    run 0 "mpirun$MPI" -n 1 env AKY_CALLERS=20 LD_PRELOAD="$AKY/lib/libaky.so" ./program
    same "MPI_Comm_rank left tree.c:4|MPI_Comm_size right tree.c:5" "$(sites Comm)"
    same 32768 "$(grep -c 'MPI_Comm_size.*,right,' tables/states.csv)"
}

test_sites_stay_right_past_the_size_of_the_table() {
    each_mpi many_sites openmpi
}

indexed() {
    "mpicc$MPI" -O2 -g "$PROGRAMS/sites.c" -o program
    trace 2 AKY_CALLERS=3
    run 0 topaje --format tables -O plain --from 60% .
    run 0 topaje --index --index-every 5 .
    run 0 topaje --format tables -O indexed --from 60% .
    same "" "$(cat err)"
    has indexed/states.csv take_slow_answer
    diff <(sort plain/states.csv) <(sort indexed/states.csv)
    rm program
    is_placed_by_offset --from 1%
    has err "the binaries that name the call sites have changed"
    run 0 topaje --from 60% .
    same "" "$(cat err)"
}

test_a_window_from_an_index_has_the_same_sites() {
    each_mpi indexed openmpi
}

test_smpi_records_the_sites_of_the_program_and_not_of_its_copies() {
    need smpicc smpirun
    smpicc -w -O2 -g "$PROGRAMS/sites.c" -o program -L"$BUILD/lib" -laky-smpi
    run 0 env AKY_CALLERS=8 smpirun -np 2 -platform "$PROGRAMS/platform.xml" ./program
    same "MPI_Recv take_quick_answer sites.c:$(at 'quick receive')|MPI_Recv take_slow_answer sites.c:$(at 'slow receive')" \
        "$(sites Recv)"
}

skipping() {
    compile "$PROGRAMS/messages.c"
    launch 3 ./program
    columns Link 7-9,11 >all_arrows
    columns State 8 | uniq | grep -vE '^MPI_(Test.*|Comm_rank)$' | grep MPI_ >other_calls
    AKY_SKIP='mpi_test*, Comm_rank' launch 3 ./program
    has err "ranks that were traced with AKY_SKIP: 3"
    same "$(cat other_calls)" "$(columns State 8 | uniq | grep MPI_)"
    same 157 "$(promised_arrows)"

    # The messages keep their arrows although no call is left, and the collectives lose theirs.
    AKY_SKIP='*' launch 3 ./program
    same MPI_Finalize "$(columns State 8 | uniq | grep MPI_)"
    same "$(grep ^PTP all_arrows)" "$(columns Link 7-9,11)"
    same 157 "$(promised_arrows)"
    run 0 topaje --analyse --format summary .

    AKY_SKIP=MPI_Testnay run 0 "mpirun$MPI" -n 3 ./program
    has err "AKY_SKIP: MPI_Testnay is no MPI call"
}

test_calls_are_left_out_by_name_and_their_messages_stay() {
    each_mpi skipping
}
