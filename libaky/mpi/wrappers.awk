# Writes the C source of the wrappers: one for each call in calls.def that this MPI declares, with the
# parameter types of its own mpi.h. A large-count variant MPI_X_c is recorded as MPI_X.
# Each name that libaky exports is an entry, which takes its arguments as plain words, so that it can hand them
# whole to another MPI (library.h). Under SMPI, which links statically, there is no other.
# usage: awk -v fortran=0|1 -v simulated=0|1 -f wrappers.awk calls.def hooks.txt PREPROCESSED_MPI_H

function trim(text) {
    gsub(/^[ \t]+|[ \t]+$/, "", text)
    return text
}

function add_call(name, type) {
    calls[++call_count] = name
    record[name] = type
}

function set_hook(name, kind, text) {
    hooked["MPI_" name] = 1
    hook["MPI_" name, kind] = text
}

# `ending` is the hook that records this form, and `after_comm` the number of parameters after the communicator.
function set_collective(name, blocking, text, ending, after_comm) {
    set_hook(name, "collective", text)
    hook["MPI_" name, "operation"] = "RASTRO_MPI_" blocking
    hook["MPI_" name, "ending"] = ending
    hook["MPI_" name, "after_comm"] = after_comm
}

function read_hook(    i, text) {
    if ($0 !~ /^ /) {
        group_size = split($0, group, " ")
        return
    }
    text = trim(substr(trim($0), length($1) + 1))
    gsub(/\$/, "a", text)
    for (i = 1; i <= group_size; i++) {
        if ($1 != "collective") {
            set_hook(group[i], $1, text)
            continue
        }
        set_collective(group[i], group[i], text, "collective_finished", 0)
        set_collective("I" tolower(group[i]), group[i], text, "collective_started", 1)
        set_collective(group[i] "_init", group[i], text, "collective_prepared", 2)
    }
}

function read_declaration(text,    name, words, count) {
    if (!match(text, /[A-Za-z_]+ +PMPI_[A-Za-z0-9_]+ *\([^()]*\)/))
        return
    count = split(substr(text, RSTART, RLENGTH), words, /[()]/)
    text = words[count - 1]
    split(words[1], words, " ")
    name = substr(words[2], 2)
    returns[name] = words[1]
    declared[name] = trim(text)
}

# The declaration of a parameter, under a new name whether or not it had one.
function rename(text, name,    brackets, bare) {
    brackets = ""
    if (match(text, /\[.*/)) {
        brackets = substr(text, RSTART)
        text = substr(text, 1, RSTART - 1)
    }
    bare = text = trim(text)
    sub(/^const +/, "", bare)
    if (bare ~ /[ *][A-Za-z_][A-Za-z0-9_]*$/)
        sub(/[A-Za-z_][A-Za-z0-9_]*$/, "", text)
    return trim(text) " " name brackets
}

# Sets parameters, arguments, the casts that make those of words, parameter_count, and the number of Fortran
# arguments: C's, ierror, and each string's length.
function parse(name,    list, count, i) {
    count = declared[name] == "void" ? 0 : split(declared[name], list, ",")
    parameters = count ? "" : "void"
    arguments = casts = ""
    parameter_count = count
    fortran_count = count + 1
    for (i = 1; i <= count; i++) {
        if (list[i] ~ /\.\.\./) {
            parameters = parameters ", ..."
            parameter_count--
            break
        }
        parameters = parameters (i > 1 ? ", " : "") rename(list[i], "a" i)
        arguments = arguments (i > 1 ? ", " : "") "a" i
        casts = casts (i > 1 ? ", " : "") "FROM_WORD(" (list[i] ~ /\[/ ? "void *" : rename(list[i], "")) ", a" i ")"
        fortran_count += list[i] ~ /(^| )char[ *]/
    }
}

function statement(text) {
    if (text != "")
        print "    " text ";"
}

# Sets word_parameters and word_arguments, for that many arguments.
function list_words(count,    i) {
    word_parameters = count ? "" : "void"
    word_arguments = ""
    for (i = 1; i <= count; i++) {
        word_parameters = word_parameters (i > 1 ? ", " : "") "any_word a" i
        word_arguments = word_arguments (i > 1 ? ", " : "") "a" i
    }
}

# Calls an any_function with the words.
function call_with_words(type, function_value) {
    return "((" type " (*)(" word_parameters "))" function_value ")(" word_arguments ")"
}

function hidden(symbol) {
    return "library_function(&hidden, \"" symbol "\")"
}

# The C function `name`, which runs `traced` unless the program's MPI is foreign or `unless` is true.
function write_entry(name, type, traced, unless) {
    type = type == "double" ? type : "any_word"
    list_words(parameter_count)
    print "EXPORT " type " entry_" name "(" word_parameters ") __asm__(\"" name "\");"
    print type " entry_" name "(" word_parameters ")\n{"
    if (!simulated) {
        statement("static _Atomic any_function hidden")
        print "    if (" (unless ? unless " || " : "") "library_is_foreign())"
        statement("    return " call_with_words(type, hidden(name)))
    }
    statement("NOTE_CALLER()")
    statement("return (" type ")" traced "(" casts ")")
    print "}"
}

# Weak, since an mpi.h may declare what its library lacks: MPICH 4.0 does.
function write_plain(name, call) {
    print "#pragma weak P" name
    print "static " returns[name] " traced_" name "(" parameters ")\n{"
    statement("struct stream *stream = plain_enter(" record[call] ")")
    statement(returns[name] " result = P" name "(" arguments ")")
    statement("plain_leave(stream, " record[call] ")")
    print "    return result;\n}"
    write_entry(name, returns[name], "traced_" name)
}

function write_collective(call,    after_comm) {
    after_comm = hook[call, "after_comm"]
    statement("struct share share")
    print "    if (collective_describe(&call, &share, " hook[call, "operation"] ", a" parameter_count - after_comm ")) {"
    statement(hook[call, "collective"])
    statement(hook[call, "ending"] "(&call, &share" (after_comm ? ", a" parameter_count : "") ")")
    print "    }"
}

function write_recorded(call, real) {
    statement("struct call call")
    print "    if (call_open(&call, " record[call] ")) {"
    statement((call, "enter") in hook ? hook[call, "enter"] : "call_enter(&call)")
    statement(hook[call, "before"])
    statement("call_returned(&call, " ((call, "unless") in hook ? hook[call, "unless"] " ? MPI_SUCCESS : " : "") real ")")
    statement(hook[call, "after"])
    if ((call, "collective") in hook)
        write_collective(call)
    statement("result = call_close(&call)")
    print "    } else"
}

function write_traced(name, call, real) {
    print "static __attribute__((noinline)) int traced_" name "(" parameters ")\n{"
    statement(fortran ? "static _Atomic any_function hidden" : "")
    statement("int result")
    if ((call, "state") in hook)
        statement(hook[call, "state"] " state")
    if ((call, "bare") in hook)
        statement("this_thread.expected = 0")
    statement(hook[call, "first"])
    if (!((call, "bare") in hook))
        write_recorded(call, real)
    statement("result = " real)
    statement(hook[call, "last"])
    print "    return result;\n}"
}

function write_hooked(name, call,    real) {
    real = fortran ? "((int (*)(" parameters "))" hidden("P" name) ")" : "P" name
    write_traced(name, call, real "(" arguments ")")
    write_entry(name, "int", "traced_" name)
    if (fortran)
        write_entry("P" name, "int", "traced_" name, "this_thread.expected != " record[call])
}

function write_fortran(symbol, call,    type, real) {
    type = returns[call] == "int" ? "void" : returns[call]
    list_words(fortran_count)
    real = call_with_words(type, hidden(symbol))
    print "EXPORT " type " " symbol "(" word_parameters ")\n{"
    statement("static _Atomic any_function hidden")
    statement("NOTE_CALLER()")
    statement((call in hooked ? "fortran_expect(" : "struct stream *stream = plain_enter(") record[call] ")")
    statement((type == "void" ? "" : type " result = ") real)
    statement(call in hooked ? "fortran_returned()" : "plain_leave(stream, " record[call] ")")
    print (type == "void" ? "" : "    return result;\n") "}"
}

# The linker names of mpif.h and `use mpi`, then those of `use mpi_f08` without and with descriptors. Large-count
# calls have the standard's names in MPICH 5, and names that end in "large_" in MPICH 4.0.
function write_fortran_names(name, call,    symbol) {
    if (name ~ /^MPI_T_|_(c2f|f2c|c2f08|f082c|toint|fromint)$/)
        return
    symbol = tolower(call)
    if (name != call) {
        write_fortran(symbol "_c_f08_", call)
        write_fortran(symbol "_c_f08ts_", call)
        write_fortran(symbol "_f08_large_", call)
        write_fortran(symbol "_f08ts_large_", call)
        return
    }
    write_fortran(symbol "_", call)
    write_fortran(symbol "_f08_", call)
    write_fortran(symbol "_f08ts_", call)
    if (call ~ /^MPI_(Alloc_mem|Win_allocate|Win_allocate_shared|Win_shared_query)$/)
        write_fortran(symbol "_cptr_", call)
}

function write_call(name, call) {
    if (!(name in declared))
        return
    parse(name)
    print "\n#ifndef " name
    if (call in hooked)
        write_hooked(name, call)
    else
        write_plain(name, call)
    print "#endif"
    if (fortran)
        write_fortran_names(name, call)
}

FNR == 1 { part++ }
part == 1 && /^CALL/ { split($0, field, /[(), ]+/); add_call(field[3], "RASTRO_" field[3]) }
part == 2 && !/^#/ && NF { read_hook() }
part == 3 {
    unread = unread " " $0
    while ((end = index(unread, ";"))) {
        read_declaration(substr(unread, 1, end - 1))
        unread = substr(unread, end + 1)
    }
}

END {
    if (!("MPI_Send" in declared) || !("MPI_Mprobe" in declared)) {
        print "wrappers.awk: mpi.h does not declare the PMPI functions of MPI 3" >"/dev/stderr"
        exit 1
    }
    add_call("MPI_Init", "RASTRO_MPI_START")
    add_call("MPI_Init_thread", "RASTRO_MPI_START")
    print "/* Written by wrappers.awk. */"
    count = split("comms completion fortran identity library lifecycle orphans posting rooted volumes", headers, " ")
    for (i = 1; i <= count; i++)
        print "#include \"libaky/mpi/" headers[i] ".h\""
    print "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\""
    for (i = 1; i <= call_count; i++) {
        write_call(calls[i], calls[i])
        write_call(calls[i] "_c", calls[i])
    }
}
