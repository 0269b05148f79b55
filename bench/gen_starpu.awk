# Paje in the manner of StarPU: awk -v records=N -f gen_starpu.awk
# Each task sets states with extra fields and changes a variable, and some start a transfer. The workers' lines
# come in runs, so the file as a whole is not sorted, although pj_dump reads it.
function declare(id, event, fields,    n, i, list) {
    print "%EventDef\tPaje" event "\t" id
    n = split(fields, list, " ")
    for (i = 1; i <= n; i++) print "%\t" list[i] "\t" (list[i] == "Time" ? "date" : "string")
    print "%EndEventDef"
}

function task(worker, time, job) {
    printf "10\t%.9f\tw%d\tWS\tFi\n", time, worker
    printf "20\t%.9f\tw%d\tWS\tcodelet_%d\t3686400\tM960x960x4\t617e5fe6\t%d\n", time + 0.0123457, worker, job % 4, job
    printf "10\t%.9f\tw%d\tWS\tPo\n10\t%.9f\tw%d\tWS\tB\n", time + 0.9012343, worker, time + 0.9123451, worker
    printf "11\t%.9f\tw%d\tWS\tSc\n12\t%.9f\tw%d\tWS\n", time + 0.9234569, worker, time + 0.9345673, worker
    printf "13\t%.9f\tw%d\tgf\t%f\n10\t%.9f\tw%d\tWS\tI\n", time + 0.9345673, worker, job % 97 / 7, time + 0.9456787, worker
    if (worker) return
    printf "18\t%.9f\tL\tp\t3686400\tw0\tcom_%d\n19\t%.9f\tL\tp\t3686400\tw1\tcom_%d\n", time, job, time + 0.5, job
}

BEGIN {
    declare(1, "DefineContainerType", "Alias Type Name"); declare(3, "DefineStateType", "Alias Type Name")
    declare(4, "DefineVariableType", "Alias Type Name")
    declare(5, "DefineLinkType", "Alias Type StartContainerType EndContainerType Name")
    declare(7, "CreateContainer", "Time Alias Type Container Name"); declare(8, "DestroyContainer", "Time Name Type")
    declare(10, "SetState", "Time Container Type Value"); declare(11, "PushState", "Time Container Type Value")
    declare(12, "PopState", "Time Container Type"); declare(13, "SetVariable", "Time Container Type Value")
    declare(18, "StartLink", "Time Type Container Value StartContainer Key")
    declare(19, "EndLink", "Time Type Container Value EndContainer Key")
    declare(20, "SetState", "Time Container Type Value Size Params Footprint JobId")
    print "1 P 0 Program\n1 W P Worker\n3 WS W \"Worker State\"\n4 gf W GFlops\n5 L P W W Transfer\n7 0.0 p P 0 program"
    for (worker = 0; worker < 16; worker++) print "7 0.0 w" worker " W p CPU" worker
    for (job = 0; job * 8 < records; job++) task(job % 16, int(job / 16) + job % 16 * 0.0012347, job)
    printf "8 %d p P\n", job / 16 + 2
}
